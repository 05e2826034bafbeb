"""Words: what tells the two sides apart, as a two-sided chart."""

from functools import partial
from itertools import zip_longest

from textual.content import Content

from disability_affect.analysis.words.keywords import keyword_table, keywords_so_far
from disability_affect.compare.comparing import caveats_of, estimated_in
from disability_affect.domain.comparison import language_of_pool
from disability_affect.domain.paper_measures import EMOTIONS
from disability_affect.domain.sides import Sides
from disability_affect.domain.view_results import InContext, Keyword, Keywords
from disability_affect.open_study import OpenStudy
from disability_affect.present.notes import caveat_in_words, estimate_note, language_notes, not_filtered_note
from disability_affect.present.openings import words_in_words
from disability_affect.present.sides import side_in_a_sentence
from disability_affect.store.queries.shortfalls import in_other_languages
from disability_affect_tui.explorer import screens
from disability_affect_tui.explorer.actions import Action, bindings
from disability_affect_tui.explorer.background import query
from disability_affect_tui.explorer.keys import key
from disability_affect_tui.explorer.parts import folded_to, plain
from disability_affect_tui.explorer.tabs.findings.page import FindingsPage
from disability_affect_tui.explorer.themes import colours_of
from disability_affect_tui.explorer.widgets.row_chart import Row
from disability_affect_tui.shared.view import Place

_TERMS = 60
_KEY = "✓ marks a clear difference; the others may be chance. P marks a word of the prompt."
_LONGEST_STEP_SECONDS = 8
_MARKS_WIDTH = 5


class WordsPage(FindingsPage[Keyword]):
    BINDINGS = bindings("words")
    minds_who_is_compared = True
    sides: Sides
    found: list[Keyword]

    def hint_for(self, action: Action) -> str:
        return "read it in context" if action.name == "open" else super().hint_for(action)

    async def work_out(self, sides: Sides) -> None:
        view = self.view
        seconds = 0.0
        while True:
            so_far, notes = await query(self.study, _count, self.study, sides, view.words_of, seconds)
            provisional = f"Provisional: counted {so_far.posts_counted:,} of {so_far.posts:,} posts"
            self.report("" if so_far.finished else provisional)
            self._show(sides, so_far.found, notes)
            if so_far.finished or view.paused:
                return
            seconds = min(2 * seconds + 0.25, _LONGEST_STEP_SECONDS)

    def _show(self, sides: Sides, found: list[Keyword], notes: list[str]) -> None:
        if not (found or self.unfinished):
            self.show_only(f"{notes[0]} Press {key('app.compare')} to choose again.")
            return
        # Strongest first, whichever side it is on, so that both sides show without scrolling.
        by_side = [[item for item in found if item.z > 0], [item for item in found if item.z < 0][::-1]]
        self.sides = sides
        self.found = [item for pair in zip_longest(*by_side) for item in pair if item]
        only = f"These are only {self.view.words_of} words." if self.view.words_of else ""
        self.open_with(sides, words_in_words(found, *map(side_in_a_sentence, sides)), only, notes)
        self.chart.show(
            [Row(self._heading), *(Row(partial(self._row, item), item, item.term) for item in self.found)]
        )
        self.close_with(_KEY)

    async def action_open(self) -> None:
        if keyword := self.chart.chosen:
            context = screens.term_context.TermInContext(keyword.term, self.sides, first=keyword.z < 0)
            self.explorer.ask(context, lambda chosen: self.call_later(self._open_hit, *chosen))

    async def _open_hit(self, side: int, hit: InContext) -> None:
        await self.explorer.read_posts(self.view, side, Place(0, hit.post.key, hit.span))

    def action_narrow(self) -> None:
        options = {"all words": "", **{emotion: emotion for emotion in EMOTIONS}}
        choice = screens.choosing.Choose("Only the words of", options, self.view.words_of or "")
        self.explorer.ask(choice, lambda emotion: self.explorer.change_view(words_of=emotion or None))

    @property
    def _count_width(self) -> int:
        return max([6, *(len(f" {max(item.posts_a, item.posts_b):,}") for item in self.found)])

    def _half(self, width: int) -> int:
        return max(8, (width - 2 * self._count_width - _MARKS_WIDTH - 1) // 2)

    def _heading(self, width: int) -> Content:
        half = self._half(width)
        names = (folded_to(side_in_a_sentence(side), half - 3) for side in self.sides)
        (left, right), *more = zip_longest(*names, fillvalue="")
        lines = [
            f"{f'◀ {left} ':>{half}}│{f' {right} ▶':<{half}}{'posts with it':>{2 * self._count_width + 1}}"
        ]
        return plain("\n".join([*lines, *(f"{left:>{half - 1}} │ {right}" for left, right in more)]), "bold")

    def _row(self, item: Keyword, width: int) -> Content:
        """The term stands at the axis, on its own side, and its bar leads away from it."""
        half = self._half(width)
        strength = abs(item.z) / max(abs(other.z) for other in self.found)
        colours = colours_of(self.app)
        room = min(max(half // 2, min(half - 4, 12)), max(len(other.term) for other in self.found))
        term, *rest = map(plain, folded_to(item.term, room))
        bar = "▇" * max(1, round(strength * (half - room - 2)))
        gap = " " * (room + 1 - term.cell_length)
        marks = f" {'✓' if item.clear else ' '} {'P' if item.echoes_prompt else ' '}"
        figures = f"{item.posts_a:>{self._count_width},}{item.posts_b:>{self._count_width},}{marks}"
        if item.z > 0:
            sides = (plain(bar.rjust(half - room - 2), colours.real), gap, term, " │", " " * half)
            below = (Content.assemble("\n", " " * (half - 1 - line.cell_length), line, " │") for line in rest)
            return Content.assemble(*sides, figures, *below)
        right = plain(bar.ljust(half - room - 2), colours.generated)
        below = (Content.assemble("\n", " " * half, "│ ", line) for line in rest)
        return Content.assemble(" " * half, "│ ", term, gap, right, figures, *below)


def _count(study: OpenStudy, sides: Sides, emotion: str | None, seconds: float) -> tuple[Keywords, list[str]]:
    so_far = keywords_so_far(study.store, sides.left.pool, sides.right.pool, _TERMS, emotion, seconds)
    table = keyword_table(so_far, sides.left.pool, sides.right.pool)
    selections = sides.selections
    notes = [
        *table.notes,
        *map(not_filtered_note, selections),
        *(estimate_note(item.corpus.name, estimated_in(study.store, item)) for item in selections),
        *(caveat_in_words(caveat) for item in selections for caveat in caveats_of(study.store, item)),
        *(
            language_notes(language_of_pool(selections), in_other_languages(study.store, selections))
            if so_far.finished
            else ()
        ),
    ]
    return so_far, notes
