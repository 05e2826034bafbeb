"""A REFI-QDA project, for NVivo, MAXQDA, ATLAS.ti and QualCoder."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import BinaryIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring
from zipfile import ZIP_DEFLATED, ZipFile

from disability_affect.domain.records import Code, Excerpt
from disability_affect.domain.results import Record
from disability_affect.domain.text import MASK
from disability_affect.export.contents import ExportContents
from disability_affect.export.fields import post_record
from disability_affect.export.flat_table import FlatTable, flat_table
from disability_affect.export.refi import add, codes_element, guid, xml_bytes, xml_safe
from disability_affect.export.zip_entries import write_entry
from disability_affect.runtime.paths import APP_NAME
from disability_affect.store.database import now

UNCODED = "marked, no code"  # programs drop a selection that has no coding
_TYPES = {bool: "Boolean", int: "Integer", float: "Float"}
_SPELLINGS = {"Float": "{:.10f}", "Boolean": "{:d}"}  # xsd:decimal has no exponents
_STAND_IN = "□"
_WIDE = re.compile(
    "[\U00010000-\U0010ffff]"
)  # QualCoder counts each as two characters, and the standard as one


def source_text(text: str, basic_plane: bool) -> str:
    """LF and no BOM, which programs count differently. Only a CRLF changes the length."""
    text = xml_safe(text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "�"))
    return _WIDE.sub(_STAND_IN, text) if basic_plane else text


def source_span(excerpt: Excerpt) -> tuple[int, int]:
    """Half of a CRLF stands for the whole LF."""
    text = excerpt.post.text
    start = excerpt.start
    end = excerpt.end
    return start - text.count("\r\n", 0, start + 1), end - text.count("\r\n", 0, end)


def write(contents: ExportContents, file: BinaryIO) -> None:
    by_post: dict[str, list[Excerpt]] = defaultdict(list)
    for excerpt in contents.excerpts:
        by_post[excerpt.post.id].append(excerpt)
    records = ((post_record(post), post) for post in contents.posts)
    with flat_table(records, contents.scratch) as table, ZipFile(file, "w", ZIP_DEFLATED) as archive:
        memos: dict[str, str] = {}
        write_entry(archive, "project.qde", _project_xml(contents, table, by_post, memos))
        for row in table.rows():
            text = source_text(_shown(contents, row, by_post), contents.basic_plane)
            archive.writestr(f"sources/{guid('source', row['id'])}.txt", text)
        for id_, text in memos.items():
            archive.writestr(f"sources/{id_}.txt", text)


def _project_xml(
    contents: ExportContents, table: FlatTable, by_post: Mapping[str, list[Excerpt]], memos: dict[str, str]
) -> Iterator[str]:
    """A source at a time. It adds the text of each note to `memos`."""
    project = Element("Project", xmlns="urn:QDA-XML:project:1.0", name="Disability and affect")
    # QualCoder takes the first user for the one who opens the project.
    coders = list(dict.fromkeys(excerpt.coder for excerpt in contents.excerpts)) or [APP_NAME]
    owner = guid("user", coders[0])
    users = add(project, "Users")
    project.attrib |= {"origin": APP_NAME, "creatingUserGUID": owner}
    for coder in coders:
        add(users, "User", guid=guid("user", coder), name=coder)
    codes = list(contents.codes)
    some_uncoded = not all(excerpt.codes for excerpt in contents.excerpts)
    if some_uncoded and UNCODED not in (code.name for code in codes):
        codes.append(Code(UNCODED))
    if codes:
        add(project, "CodeBook").append(codes_element(codes))
    filled = {name for row in table.rows() for name, cell in row.items() if cell not in (None, "")} - {"text"}
    variables = [
        (name, _TYPES.get(kind, "Text"), guid("variable", name))
        for name, kind in table.columns.items()
        if name in filled
    ]
    declared = add(project, "Variables")
    notes = Element("Notes")
    for name, kind, id_ in variables:
        add(declared, "Variable", guid=id_, name=name, typeOfVariable=kind)
    yield xml_bytes(project).decode().removesuffix("</Project>") + "  <Sources>"
    for row in table.rows():
        shown = _shown(contents, row, by_post)
        text = source_text(shown, contents.basic_plane)
        # Some programs make a file of the name.
        source = _text_element(
            "TextSource", guid("source", row["id"]), re.sub(r"[/\\]", " ", row["id"]), owner
        )
        add(source, "Description", row["source"] + _replaced_in_words(shown, text))
        for excerpt in by_post.get(row["id"], ()):
            _add_selection(source, notes, excerpt, text, memos)
        for name, kind, id_ in variables:
            if (value := row.get(name)) not in (None, ""):
                holder = add(source, "VariableValue")
                SubElement(holder, "VariableRef", targetGUID=id_)
                add(holder, f"{kind}Value", _SPELLINGS.get(kind, "{}").format(value))
        yield _indented(source, 2)
    yield f"\n  </Sources>{_indented(notes, 1) if len(notes) else ''}\n</Project>"


def _indented(element: Element, level: int) -> str:
    indent(element, level=level)
    return "\n" + "  " * level + tostring(element, encoding="unicode")


def _shown(contents: ExportContents, row: Record, by_post: Mapping[str, list[Excerpt]]) -> str:
    text = source_text(row["text"], basic_plane=False)
    return text if contents.layout.context else _quotes_alone(text, by_post.get(row["id"], ()))


def _quotes_alone(text: str, excerpts: Sequence[Excerpt]) -> str:
    """The rest is masked and not cut out, so that the offsets stay those of the post."""
    characters = [MASK] * len(text)
    for start, end in map(source_span, excerpts):
        characters[start:end] = text[start:end]
    return "".join(characters)


def _replaced_in_words(original: str, text: str) -> str:
    if original == text:
        return ""
    emoji = (was for was, shown in zip(original, text, strict=True) if shown == _STAND_IN)
    return f"\nIn order, {_STAND_IN} stands for: {' '.join(emoji)}"


def _text_element(tag: str, id_: str, name: str, user: str) -> Element:
    # QualCoder's importer stops at a note without a time, although the schema allows one.
    made = {"creatingUser": user, "creationDateTime": now().replace("+00:00", "Z")}
    return Element(
        tag, {"guid": id_, "name": xml_safe(name), "plainTextPath": f"internal://{id_}.txt", **made}
    )


def _add_selection(
    source: Element, notes: Element, excerpt: Excerpt, text: str, memos: dict[str, str]
) -> None:
    start, end = source_span(excerpt)
    place = (excerpt.post.id, excerpt.start, excerpt.end, excerpt.coder)
    user = guid("user", excerpt.coder)
    span = {"name": text[start:end], "startPosition": start, "endPosition": end}
    selection = add(source, "PlainTextSelection", guid=guid(*place), **span, creatingUser=user)
    if excerpt.memo:
        add(selection, "Description", excerpt.memo)
    for code in excerpt.codes or [UNCODED]:
        coding = add(selection, "Coding", guid=guid(*place, "coding", code), creatingUser=user)
        add(coding, "CodeRef", targetGUID=guid("code", code))
    if excerpt.memo:  # some programs read the description, and others the note
        id_ = guid(*place, "memo")
        memos[id_] = source_text(excerpt.memo, basic_plane=False)
        notes.append(_text_element("Note", id_, f"Memo {len(notes) + 1}", user))
        add(selection, "NoteRef", targetGUID=id_)
