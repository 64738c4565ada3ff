"""Where in a course an upload belongs, when it is a new version of something that is there."""

from pathlib import PurePosixPath

from core_lib.errors import UserError
from rag_lib.history import Stay
from rag_lib.ingest import duplicates as alike
from rag_lib.ingest.intake import is_bank
from rag_lib.manifest import Entry
from rag_lib.readers import suffix

CLEAR_LEAD = 0.1  # In likeness, for one of two namesakes to be the one that is meant.


def predecessor(upload: Stay, files: list[Stay]) -> str | None:
    """The file that an upload with no folder is a new version of, by its name and its content."""
    name = alike.bare_name(upload.path)
    likeness = {
        file.path: (score, file.document)
        for file in files
        if alike.bare_name(file.path) == name and (score := _likeness(upload, file))
    }
    if not likeness:
        return None
    best = max(likeness, key=lambda path: likeness[path])
    score, document = likeness[best]
    rivals = [
        path for path, (near, other) in likeness.items() if other != document and near > score - CLEAR_LEAD
    ]
    if rivals and score < 1:
        raise UserError(
            f"{upload.path} was not added: it could be a new version of {best} or of {rivals[0]}. "
            "Say which one it replaces, or give it a folder."
        )
    return best


def path_in_place_of(replaced: Entry, name: str, entries: list[Entry]) -> str:
    """That of the document's file in the upload's format, or else one beside the file that it replaces."""
    for entry in (replaced, *entries):
        is_its_own = entry is replaced or (entry.document == replaced.document and entry.status != "skipped")
        if is_its_own and suffix(entry.path) == suffix(name):
            return entry.path
    path = str(PurePosixPath(replaced.path).with_suffix(suffix(name)))
    if any(entry.path == path and entry.document != replaced.document and entry.edition for entry in entries):
        raise UserError(
            f"{name} was not added: {path} is another document. Replace that one, or delete it first."
        )
    return path


def _likeness(upload: Stay, file: Stay) -> float:
    """0 if it is no version of that file."""
    same_name = alike.stem(upload.path) == alike.stem(file.path)
    same_format = suffix(upload.path) == suffix(file.path)
    if not (upload.text and file.text):
        is_mended = bool(upload.text and file.key)  # The course has it, and could not read it.
        return alike.TRACE * (same_name and same_format and (is_mended or is_bank(upload.path)))
    overlap = alike.overlap(upload, file)
    if upload.text == file.text:
        return float(same_name)
    if alike.are_labelled_apart(upload, file):
        # Only its folder may have said that it holds solutions.
        is_misfiled = file.about.is_solution and not upload.about.is_solution
        return overlap * (
            same_name and is_misfiled and not alike.is_sheet_of(upload, file) and overlap >= alike.HALF
        )
    one, other = upload.about, file.about
    is_named_alike = one.category == other.category == "syllabus" or (
        one.title == other.title and not one.numbers
    )
    if (
        same_name
        and is_named_alike
        and (one.category == "syllabus" or one.title.casefold() != alike.stem(file.path))
    ):
        return min(max(overlap, alike.TRACE), 0.99)
    return min(overlap, 0.99) * (overlap >= (alike.TRACE if same_name else alike.HALF))
