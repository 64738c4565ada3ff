"""A PDF as students get it: what its pages print, without what was written on them or packed into the file."""

import pymupdf

from rag_lib.pdf.access import open_pdf

_FURTHER_PARTS = ("Names/EmbeddedFiles", "Names/JavaScript", "AF", "AcroForm", "PieceInfo")


def without_comments(page: pymupdf.Page) -> pymupdf.Page:
    """And without what was typed into forms. Links stay. The page that was given must not be used again."""
    entries = page.annot_xrefs()
    links = [f"{xref} 0 R" for xref, kind, _ in entries if kind == pymupdf.PDF_ANNOT_LINK and xref]
    if len(links) == len(entries):
        return page
    page.parent.xref_set_key(page.xref, "Annots", f"[{' '.join(links)}]")
    return page.parent.reload_page(page)


def handout(data: bytes) -> bytes:
    """Without comments, attachments, hidden layers, text that was cropped away, and the file's earlier versions."""
    with open_pdf(data) as pdf:
        removed = False
        for number in range(pdf.page_count):
            removed |= _blank_comments(pdf[number])
            removed |= _remove_cropped_text(without_comments(pdf[number]))
        for part in _FURTHER_PARTS:
            if pdf.xref_get_key(pdf.pdf_catalog(), part)[0] != "null":
                removed = True
                pdf.xref_set_key(pdf.pdf_catalog(), part, "null")
        if any(not layer["on"] for layer in pdf.get_ocgs().values()):
            printed: bytes = pdf.convert_to_pdf()
            return printed
        objects, is_revised = pdf.xref_length(), pdf.version_count > 1
        cleaned: bytes = pdf.tobytes(garbage=2, deflate=True)
    with open_pdf(cleaned) as pdf:
        return cleaned if removed or is_revised or pdf.xref_length() < objects else data


def _blank_comments(page: pymupdf.Page) -> bool:
    """A tagged PDF also reaches its comments through its structure, so to unlink them is not enough."""
    comments = [xref for xref, kind, _ in page.annot_xrefs() if kind != pymupdf.PDF_ANNOT_LINK]
    for xref in filter(None, comments):
        page.parent.update_object(xref, "<</Type/Annot/Subtype/Text>>")
    return bool(comments)


def _remove_cropped_text(page: pymupdf.Page) -> bool:
    if page.cropbox == page.mediabox:
        return False
    shown = page.rect * page.derotation_matrix
    words = page.get_text("words", clip=pymupdf.INFINITE_RECT(), flags=0)
    outside = [word[:4] for word in words if not shown.intersects(word[:4])]
    for box in outside:
        page.add_redact_annot(box, fill=())
    if outside:
        page.apply_redactions(pymupdf.PDF_REDACT_IMAGE_NONE, pymupdf.PDF_REDACT_LINE_ART_NONE)
    return bool(outside)
