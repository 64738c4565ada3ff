"""From what was read to a manifest: what each file is, which ones to index, and the outline."""

from dataclasses import replace
from functools import partial
from hashlib import sha256
from pathlib import PurePosixPath

from rag_lib.documents import Metadata, OutlineEntry
from rag_lib.ingest.appraisal import Standing, doubt_of
from rag_lib.ingest.corrections import FILE_NAME, Corrections
from rag_lib.ingest.intake import is_bank
from rag_lib.outline import topic_of
from rag_lib.readers import READERS, ocr_advice, suffix
from rag_lib.storing.history import Stay
from rag_lib.storing.manifest import LEFT_OUT, Entry, Manifest, Reading, Source
from rag_lib.text.words import word_count


def plan(
    sources: dict[str, Source], standings: list[Standing], corrections: Corrections, fingerprint: str
) -> Manifest:
    metadata = {path: about for standing in standings for path, about in standing.metadata.items()}
    shown = sorted(each.shown.path for each in standings if each.shown.path not in each.left_out)
    indexed = {path: reading for path in shown if (reading := sources[path].reading)}
    outline = _outline(indexed, metadata, corrections)
    same_name = {_stem(path): path for path in indexed}

    def entry(file: Stay, standing: Standing) -> Entry:
        path, source, about = file.path, sources[file.path], _titled(metadata[file.path], outline)
        lockable = suffix(path) in READERS or is_bank(path) or source.holds_questions
        listed = partial(Entry, path, document=file.document, lockable=lockable, order=source.listing.order)
        if path in standing.left_out:
            return listed("skipped", about, LEFT_OUT)
        if path in indexed:
            twins = _twins(standing)
            edition = sha256(f"{source.key} {twins} {about.title} {fingerprint}".encode()).hexdigest()[:16]
            reason = _unread(indexed[path])
            return listed(
                "indexed", about, reason, source.key, edition, pages=indexed[path].pages, twins=twins
            )
        if not source.trouble:
            reason = _relation(file, standing.shown, doubt_of(source))
            return listed("duplicate", about, reason, source.key, original=standing.shown.path)
        status, reason = source.trouble
        if path.lower() == FILE_NAME and (idle := corrections.unmatched(sources)):
            reason += f"; no file matches {', '.join(map(repr, idle))}"
        if status == "failed" and suffix(path) in READERS and _stem(path) in same_name:
            reason += f"; {same_name[_stem(path)]} is used instead"
        return listed(status, about, reason, source.key, holds_questions=source.holds_questions)

    def place(entry: Entry) -> tuple[bool, str, int, str]:
        """What an export lists comes first, in its order."""
        package = "" if entry.order is None else sources[entry.path].package
        return entry.order is None, package, entry.order or 0, entry.path

    entries = [entry(file, standing) for standing in standings for file in standing.lineage.files]
    return Manifest(corrections.title or "", sorted(entries, key=place), outline, corrections.model_marks)


def _twins(standing: Standing) -> tuple[str, ...]:
    """Only a PDF gains from its other formats, which have its formulas as they were written."""
    others = (
        file.key
        for file in standing.lineage.files
        if suffix(file.path) != ".pdf" and file.path not in standing.left_out
    )
    return tuple(sorted(set(others))) if suffix(standing.shown.path) == ".pdf" else ()


def _relation(file: Stay, shown: Stay, doubt: str) -> str:
    if file.revision > shown.revision:
        return f"newer than {shown.path}, which stands for it because {doubt}"
    return f"older than {shown.path}" if file.revision < shown.revision else f"the same as {shown.path}"


def _stem(path: str) -> PurePosixPath:
    return PurePosixPath(path).with_suffix("")


def _unread(reading: Reading) -> str:
    lost = f"about {reading.lost_share:.0%} of its words could not be read: save it as PDF, or afresh"
    return "; ".join(filter(None, [_textless(reading.textless_pages), lost * bool(reading.lost_share)]))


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
        if metadata[path].category in ("syllabus", "other") or metadata[path].parts:
            entries += reading.listed
    for path, reading in indexed.items():
        about = metadata[path]
        if about.category == "lecture" and not about.is_solution and not about.parts:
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
