"""A handout as PDF and as DOCX. Each says that it is generated: on its first line, and in its properties."""

import io
from base64 import b64encode
from html import escape

import docx
import pymupdf
from docx.shared import Pt, RGBColor

from agents_lib.handouts.compose import Handout, Picture, Point, Section
from campus_lib.delivery.plain_text import plain_maths
from rag_lib.documents import GENERATED_MARK
from rag_lib.pdf.access import MUPDF, open_pdf

PAPER = pymupdf.paper_rect("a4")
MARGIN = 56  # Points.
PICTURE_WIDTH, PICTURE_HEIGHT, PICTURE_SCALE = 420, 260, 0.9
GREY = (0x5A, 0x5F, 0x66)
STYLE = """
body { margin: 0; font-family: sans-serif; font-size: 10pt; line-height: 1.3; }
h1 { font-size: 18pt; margin: 8pt 0; } h2 { font-size: 13pt; margin: 0; padding-top: 14pt; }
p { margin: 0; padding-top: 7pt; } ul { margin: 2pt 0 0; }
.aside { color: #5a5f66; font-size: 8pt; padding-top: 1pt; }
"""


def as_pdf(handout: Handout) -> bytes:
    pieces = [f'<p class="aside">{escape(handout.notice)}</p><h1>{_html(handout.title)}</h1>']
    for section in handout.sections:
        first, *rest = [*map(_point_html, section.points)] or [f"<p>{escape(_nothing_quoted(section))}</p>"]
        pieces += [f"<h2>{_html(section.title)}</h2>{first}", *rest]
    with MUPDF, open_pdf(_paginate(pieces)) as pdf:
        for number, page in enumerate(pdf.pages(), 1):
            footer = f"{GENERATED_MARK}, page {number} of {len(pdf)}"
            page.insert_text(
                (MARGIN, PAPER.height - MARGIN / 2), footer, fontsize=8, color=[c / 255 for c in GREY]
            )
        pdf.set_metadata({"title": handout.title, "subject": GENERATED_MARK})
        pdf.subset_fonts()
        return pdf.tobytes(garbage=3, deflate=True)


def as_docx(handout: Handout) -> bytes:
    document = docx.Document()
    document.core_properties.title = handout.title[:255]
    document.core_properties.comments = ""
    document.core_properties.author = document.core_properties.last_modified_by = GENERATED_MARK
    document.sections[0].footer.paragraphs[0].text = GENERATED_MARK

    def aside(text: str) -> None:
        font = document.add_paragraph().add_run(text).font
        font.size, font.color.rgb = Pt(8), RGBColor(*GREY)

    aside(handout.notice)
    document.add_heading(plain_maths(handout.title), 0)
    for section in handout.sections:
        document.add_heading(plain_maths(section.title), 1)
        for point in section.points:
            paragraph = document.add_paragraph()
            paragraph.paragraph_format.space_after = Pt(1)
            paragraph.add_run(f"{plain_maths(point.topic)}. ").bold = True
            if point.picture:
                document.add_picture(io.BytesIO(point.picture.png), Pt(_shown_width(point.picture)))
            else:
                for text in point.paragraphs:
                    document.add_paragraph(
                        text.removeprefix("- "), "List Bullet" if text[:2] == "- " else None
                    )
            aside(point.source)
        if not section.points:
            document.add_paragraph(_nothing_quoted(section))
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def _point_html(point: Point) -> str:
    topic, source = f"<b>{_html(point.topic)}.</b>", f'<p class="aside">{escape(point.source)}</p>'
    if picture := point.picture:
        image = f"data:image/png;base64,{b64encode(picture.png).decode()}"
        return f'<p>{topic}</p><img style="width: {_shown_width(picture):.0f}pt" src="{image}">{source}'
    paragraphs = (
        f"<ul><li>{escape(text[2:])}</li></ul>" if text[:2] == "- " else f"<p>{escape(text)}</p>"
        for text in point.paragraphs
    )
    return f"<p>{topic}</p>{''.join(paragraphs)}{source}"


def _paginate(pieces: list[str]) -> bytes:
    """A piece that does not fit starts a new page, so no heading or source is parted from its text."""
    writer = pymupdf.DocumentWriter(output := io.BytesIO())
    page, top = writer.begin_page(PAPER), MARGIN
    for piece in pieces:
        story, overflows = pymupdf.Story(piece, STYLE), True
        height = pymupdf.Rect(story.place((MARGIN, 0, PAPER.width - MARGIN, 10 * PAPER.height))[1]).height
        story.reset()
        while overflows:
            if top > MARGIN and top + height + 1 > PAPER.height - MARGIN:
                writer.end_page()
                page, top = writer.begin_page(PAPER), MARGIN
            overflows, filled = story.place((MARGIN, top, PAPER.width - MARGIN, PAPER.height - MARGIN))
            story.draw(page)
            top = PAPER.height if overflows else filled[3]
    writer.end_page()
    writer.close()
    return output.getvalue()


def _shown_width(picture: Picture) -> float:
    return picture.width * min(PICTURE_SCALE, PICTURE_WIDTH / picture.width, PICTURE_HEIGHT / picture.height)


def _html(text: str) -> str:
    return escape(plain_maths(text))


def _nothing_quoted(section: Section) -> str:
    return f"No whole statement could be quoted from this one. Read {', '.join(section.files)}."
