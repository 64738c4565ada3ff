"""Where handouts are kept. Only a file that says it is generated is ever replaced or deleted."""

import re
import zipfile
from collections.abc import Sequence
from pathlib import Path
from zlib import crc32

from agents_lib.handouts.compose import Handout
from agents_lib.handouts.render import as_docx, as_pdf
from core_lib.errors import UserError
from rag_lib.documents import GENERATED_MARK
from rag_lib.pdf.access import open_pdf


def write_handout(handout: Handout, folder: Path, lectures: Sequence[int] = ()) -> list[Path]:
    stem = _stem(handout.course) + "".join(f"-{number}" for number in sorted(set(lectures)))
    files = {folder / f"{stem}.pdf": as_pdf(handout), folder / f"{stem}.docx": as_docx(handout)}
    for path in files:
        if path.exists() and not is_generated(path):
            raise UserError(
                f"{path} is not a generated handout, so it was left alone. Move it, or give --out."
            )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, content in files.items():
            draft = path.with_name(f".{path.name}")
            draft.write_bytes(content)
            draft.replace(path)
    except OSError as error:
        raise UserError(
            f"Cannot write to {folder}: {error.strerror}. Give another folder with --out."
        ) from error
    return list(files)


def clear_handouts(folder: Path, course: str | None = None) -> list[Path]:
    """Delete one course's handouts, or everyone's."""
    stem = re.escape(_stem(course)) if course else ".+-revision"
    named = (
        path for path in sorted(folder.glob("*")) if re.fullmatch(rf"{stem}(-\d+)*\.(pdf|docx)", path.name)
    )
    cleared = [path for path in named if is_generated(path)]
    for path in cleared:
        path.unlink()
    return cleared


def is_generated(path: Path) -> bool:
    """By its properties. A DOCX that someone has since saved from their editor is theirs."""
    try:
        if path.suffix == ".pdf":
            with open_pdf(path.read_bytes()) as pdf:
                return (pdf.metadata or {}).get("subject") == GENERATED_MARK
        with zipfile.ZipFile(path) as archive:
            return f"lastModifiedBy>{GENERATED_MARK}<".encode() in archive.read("docProps/core.xml")
    except (OSError, KeyError, RuntimeError, zipfile.BadZipFile):
        return False


def _stem(course: str) -> str:
    """A name that is safe as a file's, and different for different courses."""
    safe = re.sub(r"[^\w-]+", "-", course).strip("-")[:60]
    return f"{safe}-revision" if safe == course else f"{safe}-{crc32(course.encode()):08x}-revision"
