"""The formats for reading: Markdown and docx. A post's own markup shows as the text that it is."""

import io
import re
from html import escape
from itertools import chain
from typing import TYPE_CHECKING, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from disability_affect.domain.text import printable
from disability_affect.export.contents import ExportContents
from disability_affect.export.outline import Block, outline
from disability_affect.export.refi import xml_safe
from disability_affect.export.zip_entries import write_entry

if TYPE_CHECKING:
    from docx.document import Document

_INLINE_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$#]")
_BLOCK_MARKUP = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)])")
_STYLE_IDS = {
    "title": "Title",
    "text": "BodyText",
    "quote": "Quote",
    "source": "QuoteSource",
    "fact": "ExcerptDetail",
}
_RUN_TEXT = '<w:t xml:space="preserve">'


def write_docx(contents: ExportContents, file: BinaryIO) -> None:
    """python-docx makes an empty document, and the paragraphs go into it as text: its own would fill the memory."""
    import docx

    document = docx.Document()
    empty = io.BytesIO()
    blocks = outline(contents)
    properties = document.core_properties
    title = next(blocks)
    properties.author = ""
    properties.comments = ""
    properties.title = title.text
    _add_styles(document)
    document.save(empty)
    paragraphs = (f"<w:p>{_paragraph_content(block)}</w:p>" for block in chain([title], blocks))
    with ZipFile(empty) as parts, ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name in parts.namelist():
            if name == "word/document.xml":
                opening, *page_settings = parts.read(name).decode().partition("<w:sectPr")
                write_entry(archive, name, chain([opening], paragraphs, page_settings))
            else:
                archive.writestr(name, parts.read(name))


def _add_styles(document: "Document") -> None:
    from docx.enum.style import WD_STYLE_TYPE
    from docx.shared import Pt

    quote = document.styles["Quote"].paragraph_format
    quote.left_indent = Pt(28)
    quote.space_after = Pt(4)
    quote.keep_with_next = True
    for name, space_after in (("Quote Source", 12), ("Excerpt Detail", 1)):
        style = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style = document.styles["Normal"]
        style.font.size = Pt(9)
        style.quick_style = True
        style.paragraph_format.left_indent = Pt(28)
        style.paragraph_format.space_after = Pt(space_after)


def _paragraph_content(block: Block) -> str:
    style = f"Heading{min(block.level, 9)}" if block.kind == "heading" else _STYLE_IDS[block.kind]
    label = _run(f"{block.label}: ", '<w:rPr><w:rStyle w:val="Strong"/></w:rPr>') if block.label else ""
    return f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>{label}{_run(block.text)}'


def _run(text: str, properties: str = "") -> str:
    lines = re.sub("\r\n?|\n", f"</w:t><w:br/>{_RUN_TEXT}", escape(xml_safe(text), quote=False))
    content = lines.replace("\t", f"</w:t><w:tab/>{_RUN_TEXT}")
    return f"<w:r>{properties}{_RUN_TEXT}{content}</w:t></w:r>"


def write_markdown(contents: ExportContents, file: BinaryIO) -> None:
    blocks = outline(contents)
    file.write(_markdown(last := next(blocks)).encode())
    for block in blocks:
        gap = "\n" if last.kind == block.kind == "fact" else "\n\n"  # facts are the items of one list
        file.write(f"{gap}{_markdown(block)}".encode())
        last = block
    file.write(b"\n")


def _markdown(block: Block) -> str:
    if block.kind in ("title", "heading"):
        return f"{'#' * min(block.level + 1, 6)} {_inline(block.text)}"
    if block.kind == "quote":
        lines = (_escaped(line.strip()) for line in printable(block.text).split("\n"))
        return "\n".join(f"> {line}  " if line else ">" for line in lines)
    return f"- {_escaped(f'{block.label}: {block.text}')}" if block.kind == "fact" else _escaped(block.text)


def _inline(line: str) -> str:
    return _INLINE_MARKUP.sub(r"\\\g<0>", line)


def _escaped(line: str) -> str:
    return _BLOCK_MARKUP.sub(r"\1\\\2", _inline(line))
