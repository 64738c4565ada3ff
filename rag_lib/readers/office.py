import posixpath
import re
from io import BytesIO
from itertools import compress
from zipfile import ZipFile

from docx.oxml import parse_xml
from docx.oxml.ns import qn
from markitdown import ArchiveLimits, StreamInfo
from markitdown.converters import DocxConverter, PptxConverter

from rag_lib.documents import Content
from rag_lib.readers import UnreadableError
from rag_lib.readers.markdown import markdown_blocks, markdown_content
from rag_lib.readers.word import as_printed

MAX_UNPACKED_MB = 1000
MAX_XML_MB = 40  # Parsing takes some thirty times this; a long textbook has about 15.
_ENCRYPTED_OR_OLD = b"\xd0\xcf\x11\xe0"
_SLIDE = re.compile(r"<!-- Slide number: \d+ -->")
_SPEAKER_NOTES = "### Notes:"
_TITLE_AS_HEADING = "p[style-name='Title'] => h1:fresh"


def read_docx(data: bytes) -> Content:
    most = MAX_UNPACKED_MB * 2**20  # MarkItDown's own limits would refuse a file for one bitmap or video.
    limits = ArchiveLimits(max_member_bytes=most, max_total_bytes=most, ratio_grace_bytes=most)
    converted = DocxConverter().convert(
        as_printed(_checked(data)), StreamInfo(), archive_limits=limits, style_map=_TITLE_AS_HEADING
    )
    return markdown_content(converted.markdown)


def read_pptx(data: bytes) -> Content:
    """A page is a slide. Speaker notes and hidden slides are the instructor's own, and are left out."""
    slides = _SLIDE.split(PptxConverter().convert(_checked(data), StreamInfo()).markdown)[1:]
    pages = {
        number: markdown_blocks(_slide_text(slide), number)
        for number, slide in compress(enumerate(slides, start=1), _shown(data))
    }
    blocks = [block for page in pages.values() for block in page]
    title = next((block.text for block in blocks if block.kind == "heading" and block.page == 1), "")
    return Content(title, blocks, len(slides), [number for number, page in pages.items() if not page])


def _shown(data: bytes) -> list[bool]:
    """For each slide in order, whether the slide show has it."""
    with ZipFile(BytesIO(data)) as deck:
        links = parse_xml(deck.read("ppt/_rels/presentation.xml.rels"))
        parts = {link.get("Id"): posixpath.join("/ppt", link.get("Target"))[1:] for link in links}
        order = parse_xml(deck.read("ppt/presentation.xml")).findall("{*}sldIdLst/{*}sldId")
        slides = (parse_xml(deck.read(parts[slide.get(qn("r:id"))])) for slide in order)
        return [slide.get("show") not in ("0", "false") for slide in slides]


def _slide_text(slide: str) -> str:
    """Each line is a paragraph, except in a table. A vertical tab is a line break within one."""
    return re.sub(r"(?<!\|)\n|\n(?!\|)", "\n\n", slide.split(_SPEAKER_NOTES)[0]).replace("\v", " ")


def _checked(data: bytes) -> BytesIO:
    if data.startswith(_ENCRYPTED_OR_OLD):
        raise UnreadableError("it has a password or is in the old Office format: save a plain copy")
    with ZipFile(BytesIO(data)) as archive:
        parts = archive.infolist()
    unpacked = sum(part.file_size for part in parts)
    xml = sum(
        part.file_size
        for part in parts
        if "/media/" not in part.filename and "/embeddings/" not in part.filename
    )
    if unpacked > MAX_UNPACKED_MB * 2**20 or xml > MAX_XML_MB * 2**20:
        raise UnreadableError(
            f"it unpacks to over {MAX_UNPACKED_MB} MB, or {MAX_XML_MB} MB of text: split it"
        )
    return BytesIO(data)
