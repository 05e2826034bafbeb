"""What is masked, and that it stays masked. All text and names here are model-written."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from disability_affect.analysis.words.log_odds import weigh_terms
from disability_affect.domain import contact_details
from disability_affect.domain.contact_details import identifiers
from disability_affect.domain.filters import Filter, Selection
from disability_affect.domain.names import likely_names, own_names
from disability_affect.store.tables.corpora import find_corpus
from disability_affect.study import Study
from disability_affect.themes.records import Theme
from disability_affect.themes.store.definitions import save_themes
from support import add_corpus, exploring, make_study

INTRODUCED = (
    "Hi, my name is Orla Wrenfield. I am 32 years old. My son Tobin and I live in Keswick. Orla is tired."
)


def exported(cli):
    cli("export", "out.jsonl", "--posts", "--corpus", "forum", "--force")
    return json.loads(Path("out.jsonl").read_text().splitlines()[0])["text"]


@pytest.mark.parametrize(
    "number",
    ["2024-03-05 09:15:00", "1709630100", "1709630100123", "800 - 1000", "$1275 - 1525", "1 200 000 kr", "1.250.000",
     "2024-03-05T09:15:00.123456+01:00", "05.03.2024 14.30", "12345.67", "20240305", "850 - 1275 dollars"],
)  # fmt: skip
def test_times_and_sums_are_no_phone_numbers(number):
    assert identifiers(f"It was {number} then.") == []


@pytest.mark.parametrize("before", ["", "on 2024-03-05 ", "for $20 ", "at 10:15 "])
@pytest.mark.parametrize(
    "phone", ["555-1234", "+1 (555) 200-1000", "07700 900123", "01.23.45.67.89", "555 010 9999"]
)
def test_a_phone_number_beside_them_is_still_masked(before, phone):
    text = f"Ring {before}{phone}."
    assert [text[start:end] for start, end in identifiers(text)] == [phone]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("I'm Maria O'Dell and I am Deaf.", ["Maria O'Dell"]),
        ("hello, my name is juno park and i hurt", ["juno park"]),
        ("My name is Will van Dyke", ["Will van Dyke"]),
        ("Hello, Sam here. It hurts.\n\nThanks,\nSam K.", ["Sam", "Sam K."]),
        ("It hurts.\n\n- José", ["José"]),
        ("My name is on the lease. I am Autistic, and I'm American.", []),
        ("Why I Am Tired Of All This", []),
    ],
)
def test_own_names_are_found(text, names):
    assert [text[start:end] for start, end in own_names(text)] == names


@given(
    st.lists(
        st.sampled_from(["my name is ", "I'm ", "Ann", " ", "\n", "- ", "in ", "😀", "Thanks, ", "é", ". "])
    ).map("".join)
)
def test_a_name_is_whole_words_inside_the_text(text):
    for (start, end), _ in likely_names(text):
        assert 0 <= start < end <= len(text) and text[start:end] == text[start:end].strip()


def test_an_introduction_is_masked_by_default_and_the_rest_on_request(db, cli):
    make_study(db, forum=[INTRODUCED])
    cli("mark", "forum/1", "--quote", "I am 32 years old.", "--memo", "orla again")
    cli("export", "e.md")
    assert "orla" not in Path("e.md").read_text().lower() and "Wrenfield" not in Path("e.md").read_text()
    listed = cli("names", "--rules-only").out
    assert (
        "Tobin (person, not masked)" in listed
        and "Keswick (place" in listed
        and "(own name, masked)" in listed
    )
    cli("mask", "forum/1", "--quote", "Orla Wrenfield", "--lift")
    cli("names", "--rules-only", "--mask-all")
    assert exported(cli) == INTRODUCED.replace("Tobin", "█" * 5).replace("Keswick", "█" * 7)
    assert cli("names", "--rules-only").out == ""


async def test_names_are_gone_through_in_plain_mode_and_the_explorer(db, cli, plain):
    make_study(db, forum=[INTRODUCED])
    cli("mark", "forum/1")
    plain("names rules", "skip", "yes", "cancel")
    async with exploring(db) as ui:
        await ui.press("app.names", "down", "enter")
        await ui.finish_jobs()
        await ui.until(lambda: "Mask “Orla Wrenfield”?" in ui.screen)
        await ui.press("s", "y")
    assert (
        exported(cli)
        == "Hi, my name is ██████████████. I am 32 years old. My son █████ and I live in ███████. ████ is tired."
    )


@pytest.mark.slow
def test_no_masked_word_comes_back_in_a_result_or_the_report(db, cli, tmp_path):
    real = [
        f"My name is Orla. Zebulon and u/quietfern sold stairs {n}. Zebulon sighs at stairs."
        for n in range(12)
    ]
    make_study(db, forum=real, model=[f"Sunshine fills day {n} with joy." for n in range(12)])
    assert "zebulon" in cli("keywords").out
    cli("mask", "forum/1", "--quote", "Zebulon")
    cli("mark", "forum/1")
    with Study(db) as study:
        save_themes(
            study.store, "test", [Theme("zebulon stairs", "", ("zebulon", "stairs"), (), ("",), "discovery")]
        )
    warning = cli("report", "r.html", "--quotes").err
    printed = [cli(name, "--format", "json").out for name in ("keywords", "audit", "themes")]
    files = [file for file in (Path("r.html"), *Path("r_files").iterdir()) if file.suffix != ".pdf"]
    for text in (*printed, *(re.sub(r"base64,[^\"]+", "", file.read_text()) for file in files)):
        assert not any(word in text.lower() for word in ("zebulon", "orla ", "quietfern"))
    assert "stairs" in printed[0] and "searched back" in warning
    assert "searched back" in Path("r_files/supplement.html").read_text()


@pytest.mark.models
def test_a_model_finds_names_that_no_rule_does(db, cli):
    make_study(db, forum=["The ramp is steep. " * 150 + "Yesterday Marianne Holt drove me across Glasgow."])
    assert cli("names", "--posts", "--rules-only").out == ""
    listed = cli("names", "--posts", "--yes").out
    assert "Marianne Holt (person" in listed and "Glasgow (place" in listed


def test_a_provisional_list_of_words_withholds_the_names_of_the_posts_counted_so_far(study, monkeypatch):
    monkeypatch.setattr("disability_affect.analysis.words.tokens.POSTS_A_BLOCK", 6)
    monkeypatch.setattr("disability_affect.analysis.words.withholding._POSTS_SEARCHED", 18)
    add_corpus(
        study, "forum", [f"Ask u/fern{n // 6} about stairs, part {n}." for n in range(300)], score=False
    )
    add_corpus(study, "model", [f"Sunshine fills day {n}." for n in range(6)], "generated", score=False)
    for _ in range(3):
        so_far = weigh_terms(
            study,
            [Selection(find_corpus(study, "forum"), Filter())],
            [Selection(find_corpus(study, "model"), Filter())],
            seconds=0,
        )
        terms = " ".join(item.term for item in so_far.found)
        assert not so_far.finished and "stairs" in terms and "fern" not in terms


@given(
    st.lists(st.sampled_from([*"@/.:( \nua1", "www", "http", "com", "user", "co.uk"]), max_size=12).map(
        "".join
    )
)
def test_the_quick_look_for_identifiers_misses_none(text):
    assert set(identifiers(text)) >= {match.span() for match in contact_details._IDENTIFIER.finditer(text)}
