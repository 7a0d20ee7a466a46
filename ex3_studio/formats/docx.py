"""Word files in, and out in standard manuscript format."""

import io
import zipfile
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

import docx
import mammoth
from docx.enum.text import WD_ALIGN_PARAGRAPH as ALIGN
from docx.enum.text import WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Pt, RGBColor

from ex3_models.errors import UserError
from ex3_studio.formats import html
from ex3_studio.formats.document import Document
from ex3_studio.formats.galley import SCENE_BREAK, contact_line
from ex3_studio.formats.manuscript import Manuscript
from ex3_studio.formats.margins import add_comments
from ex3_studio.formats.source import Allowance, damaged, xml

_STYLES = """
p[style-name='Title'] => p:fresh
p[style-name^='Part Title'] => h1:fresh
p[style-name^='Chapter Title'] => h2:fresh
p[style-name^='Chapter Head'] => h2:fresh
p[style-name^='toc '] => p.toc:fresh
p[style-name='Matter'] => p.frontmatter:fresh
r[style-name='Emphasis'] => em
u => em
"""
_FONT, _CHINESE_FONT = "Times New Roman", "SimSun"


def read(path: Path, allowance: Allowance) -> Document:
    """Through mammoth, which keeps tracked insertions where python-docx leaves them out."""
    with allowance.archive(path) as archive:
        if not any(name.startswith("word/") for name in archive.namelist()):
            raise UserError(f"{path.name} is not a Word file inside; give it its right extension.")
        try:
            converted = mammoth.convert_to_html(
                path,
                style_map=_STYLES,
                include_embedded_style_map=False,
                convert_image=lambda _: [],
                ignore_empty_paragraphs=False,
            )
        except (ExpatError, LookupError, ValueError, OSError, RecursionError) as error:
            raise damaged(path.name) from error
        return Document(html.blocks_of(converted.value), title=_stated_title(archive, path.name))


def _stated_title(archive: zipfile.ZipFile, name: str) -> str:
    if "docProps/core.xml" not in archive.namelist():
        return ""
    return (xml(archive.read("docProps/core.xml"), name).findtext("{*}title") or "").strip()


def write(manuscript: Manuscript) -> bytes:
    document: Any = docx.Document()
    properties = document.core_properties
    properties.title, properties.author = manuscript.title[:255], manuscript.author[:255]
    properties.comments = properties.last_modified_by = ""
    properties.keywords, written = manuscript.stamp[:255], list[Any]()
    styles = _add_styles(document)
    _add_running_header(document, manuscript)

    def add(style: str, text: str = "") -> Any:
        paragraph = end.insert_paragraph_before(text)
        paragraph._p.style = styles[style]  # By name, python-docx would search every time.
        written.append(paragraph)
        return paragraph

    end = document.add_paragraph()  # Appending, too, would search the whole body every time.
    add("Contact", contact_line(manuscript))
    add("Title", manuscript.title)
    add("Centred", manuscript.byline)
    for section in manuscript.sections:
        if section.heading:
            add(f"Heading {min(section.depth, 6)}", section.heading)
        for number, paragraph in enumerate(section.flow):
            if paragraph is None:
                add("Centred", SCENE_BREAK)
                continue
            added = add("Matter" if section.kind == "matter" else "Body Text")
            if not (number or section.heading):
                added.paragraph_format.page_break_before = True
            for span in paragraph:
                run = added.add_run(span.text)
                if span.italic or span.bold:
                    run.italic, run.bold = span.italic or None, span.bold or None
    end._p.getparent().remove(end._p)
    if manuscript.notes:
        add_comments(document, manuscript, written)
    data = io.BytesIO()
    document.save(data)
    return data.getvalue()


def _add_styles(document: Any) -> dict[str, str]:
    """12-point type, double-spaced, with each chapter a way down a new page. Gives their ids."""
    heading = {"alignment": ALIGN.CENTER, "page_break_before": True, "space_before": Inches(2)}
    formats: dict[str, dict[str, object]] = {
        "Body Text": {"first_line_indent": Inches(0.5)},
        "Matter": {},
        "Centred": {"alignment": ALIGN.CENTER},
        "Contact": {},
        "Title": {"alignment": ALIGN.CENTER, "space_before": Inches(3.5)},
        "Header": {"alignment": ALIGN.RIGHT, "line_spacing": 1.0},
        **{f"Heading {level}": heading | {"space_after": Pt(24)} for level in range(1, 7)},
    }
    ids = {}
    for name, layout in formats.items():
        if name in document.styles:
            document.styles[name].delete()
        style = document.styles.add_style(
            name, 1, builtin=name not in ("Matter", "Centred", "Contact")
        )
        style.font.name, style.font.size, style.font.color.rgb = _FONT, Pt(12), RGBColor(0, 0, 0)
        style.element.rPr.rFonts.set(qn("w:eastAsia"), _CHINESE_FONT)
        for option, value in ({"line_spacing": 2.0, "space_after": 0} | layout).items():
            setattr(style.paragraph_format, option, value)
        if name.startswith("Heading"):  # For Word's navigation pane.
            level = OxmlElement("w:outlineLvl", {qn("w:val"): str(int(name[-1]) - 1)})
            style.element.pPr.append(level)
        ids[name] = style.style_id
    tabs = document.styles["Contact"].paragraph_format.tab_stops
    tabs.add_tab_stop(Inches(6.5), WD_TAB_ALIGNMENT.RIGHT)
    return ids


def _add_running_header(document: Any, manuscript: Manuscript) -> None:
    page = document.sections[0]
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Inches(1)
    page.different_first_page_header_footer = True
    # The title page is not counted.
    page._sectPr.find(qn("w:pgMar")).addnext(OxmlElement("w:pgNumType", {qn("w:start"): "0"}))
    parts = [*manuscript.author.split()[-1:], manuscript.title.upper()[:60], ""]
    header = page.header.paragraphs[0]
    header.text = " / ".join(parts)
    number = OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"})
    number.append(header.add_run("1")._r)
    header._p.append(number)
