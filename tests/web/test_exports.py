"""An export that is uploaded, and what a student can then download of it."""

import pymupdf

from tests.rag.exports import cartridge, zipped
from tests.rag.files import GLACIERS, MARKER, pdf
from tests.web.test_staff import outcome


def test_a_student_gets_an_uploaded_exports_open_pdf_without_its_comments(served, staff):
    commented = pymupdf.open(stream=pdf(GLACIERS))
    commented[0].add_text_annot((100, 100), MARKER)
    export = zipped(cartridge() | {"web_resources/a b.pdf": commented.tobytes()})
    student = served.client("s1")
    staff.post("/api/files", files=[("files", ("earth.imscc", export))]).raise_for_status()
    assert outcome(staff)["state"] == "done"

    download = student.get("/api/pdf", params={"path": "web_resources/a b.pdf"})
    page = pymupdf.open(stream=download.content)[0]
    assert "glacier" in page.get_text() and not page.annot_xrefs()
    assert student.get("/api/excerpt", params={"path": "wiki_content/draft.html"}).status_code == 404
