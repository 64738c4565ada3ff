"""The formulas that a PDF's own glyphs did not give, taken from its other formats and then from the model."""

import json
from contextlib import suppress
from pathlib import PurePosixPath

from core_lib.errors import NotFoundError
from rag_lib.documents import Block
from rag_lib.formulas import model
from rag_lib.formulas.recognition import is_unread, recognised
from rag_lib.formulas.twins import with_written
from rag_lib.progress import Progress
from rag_lib.storing.catalogue import Catalogue
from rag_lib.storing.manifest import Entry
from rag_lib.storing.packing import pack_blocks


def complete(catalogue: Catalogue, course: str, entry: Entry, progress: Progress) -> None:
    """Stores the blocks of the entry's edition, if they gain anything."""
    with_model = bool(entry.pages) and model.has_model()
    if not entry.twins and not with_model:
        return
    read = catalogue.blocks(course, entry.key)
    blocks = with_written(read, [catalogue.blocks(course, key) for key in entry.twins])
    if with_model and any(map(is_unread, blocks)):
        blocks = _by_model(catalogue, course, entry, blocks, progress)
    if blocks != read:
        catalogue.store(course, entry.edition, {"blocks": pack_blocks(blocks)})


def _by_model(
    catalogue: Catalogue, course: str, entry: Entry, blocks: list[Block], progress: Progress
) -> list[Block]:
    """Its readings are kept with the file's bytes, so they outlast a rename, a rebuild and an interrupted ingest."""
    readings: dict[str, str] = {}
    with suppress(NotFoundError):
        readings = json.loads(catalogue.blob(course, "formulas", entry.key))
    stage = f"Reading formulas in {PurePosixPath(entry.path).name}"
    pdf = catalogue.blob(course, "original", entry.key)
    try:
        return recognised(
            blocks, pdf, model.read_formula, readings, lambda done, total: progress(stage, done, total)
        )
    finally:
        catalogue.store(course, entry.key, {"formulas": json.dumps(readings).encode()})
