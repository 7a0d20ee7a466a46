"""EPUB 2 and 3 in, and EPUB 3 out."""

import io
import posixpath
import re
import uuid
import zipfile
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import unquote

from jinja2 import Environment, PackageLoader, StrictUndefined

from ex3_models.errors import UserError
from ex3_studio.formats import html
from ex3_studio.formats.document import Document
from ex3_studio.formats.manuscript import Manuscript
from ex3_studio.formats.source import Allowance, damaged, xml
from ex3_studio.text import decode

_CONTAINER = "META-INF/container.xml"


def _located(base: str, href: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(href.split("#")[0])))


def read(path: Path, allowance: Allowance) -> Document:
    with allowance.archive(path) as archive:
        names = archive.namelist()
        if _CONTAINER not in names:
            raise UserError(f"{path.name} is not an EPUB inside; give it its right extension.")
        root = xml(archive.read(_CONTAINER), path.name).find(".//{*}rootfile")
        if root is None:
            raise damaged(path.name)
        base = root.get("full-path", "")
        package = xml(archive.read(base), path.name)
        files = {
            item.get("id"): _located(base, item.get("href", ""))
            for item in package.iterfind(".//{*}item")
        }
        spine = [files[item.get("idref")] for item in package.iterfind(".//{*}itemref")]
        if "META-INF/encryption.xml" in names:  # Which may be for the fonts alone.
            locked = unquote(archive.read("META-INF/encryption.xml").decode(errors="replace"))
            if any(name in locked for name in spine):
                raise UserError(f"{path.name} is copy-protected (DRM); use an unprotected copy.")
        italic, labels = _italic_classes(archive), _labels(archive, path.name)
        document = Document(
            [],
            title=(package.findtext(".//{*}title") or "").strip(),
            author=(package.findtext(".//{*}creator") or "").strip(),
        )
        for name in dict.fromkeys(spine):
            blocks = html.blocks_of(decode(archive.read(name), path.name), italic)
            if blocks and (name in labels or not labels):
                blocks[0].opens = labels.get(name, "")
            document.blocks += blocks
        return document


def _italic_classes(archive: zipfile.ZipFile) -> set[str]:
    sheets = (
        archive.read(n).decode(errors="replace") for n in archive.namelist() if n.endswith(".css")
    )
    rules = (rule.rpartition("{") for sheet in sheets for rule in sheet.split("}"))
    return {
        found[1]
        for selectors, _, style in rules
        if re.search(r"font-style\s*:\s*italic", style)
        for selector in selectors.split(",")
        if (found := re.fullmatch(r"\w*\.([\w-]+)", selector.strip()))
    }


def _labels(archive: zipfile.ZipFile, book: str) -> dict[str, str]:
    """What the EPUB 2 table of contents calls each file."""
    return {
        _located(name, content.get("src", "")): (point.findtext(".//{*}text") or "").strip()
        for name in archive.namelist()
        if name.endswith(".ncx")
        for point in reversed(xml(archive.read(name), book).findall(".//{*}navPoint"))
        if (content := point.find("{*}content")) is not None
    }


def write(manuscript: Manuscript) -> bytes:
    templates = Environment(
        loader=PackageLoader("ex3_studio.formats", "epub_parts"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {
        "book": manuscript,
        "identifier": uuid.uuid5(uuid.NAMESPACE_OID, f"{manuscript.title}\n{manuscript.author}"),
        "modified": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/epub+zip", zipfile.ZIP_STORED)
        for name in (_CONTAINER, "package.opf", "contents.xhtml", "title.xhtml", "style.css"):
            archive.writestr(name, templates.get_template(posixpath.basename(name)).render())
        for number, section in enumerate(manuscript.sections, 1):
            page = templates.get_template("section.xhtml").render(section=section)
            archive.writestr(f"section-{number}.xhtml", page)
    return data.getvalue()
