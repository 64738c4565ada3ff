"""Files read in worker processes, so that one which crashes or hangs its parser costs only itself."""

import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from os import cpu_count

from rag_lib import readers
from rag_lib.documents import GENERATED_MARK
from rag_lib.ingest.confinement import confined
from rag_lib.ingest.duplicates import signature
from rag_lib.ingest.text_limit import MAX_TEXT_MB, TOO_MUCH_TEXT
from rag_lib.outline import heading_topics, listed_topics, part_topics
from rag_lib.storing.manifest import Reading, Source
from rag_lib.storing.packing import pack_blocks

SECONDS_PER_FILE = 600
WORKERS = min(cpu_count() or 1, 4)

# A worker that has loaded the OCR engine is large, and is replaced. That is no news to an instructor.
warnings.filterwarnings("ignore", message="A worker was restarted", module="loky")

Read = tuple[Source, bytes]  # With its packed blocks.


def read_source(source: Source, data: bytes) -> Read:
    # Slow to import, and only a worker needs them.
    from rag_lib.ingest.metadata import describe
    from rag_lib.readers.losses import lost_share
    from rag_lib.withholding.doubts import doubt_about

    try:
        content = readers.read(source.path, data)
    except readers.UnreadableError as error:
        return _failed(source, str(error))
    if not content.blocks:
        scanned = f": it is a scan, or its fonts hide their letters{readers.ocr_advice()}" * bool(
            content.pages
        )
        return _failed(source, f"it has no text that can be read{scanned}")
    if sum(len(block.text) for block in content.blocks) > MAX_TEXT_MB * 2**20:
        return _failed(source, TOO_MUCH_TEXT)
    if any(block.text.startswith(GENERATED_MARK) for block in content.blocks[:5]):
        return replace(source, reading=None, trouble=("skipped", "it was made by `tutor generate`")), b""
    guess = describe(source.path, content, source.title)
    reading = Reading(
        guess=guess,
        signature=signature(content),
        listed=part_topics(content.blocks, guess.parts, source.path)
        or listed_topics(content.blocks, source.path),
        headings=heading_topics(content.blocks),
        pages=content.pages,
        textless_pages=content.textless_pages,
        lost_share=lost_share(source.path, data, content),
        by_ocr=any(block.words for block in content.blocks),
        doubt=doubt_about(source.path, source.title, data, content, guess),
    )
    return replace(source, reading=reading, trouble=None), pack_blocks(content.blocks)


def read_all(files: Iterable[tuple[Source, bytes]]) -> Iterator[Read]:
    """In order, with only a few files in memory at once."""
    waiting: deque[tuple[Source, bytes, Future[Read]]] = deque()
    for source, data in files:
        waiting.append((source, data, _submit(source, data)))
        if len(waiting) > 4 * WORKERS:
            yield _outcome(*waiting.popleft())
    while waiting:
        yield _outcome(*waiting.popleft())


def _submit(source: Source, data: bytes) -> Future[Read]:
    from loky import get_reusable_executor

    return get_reusable_executor(WORKERS, timeout=5, **confined()).submit(read_source, source, data)


def _outcome(source: Source, data: bytes, job: Future[Read]) -> Read:
    from loky import BrokenProcessPool, ProcessPoolExecutor

    try:
        return job.result(SECONDS_PER_FILE + readers.ocr_seconds(source.path, data))
    except (BrokenProcessPool, TimeoutError, MemoryError):
        pass
    # A dying worker takes its neighbours' jobs with it, so only a run alone shows which file is at fault.
    alone = ProcessPoolExecutor(1, **confined())
    try:
        job = alone.submit(read_source, source, data)
        return job.result(timeout=SECONDS_PER_FILE + readers.ocr_seconds(source.path, data))
    except (BrokenProcessPool, TimeoutError, MemoryError):
        return _failed(source, "reading it crashed the parser or took too long: save it afresh, or split it")
    finally:
        alone.shutdown(kill_workers=True)


def _failed(source: Source, reason: str) -> Read:
    return replace(source, reading=None, trouble=("failed", reason)), b""
