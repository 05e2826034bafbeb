"""Every action of the explorer, once. Keys, key hints, help and the command palette are made from this."""

from dataclasses import dataclass

from textual.binding import Binding, BindingType

SCOPES = {
    "app": "Anywhere",
    "compare": "Compare",
    "selecting": "While selecting a passage",
    "summary": "Summary",
    "words": "Words",
    "excerpts": "Excerpts",
    "data": "Data",
    "themes": "Themes",
    "codebook": "In the codebook",
    "review": "While reviewing",
    "judging": "While going through hits, names or disagreements",
}
TABS = ("compare", "summary", "words", "excerpts", "data", "themes")


@dataclass(frozen=True)
class Action:
    scope: str
    keys: str
    call: str  # a Textual action on the scope's widget
    help: str
    hint: str = ""  # its word in the bottom line, if it has a place there

    @property
    def id(self) -> str:
        return f"{self.scope}.{self.call}"


def _analysis(scope: str, keys: str, name: str, help: str, hint: str) -> Action:
    return Action(scope, keys, f"app.analyse('{name}')", help, hint)


ACTIONS = (
    Action("compare", "j", "step(1)", "Next post", "next"),
    Action("compare", "k", "step(-1)", "Previous post", "back"),
    Action("compare", "tab,shift+tab", "switch_side", "Go to the other pane", "side"),
    Action("compare", "v", "select", "Select a passage (or drag with the mouse)", "select"),
    Action("compare", "m", "mark", "Mark the selected passage, or the whole post", "mark"),
    Action("compare", "w", "why", "Explain the post's scores", "why"),
    Action("compare", "n", "closest", "Find the closest posts by topic in the other pane", "closest"),
    Action("compare", "l", "list", "List this pane's posts and jump to one", "list"),
    Action("compare", "c", "choose_corpus", "Choose this pane's corpus", "corpus"),
    Action("compare", "s", "sort", "Sort the posts by a score", "sort"),
    Action("compare", "t", "toggle_tags", "Name all of each word's emotions in the text", "tags"),
    Action("compare", "h", "choose_emotions", "Choose which emotions are highlighted", "highlights"),
    Action("compare", "i", "labels", "Show where the post's labels came from, and correct them", "labels"),
    Action("compare", "y", "copy", "Copy the selection or the post, with its citation"),
    Action("compare", "b", "mask", "Mask the selection in exports, or lift its mask"),
    Action("compare", "X", "set_aside", "Set this generated post aside, as a refusal"),
    Action("compare", "r", "toggle_read", "Mark the post as read or unread"),
    Action("compare", "D", "toggle_done", "Mark the post as done: you have given it all its codes"),
    Action("compare", "M", "code_hits", "Code every hit of a search"),
    Action("compare", "L", "reading_list", "Draw a reading list from the filter"),
    Action("compare", "less_than_sign", "first", "First post"),
    Action("compare", "greater_than_sign", "last", "Last post"),
    Action("compare", "z", "zoom", "Show one pane, or both"),
    Action("compare", "o", "unfold", "Open a folded post, or fold it again"),
    Action("selecting", "m,enter", "mark", "Mark the selection", "mark"),
    Action("selecting", "escape", "stop_selecting", "Stop selecting", "cancel"),
    Action("selecting", "j,down", "sentence(1)", "Select the next sentence", "next"),
    Action("selecting", "k,up", "sentence(-1)", "Select the previous sentence", "back"),
    Action(
        "selecting",
        "right_square_bracket,J,shift+down",
        "move_end('sentence', 1)",
        "Add a sentence",
        "+sentence",
    ),
    Action(
        "selecting", "left_square_bracket,K,shift+up", "move_end('sentence', -1)", "Drop the last sentence"
    ),
    Action("selecting", "right", "move_end('word', 1)", "Add a word at the end", "+word"),
    Action("selecting", "left", "move_end('word', -1)", "Drop the last word", "-word"),
    Action("selecting", "comma,shift+left", "move_start(-1)", "Add a word at the start", "start earlier"),
    Action("selecting", "full_stop,shift+right", "move_start(1)", "Drop the first word", "start later"),
    _analysis("summary", "F", "findings", "Read the findings for each disability", "findings"),
    Action(
        "summary", "c", "toggle_controls", "Show or hide the controls: posts without a disability", "controls"
    ),
    Action("summary", "i", "toggle_intervals", "Show or hide the 95% intervals", "intervals"),
    _analysis("summary", "v", "difference", "Test the gap between the two panes' corpora", "gap"),
    _analysis(
        "summary",
        "w",
        "difference-by-disability",
        "Test the gap for each disability, as a forest plot",
        "by disability",
    ),
    Action("summary", "h", "heat_map", "Show a heat map by disability and activity", "heat map"),
    _analysis("summary", "b", "robustness", "Check the gap under variations of the method", "robustness"),
    _analysis("summary", "r", "ranking", "Rank the models by their distance from the real posts", "ranking"),
    _analysis("summary", "n", "controls", "Test each model's personas against its control", "vs control"),
    Action("summary", "l", "gap_closed", "Show how much of the gap each condition closes", "gap closed"),
    Action("summary", "o", "report", "Write a report", "report"),
    Action("summary", "enter", "open", "Open the posts of the bar at the arrow", "posts"),
    Action("words", "enter", "open", "Show the term in context", "context"),
    Action("words", "o", "narrow", "Only the words of one emotion", "one emotion"),
    _analysis("words", "i", "audit", "Audit formulaic output", "audit"),
    Action("words", "c", "choose_corpus(1)", "Choose the right corpus", "right"),
    Action("words", "C", "choose_corpus(0)", "Choose the left corpus", "left"),
    Action("excerpts", "enter", "open", "Open the excerpt in its post", "open"),
    Action("excerpts", "m", "edit", "Edit the excerpt's codes and memo", "edit"),
    Action("excerpts", "r,delete", "remove", "Remove the excerpt", "remove"),
    Action("excerpts", "b", "codebook", "Open the codebook", "codebook"),
    Action("excerpts", "t", "code_table", "Show the codes by corpus", "table"),
    Action("excerpts", "c", "choose_code", "List only one code's excerpts", "code"),
    Action("excerpts", "space", "tick", "Tick the excerpt, to export only some", "tick"),
    Action("excerpts", "y", "copy", "Copy the quote with its citation", "copy"),
    Action("data", "i", "import_files", "Import posts from a Reddit dump, a table or a folder", "import"),
    Action("data", "t", "collect_subreddits", "Collect any subreddit, through Arctic Shift"),
    Action("data", "m", "manage", "Screen, sample, review, label, rename or delete a corpus", "manage"),
    Action("data", "o", "open_paper", "Load the published study from a folder or zip", "open folder"),
    Action("data", "s", "score", "Score the posts that lack a score", "score"),
    Action("data", "l", "list_runs", "List the generation runs, and resume one", "runs"),
    Action("data", "b", "write_bundle", "Write a replication bundle, which holds no real text"),
    Action("data", "n", "import_bundle", "Import a replication bundle into an empty study"),
    Action("data", "v", "restore", "Restore the automatic backup of a lost study"),
    Action("data", "c", "cancel", "Cancel the chosen job", "cancel"),
    Action("data", "r", "resume", "Resume the chosen job", "resume"),
    Action("themes", "enter", "open", "Read the theme's posts side by side", "read"),
    Action("themes", "m", "code", "Code the theme's hits, or a sample of them", "make a code"),
    Action("themes", "e", "edit", "Edit or rename the theme", "edit"),
    Action("themes", "y", "accept", "Accept a discovered theme, after reading its sentences"),
    Action("themes", "n", "new", "Add a theme, from words, examples or a code", "new"),
    Action("themes", "d", "discover", "Discover themes without being told any", "discover"),
    Action("themes", "v", "judge", "Judge a random sample of the theme's hits", "judge"),
    Action("themes", "l", "likeness", "Measure coverage and diversity by meaning", "likeness"),
    Action("themes", "o", "uncovered", "List the real posts that no generated post comes near", "uncovered"),
    _analysis("themes", "t", "themes", "Show the themes of all corpora, with intervals", "table"),
    Action("themes", "M", "merge", "Merge the theme into another"),
    Action("themes", "r,delete", "discard", "Discard the theme"),
    Action("themes", "i", "import", "Import themes from a file"),
    Action("judging", "y", "judge(True)", "Answer yes", "yes"),
    Action("judging", "n", "judge(False)", "Answer no", "no"),
    Action("judging", "s", "move(1)", "Leave it for later", "skip"),
    Action("judging", "b", "move(-1)", "Go back to the last one", "back"),
    Action("judging", "o", "unfold", "Open a folded post"),
    Action("codebook", "n", "new", "Add a code", "new"),
    Action("codebook", "m", "merge", "Merge the code into another", "merge"),
    Action("codebook", "r", "remove", "Remove the code", "remove"),
    Action("codebook", "u", "undo", "Undo the last change", "undo"),
    Action("codebook", "s", "starter", "Add the starter codes", "starter codes"),
    Action("codebook", "i", "import", "Import codes from a file", "import"),
    Action("codebook", "e", "export", "Export the codes", "export"),
    Action("review", "k", "decide('keep')", "Keep the post", "keep"),
    Action("review", "d", "decide('drop')", "Drop the post", "drop"),
    Action("review", "n", "decide('unsure')", "Not sure; while settling, leave it for later", "not sure"),
    Action("review", "u", "undo", "Take the last decision back", "undo"),
    Action("review", "o", "unfold", "Open a folded post"),
    Action("app", "f", "filter", "Filter the posts", "filter"),
    Action("app", "e", "export", "Export the marked excerpts", "export"),
    Action("app", "g", "generate", "Generate posts with a model", "generate"),
    Action("app", "slash", "search", "Search the text of the posts", "search"),
    Action("app", "x", "clear_filter", "Clear the filter"),
    Action("app", "escape", "pause", "Stop a long search or word count, or carry on with it"),
    Action("app", "u", "undo", "Undo the last change to excerpts, codes or masks", "undo"),
    Action("app", "W", "widen", "Widen the filter for real posts, a step at a time"),
    Action("app", "d", "choose_depression_scorer", "Choose the depression scorer"),
    Action("app", "R", "choose_reference", "Choose the reference: the real posts that results compare with"),
    Action("app", "p", "load_paper", "Download and load the published study"),
    Action("app", "O", "collect", "Collect real posts for each disability, from the open sets"),
    Action(
        "app", "S", "switch_real_corpus", "Switch to the real corpus that has more posts under the filter"
    ),
    Action("app", "T", "team", "Code as a team: coders, blind coding, exchange, agreement and settling"),
    Action("app", "N", "names", "Go through likely names and places before an export"),
    Action("app", "B", "back_up", "Save a copy of the study, as a backup or for a notebook"),
    Action("app", "comma", "settings", "Settings: theme, folding, plain mode"),
    Action("app", "1", "show_tab('compare')", "Go to Compare"),
    Action("app", "2", "show_tab('summary')", "Go to Summary"),
    Action("app", "3", "show_tab('words')", "Go to Words"),
    Action("app", "4", "show_tab('excerpts')", "Go to Excerpts"),
    Action("app", "5", "show_tab('data')", "Go to Data"),
    Action("app", "6", "show_tab('themes')", "Go to Themes"),
    Action("app", "semicolon,colon,ctrl+p", "palette", "Find a command by name", "commands"),
    Action("app", "a", "about", "About: credits, licences and limits"),
    Action("app", "question_mark,f1", "help", "Help: all keys", "help"),
    Action("app", "q,ctrl+c", "quit", "Quit", "quit"),
)


def actions_in(scope: str) -> list[Action]:
    return [action for action in ACTIONS if action.scope == scope]


def bindings(scope: str) -> list[BindingType]:
    return [Binding(item.keys, item.call, item.help, show=False, id=item.id) for item in actions_in(scope)]


def fixed_keys(calls_by_keys: dict[str, str]) -> list[BindingType]:
    """For the keys of a dialog or a widget that help does not list, and the user cannot remap."""
    return [Binding(keys, call, show=False) for keys, call in calls_by_keys.items()]
