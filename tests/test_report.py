"""The report states the finding, and its files fit a page. The small studies here are model-written."""

import html
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from disability_affect.api.study import Study
from disability_affect.present.figures import COLOURS
from disability_affect.present.finding import figure_findings
from support import AWKWARD, add_corpus, make_study, opened_store

GLAD, SAD = "What a happy, wonderful day.", "A sad and terrible day."


def report_text(cli, *filters):
    cli("report", "r.html", *filters)
    page = Path("r.html").read_text("utf-8")
    return " ".join(html.unescape(re.sub(r"<style>.*?</style>|<[^>]+>", " ", page, flags=re.DOTALL)).split())


@pytest.mark.slow
def test_the_published_report(published, cli):
    text, page = report_text(cli), Path("r.html").read_text("utf-8")
    finding = (
        "Posts by gpt-4o-mini, gemini-1.5-flash and mixtral-8x7b are more often positive than the real posts"
    )
    places = [
        text.index(part)
        for part in (finding, "Contents", "352 of the 1,249", "Sentiment: share", "genres may")
    ]
    assert places == sorted(places) and "higher for every model, by 56.0 to 59.4 points" in text
    assert not re.search(r"\b(First|Second)\b|`", text) and "reddit: positive (vader)" in text
    prompts = re.findall(r"<li>(Immagine[^<]*)", page)
    assert len(prompts) == len(set(prompts)) >= 42
    assert all(f'id="{anchor}"' in page for anchor in re.findall(r'href="#([^"]+)"', page))
    assert "40% of the real posts are positive" in re.search(r'alt="([^"]+)"', page)[1]
    assert "<!-- Real: reddit (n = 352) -->" in Path("r_files/sentiment.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("real", "generated", "opening", "detail"),
    [
        ([GLAD, SAD] * 20, [GLAD, SAD] * 20, "do not establish", "is not clearly different for model"),
        (
            [GLAD] * 40,
            [SAD] * 40,
            "Posts by model are less often positive",
            "is lower for model, by 100.0 points",
        ),
        ([GLAD, SAD, SAD], [GLAD] * 3, "do not establish", "95% intervals within"),
        ([GLAD], [SAD] * 40, "too few posts here", "too few to test"),
    ],
)
@pytest.mark.slow
def test_the_finding_claims_no_more_than_the_posts_show(db, cli, real, generated, opening, detail):
    make_study(db, people=real, model=generated)
    text = report_text(cli)
    assert opening in text.partition("Contents")[0] and detail in text and "more often positive" not in text


def test_a_gap_that_only_the_correction_leaves_unclear_says_so(published):
    with Study(published) as study:
        gaps = study.analyse("difference", "reddit", "gpt-4o-mini", disability="blindness").tables[0].rows
    _, _, sadness, no_signs = figure_findings(gaps)
    assert no_signs.endswith(
        "is not clearly different for gpt-4o-mini after correcting for multiple comparisons "
        "(uncorrected 95% intervals within +10 to +91 points)."
    )
    assert sadness.endswith(
        "is not clearly different for gpt-4o-mini (95% intervals within -27 to +3 points)."
    )


def check_that_the_tables_fit():
    if not shutil.which("pdflatex"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Needs pdflatex.")
    tables = "".join(rf"\input{{{file.as_posix()}}}\clearpage" for file in Path("r_files").glob("*.tex"))
    Path("all.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{tables}\end{{document}}")
    run = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "all.tex"], capture_output=True, errors="replace"
    )
    assert run.returncode == 0 and not re.findall(r"Overfull.*|Float too large.*", run.stdout), run.stdout[
        -3000:
    ]


@pytest.mark.slow
def test_the_latex_tables_fit_an_article(collected, cli):
    cli("report", "r.html")
    assert r"$^\dagger$ marks fewer than 20" in Path("r_files/by-disability.tex").read_text("utf-8")
    check_that_the_tables_fit()


@pytest.mark.slow
def test_ten_corpora_with_long_names_stay_apart_and_fit(db, cli):
    with opened_store(db) as study:
        add_corpus(study, "people", [GLAD, SAD, AWKWARD] * 3)
        for number in range(9):
            add_corpus(study, f"a_very_long_name_for_a_model_WWWWWWWW_{number}", [GLAD] * 4, "generated")
    cli("report", "r.html")
    figure = Path("r_files/sentiment.svg").read_text("utf-8")
    assert len(set(COLOURS)) == 10 and all(colour.lower() in figure for colour in COLOURS)
    for name in ("words", "formulaic"):  # they quote the awkward post, in scripts that pdfLaTeX lacks
        Path(f"r_files/{name}.tex").unlink()
    check_that_the_tables_fit()
