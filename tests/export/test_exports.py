"""Exports that other programs open, and codebooks that come from them."""

import zipfile
from pathlib import Path

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from disability_affect.coding.store.codes import save_code
from disability_affect.coding.store.excerpts import save_excerpt
from disability_affect.domain.errors import UsageError
from disability_affect.export.context import context_after, context_before
from disability_affect.export.formats import FORMATS
from disability_affect.study import Study
from support import add_corpus, exploring

TEXT = "I am blind 🌟 today.\r\nThe <stairs> & I. We hope 😀 on. Tail."
STAIRS, HOPE = "The <stairs> & I.", "We hope 😀 on."


@pytest.fixture
def coded(db):
    with Study(db) as study:
        add_corpus(study.store, "people", [TEXT], score=False, title="Headline", extra='{"note": "Aside"}')
        for quote, codes, memo, coder in (
            (STAIRS, ["stairs", "hope"], "Steep", "Ann"),
            (STAIRS, ["stairs"], "Flat", "Bo"),
            (HOPE, [], "", "Bo"),
        ):
            start = TEXT.index(quote)
            save_excerpt(study.store, (1, start, start + len(quote)), codes, memo, coder)
        study.store.write("INSERT INTO labels VALUES (1, 'disability', 'rule', ['blindness'], 'am blind')")
        save_code(study.store, "stairs", "Steps", "barriers")
        save_code(study.store, "unused")


def paragraphs(name):
    return [(item.style.name, item.text) for item in docx.Document(name).paragraphs]


def project_of(name):
    with zipfile.ZipFile(name) as archive:
        project = etree.fromstring(archive.read("project.qde"))
        source = project.find(".//{*}TextSource").get("plainTextPath").replace("internal://", "sources/")
        return project, archive.read(source).decode()


def test_a_project_is_right_in_code_points_and_in_utf_16_with_each_coder_as_a_user(coded, cli, shared_data):
    cli("export", "out.qdpx")
    project, text = project_of("out.qdpx")
    etree.XMLSchema(file=shared_data / "refi" / "Project.xsd").assertValid(project)
    assert len(set(project.xpath("//@guid"))) == len(project.xpath("//@guid"))
    users = {user.get("guid"): user.get("name") for user in project.iterfind(".//{*}User")}
    found = []
    for selection in project.iterfind(".//{*}PlainTextSelection"):
        start, end = int(selection.get("startPosition")), int(selection.get("endPosition"))
        assert text.encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le") == text[start:end]
        (user,) = set(selection.xpath(".//@creatingUser"))
        found.append((users[user], text[start:end], selection.findtext("{*}Description")))
    assert found == [("Ann", STAIRS, "Steep"), ("Bo", STAIRS, "Flat"), ("Bo", "We hope □ on.", None)]
    notes = project.findall(".//{*}Note")
    assert [users[note.get("creatingUser")] for note in notes if note.get("creationDateTime")] == [
        "Ann",
        "Bo",
    ]
    assert project.findtext(".//{*}TextSource/{*}Description").endswith("□ stands for: 🌟 😀")
    for flag, kept in (("--replace-emoji", False), ("--keep-emoji", True)):
        cli("export", "out.qdpx", "--force", flag)
        assert (HOPE in project_of("out.qdpx")[1]) == kept


@pytest.mark.parametrize("ending", [ending for ending in FORMATS if ending != ".parquet"])
def test_without_context_no_other_word_of_the_post_is_written(ending, coded, db):
    def written(**options):
        study.export(path := Path(f"out{ending}"), overwrite=True, **options)
        if not zipfile.is_zipfile(path):
            return path.read_bytes()
        with zipfile.ZipFile(path) as archive:
            return b"".join(map(archive.read, archive.namelist()))

    with Study(db, read_only=True) as study:
        whole, bare = written(keep_column="note"), written(context=False, keep_column="note")
    for words in (b"am blind", b"Tail.", b"Headline", b"Aside"):
        assert words in whole and words not in bare
    assert b"We hope" in bare and "🌟".encode() not in bare


def test_an_appendix_by_code(coded, cli):
    cli("export", "quotes.docx", "--by-code", "--quotes-only")
    ann, bo = (
        ("Quote Source", f"people/1. Written by a real person. Coder: {name}.") for name in ("Ann", "Bo")
    )
    barriers = [
        ("Heading 1", "barriers"),
        ("Heading 2", "stairs"),
        ("Quote", STAIRS),
        ann,
        ("Quote", STAIRS),
        bo,
    ]
    assert paragraphs("quotes.docx") == [
        ("Title", "Excerpts"),
        *barriers,
        *(("Heading 1", "hope"), ("Quote", STAIRS), ann),
        *(("Heading 1", "Without a code"), ("Quote", HOPE), bo),
    ]
    cli("export", "one.docx", "--by-code", "--quotes-only", "--code", "Barriers")
    assert paragraphs("one.docx")[1:] == barriers
    cli("export", "full.docx", "--by-code")
    expected = {("Body Text", "Steps"), ("Heading 3", "2. people/1"), ("Excerpt Detail", "Coder: Bo")}
    assert expected <= set(paragraphs("full.docx"))
    cli("export", "hope.md", "--by-code", "--code", "hope")
    markdown = Path("hope.md").read_text("utf-8")
    assert "## hope\n\n### 1. people/1\n\n> The \\<stairs\\> \\& I." in markdown and "Coder" not in markdown


def test_a_layout_that_cannot_apply_is_refused(coded, db):
    with Study(db, read_only=True) as study:
        for file, options in (("a.csv", {"quotes_only": True}), ("a.md", {"posts": True, "context": False})):
            with pytest.raises(UsageError):
                study.export(file, **options)


async def test_the_explorer_and_plain_mode_offer_the_layouts(coded, db, cli, plain):
    cli("export", "command.md", "--by-code", "--no-context")
    plain("export plain mode.md by code, no context")
    async with exploring(db, (80, 24)) as ui:
        await ui.press("e", "enter")
        await ui.type("explorer.md")
        await ui.press(*["down"] * 3, "right", "down", "right", "enter")
    assert (
        Path("command.md").read_bytes()
        == Path("plain mode.md").read_bytes()
        == Path("explorer.md").read_bytes()
    )


def test_context_is_cut_at_sentences():
    far, near, long = (
        "Far " * 30 + "off. ",
        "Ask Dr. Lee " + "now " * 10 + "please. ",
        " So" + " long" * 40 + ".",
    )
    text = f"{far}{near}Quote.{long} More."
    start = text.index("Quote")
    assert (context_before(text, start), context_after(text, start + 6)) == (near, long)


@given(
    st.lists(st.sampled_from(["word", "unbreakable" * 3, "don't", "e.g.", "😀"]), min_size=1, max_size=9),
    st.data(),
)
def test_context_is_never_cut_in_a_word(words, data):
    text = " ".join(words * 120)
    at = data.draw(st.integers(1, len(text) - 1))
    before, after = context_before(text, at), context_after(text, at)
    assert before and after and max(len(before), len(after)) <= 300
    assert f" {before}{after} " in f" {text} "[at - len(before) : at + len(after) + 2]


def imported(cli, file):
    cli("import-codes", file)
    assert "Added 0 codes" in cli("import-codes", file).out
    return {
        item["code"]: (item["parent"], item["description"]) for item in cli("codes", "--format", "json").json
    }


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (
            "Code,Comment,Code Group 1,Code Group 2\nstairs,Steps,Barriers,Home\nhome,,Home,",
            {
                "Barriers": (None, ""),
                "stairs": ("Barriers", "Steps\nAlso in: Home (group)."),
                "Home (group)": (None, ""),
                "home": ("Home (group)", ""),
            },
        ),
        ("code,excerpts\nstairs,3\ntotal,1\nTotal,4", {"stairs": (None, ""), "total": (None, "")}),
        ("code,description\nstairs,\nTotal,All of it", {"stairs": (None, ""), "Total": (None, "All of it")}),
        (
            "code,parent,description\nother,barriers,\nother,hope,\nrare,other,\nOther,hope,Late\nhope,,Top",
            {
                "barriers": (None, ""),
                "other": ("barriers", ""),
                "hope": (None, "Top"),
                "hope: other": ("hope", "Late"),
                "rare": ("hope: other", ""),
            },
        ),
    ],
)
def test_a_tables_groups_comments_and_namesakes_are_kept(table, expected, cli):
    Path("codes.csv").write_text(table)
    assert imported(cli, "codes.csv") == expected


CODES = '<Codes><Code guid="A1" name="stairs"><Description>Steps</Description></Code></Codes>'
SETS = """<Sets><Set name="barriers"><Description>In the way</Description><MemberCode {}="a1"/></Set>
    <Set name="interviews"><MemberSource targetGUID="b2"/></Set></Sets>"""


def zipped(xml, member="project.qde"):
    with zipfile.ZipFile("in.qdpx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(member, xml)
    return "in.qdpx"


def test_the_sets_of_a_codebook_and_of_a_project_are_groups(db, cli):
    Path("in.qdc").write_text(
        f'<CodeBook xmlns="urn:QDA-XML:codebook:0:4">{CODES}{SETS.format("guid")}</CodeBook>'
    )
    project = f"<Project><CodeBook>{CODES}</CodeBook>{SETS.format('targetGUID')}</Project>"
    for file in ("in.qdc", zipped(project, "My study.qde")):
        assert imported(cli, file) == {"barriers": (None, "In the way"), "stairs": ("barriers", "Steps")}
        db.unlink()


def test_our_own_project_gives_its_codebook_back(coded, cli):
    cli("export", "out.qdpx", "--code", "stairs")
    cli("--db", "new.duckdb", "import-codes", "out.qdpx")
    books = [cli("--db", db, "codes", "--format", "json").json for db in ("study.duckdb", "new.duckdb")]
    entries = [[(code["code"], code["parent"], code["description"]) for code in book] for book in books]
    assert entries[0] == entries[1] != []


@pytest.mark.parametrize(
    ("xml", "member", "reason"),
    [
        ("<Project>" + " " * 5000, "project.qde", "over 4,000 bytes"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "project.qde", "document type"),
        ("<Code>" * 300, "project.qde", "too deeply"),
        ("<Project>", "project.qde", "not valid XML"),
        ("<Project/>", "project.qde", "no Codes"),
        ("", "other.txt", "no project.qde"),
    ],
    ids=range(6),
)
def test_a_project_that_is_unfit_is_refused(xml, member, reason, cli, monkeypatch):
    monkeypatch.setattr("disability_affect.coding.codebooks.refi_codes.LARGEST_XML", 4000)
    assert reason in cli("import-codes", zipped(xml, member), status=1).err
