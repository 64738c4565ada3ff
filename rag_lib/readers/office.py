import re
from io import BytesIO
from zipfile import ZipFile

from markitdown import ArchiveLimits, StreamInfo
from markitdown.converters import DocxConverter, PptxConverter

from rag_lib.documents import Content
from rag_lib.readers import UnreadableError
from rag_lib.readers.markdown import markdown_blocks, markdown_content

MAX_UNPACKED_MB = 1000
MAX_XML_MB = 40  # Parsing takes some thirty times this; a long textbook has about 15.
_ENCRYPTED_OR_OLD = b"\xd0\xcf\x11\xe0"
_SLIDE = re.compile(r"<!-- Slide number: \d+ -->")
_SPEAKER_NOTES = "### Notes:"


def read_docx(data: bytes) -> Content:
    most = MAX_UNPACKED_MB * 2**20  # MarkItDown's own limits would refuse a file for one bitmap or video.
    limits = ArchiveLimits(max_member_bytes=most, max_total_bytes=most, ratio_grace_bytes=most)
    converted = DocxConverter().convert(_checked(data), StreamInfo(), archive_limits=limits)
    return markdown_content(converted.markdown)


def read_pptx(data: bytes) -> Content:
    """A page is a slide. Speaker notes are the instructor's own, and are not on it."""
    slides = _SLIDE.split(PptxConverter().convert(_checked(data), StreamInfo()).markdown)[1:]
    pages = [
        markdown_blocks(re.sub(r"(?<!\|)\n|\n(?!\|)", "\n\n", slide.split(_SPEAKER_NOTES)[0]), number)
        for number, slide in enumerate(slides, start=1)
    ]
    blocks = [block for page in pages for block in page]
    title = next((block.text for block in blocks if block.kind == "heading" and block.page == 1), "")
    return Content(title, blocks, len(pages), [number for number, page in enumerate(pages, 1) if not page])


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
