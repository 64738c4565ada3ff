"""From what was read to a manifest: what each file is, which ones to index, and the outline."""

from dataclasses import replace
from hashlib import sha256
from pathlib import PurePosixPath

from rag_lib.documents import Metadata, OutlineEntry
from rag_lib.ingest.corrections import FILE_NAME, Corrections
from rag_lib.ingest.duplicates import Candidate, originals
from rag_lib.ingest.metadata import describe
from rag_lib.manifest import Entry, Manifest, Reading, Source
from rag_lib.outline import topic_of
from rag_lib.readers import READERS, ocr_advice, suffix
from rag_lib.text import word_count


def plan(sources: dict[str, Source], corrections: Corrections, fingerprint: str) -> Manifest:
    corrections = corrections.anchored(sources)
    readings = {
        path: s.reading for path, s in sorted(sources.items()) if s.reading and not corrections.skips(path)
    }
    metadata = {
        path: corrections.apply(path, source.reading.guess if source.reading else describe(path))
        for path, source in sorted(sources.items())
    }
    repeated = originals(
        [Candidate(path, metadata[path], each.signature, each.by_ocr) for path, each in readings.items()]
    )
    indexed = {path: reading for path, reading in readings.items() if path not in repeated}
    outline = _outline(indexed, metadata, corrections)
    same_name = {_stem(path): path for path in indexed}

    def entry(source: Source) -> Entry:
        path, about = source.path, _titled(metadata[source.path], outline)
        if path in indexed:
            edition = sha256(f"{source.key} {about.title} {fingerprint}".encode()).hexdigest()[:16]
            reason = _textless(indexed[path].textless_pages)
            return Entry(path, "indexed", about, reason, source.key, edition, pages=indexed[path].pages)
        if path in repeated:
            return Entry(path, "duplicate", about, f"the same as {repeated[path]}", original=repeated[path])
        if corrections.skips(path) or not source.trouble:
            return Entry(path, "skipped", about, "left out by a correction")
        status, reason = source.trouble
        if path.lower() == FILE_NAME and (idle := corrections.unmatched(sources)):
            reason += f"; no file matches {', '.join(map(repr, idle))}"
        if status == "failed" and suffix(path) in READERS and _stem(path) in same_name:
            reason += f"; {same_name[_stem(path)]} is used instead"
        return Entry(path, status, about, reason, source.key)

    return Manifest(corrections.title or "", [entry(sources[path]) for path in sorted(sources)], outline)


def _stem(path: str) -> PurePosixPath:
    return PurePosixPath(path).with_suffix("")


def _textless(pages: list[int]) -> str:
    listed = ", ".join(map(str, pages[:10])) + (f" and {len(pages) - 10} more" if len(pages) > 10 else "")
    return f"no text on page{'s' * (len(pages) > 1)} {listed}{ocr_advice()}" if pages else ""


def _outline(
    indexed: dict[str, Reading], metadata: dict[str, Metadata], corrections: Corrections
) -> list[OutlineEntry]:
    entries = [
        OutlineEntry(topic, tuple(n), "syllabus", FILE_NAME) for topic, n in corrections.outline.items()
    ]
    for path, reading in indexed.items():
        if metadata[path].category in ("syllabus", "other"):
            entries += reading.listed
    for path, reading in indexed.items():
        about = metadata[path]
        if about.category == "lecture" and not about.is_solution:
            if word_count(title := topic_of(about.title)):
                entries.append(OutlineEntry(title, about.numbers, "title", path))
            entries += [
                OutlineEntry(topic, about.numbers, "heading", path, page) for topic, page in reading.headings
            ]
    first_of_each = {
        (entry.topic.lower(), entry.lectures, entry.source == "syllabus"): entry
        for entry in reversed(entries)
    }
    return [
        entry
        for entry in entries
        if first_of_each[entry.topic.lower(), entry.lectures, entry.source == "syllabus"] is entry
    ]


def _titled(about: Metadata, outline: list[OutlineEntry]) -> Metadata:
    """A file with no title, such as a transcript named by a video's id, takes its lecture's."""
    if about.title or not about.numbers:
        return about
    label = f"{about.category.capitalize()} {', '.join(map(str, about.numbers))}"
    topics = [
        entry.topic for entry in outline if entry.lectures == about.numbers and about.category == "lecture"
    ]
    return replace(about, title=": ".join([label, *topics[:1]]))
