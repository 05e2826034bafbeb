"""The keys that lead from a freshly opened Compare tab to every screen."""

from disability_affect_tui.shared.view import View

CORPUS_MENU = ["5", "m", "enter"]
ROUTES = {
    "compare": [],
    "selecting": ["v"],
    "marking": ["m"],
    "why": ["w"],
    "closest": ["n"],
    "list": ["l"],
    "sort": ["s"],
    "highlights": ["h"],
    "labels": ["i"],
    "filter": ["f"],
    "search": ["slash"],
    "export": ["e"],
    "generate": ["g"],
    "help": ["question_mark"],
    "about": ["a"],
    "palette": ["semicolon"],
    "settings": ["comma"],
    "summary": ["2"],
    "findings": ["2", "F"],
    "gap": ["2", "v"],
    "by disability": ["2", "w"],
    "gap closed": ["2", "l", "enter"],
    "ranking": ["2", "r"],
    "robustness": ["2", "b"],
    "heat map": ["2", "h"],
    "words": ["3"],
    "context": ["3", "enter"],
    "audit": ["3", "i"],
    "excerpts": ["4"],
    "codebook": ["4", "b"],
    "team": ["T"],
    "settle": ["T", "end", "enter"],
    "import codings": ["T", "end", "up", "up", "enter"],
    "themes": ["6"],
    "new theme": ["6", "n"],
    "edit theme": ["6", "e"],
    "code a theme": ["6", "m"],
    "judging": ["6", "v"],
    "discover": ["6", "d"],
    "code hits": ["M", "a"],
    "data": ["5"],
    "import": ["5", "i"],
    "collect": ["O"],
    "choosing sets": ["O", "tab", "enter"],
    "subreddits": ["5", "t"],
    "open paper": ["5", "o"],
    "score": ["5", "s"],
    "runs": ["5", "l"],
    "write bundle": ["5", "b"],
    "import bundle": ["5", "n"],
    "restore": ["5", "v"],
    "corpus": CORPUS_MENU,
    "screening": [*CORPUS_MENU, "enter"],
    "review": [*CORPUS_MENU, "down", "down", "enter", "A", "enter"],
    "set aside": ["5", "m", "down", "enter", "enter"],
    "names": ["N", "end", "enter"],
    "delete": [*CORPUS_MENU, "end", "enter"],
}


async def go(ui, route):
    app = ui.app
    while len(app.screen_stack) > 1:
        await app.pop_screen()
    app.set_view(View(tags=app.no_color))
    app.compare.side = 0
    app.show_compare()
    app.compare.pane.text.select(None)
    await ui.settle()
    await ui.press(*route)
