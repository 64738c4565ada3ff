"""Where in a course an upload belongs, when it is a new version of something that is there."""

from pathlib import PurePosixPath

from core_lib.errors import UserError
from rag_lib.ingest import duplicates as alike
from rag_lib.ingest.intake import is_bank
from rag_lib.readers import suffix
from rag_lib.storing.history import Stay
from rag_lib.storing.manifest import Entry
from rag_lib.text.words import tokens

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
        _refuse_to_guess(upload, files)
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
    """0 if it is no version of that file, and 1 if it has the same name and text."""
    same_name = alike.stem(upload.path) == alike.stem(file.path)
    if not (upload.text and file.text):
        is_mended = bool(upload.text and file.key)  # The course has it, and could not read it.
        return alike.TRACE * (_is_namesake(upload, file) and (is_mended or is_bank(upload.path)))
    if upload.text == file.text:
        return float(same_name)
    overlap = min(alike.overlap(upload, file), 0.99)
    if alike.are_labelled_apart(upload, file):
        # Only its folder may have said that it holds solutions.
        is_misfiled = file.about.is_solution and not upload.about.is_solution
        is_edit = same_name and overlap >= alike.HALF and not alike.is_sheet_of(upload, file)
        return overlap * (is_misfiled and is_edit)
    if _is_rewritten(upload, file):
        return max(overlap, alike.TRACE)
    return overlap * (overlap >= (alike.TRACE if same_name else alike.HALF))


def _is_namesake(upload: Stay, file: Stay) -> bool:
    return (alike.stem(upload.path), suffix(upload.path)) == (alike.stem(file.path), suffix(file.path))


def _is_rewritten(upload: Stay, file: Stay) -> bool:
    """The same syllabus, or the same format under the same title, however little of its text is left."""
    one, other = upload.about, file.about
    is_titled = tokens(one.title) not in ([], tokens(alike.stem(upload.path)))
    is_titled_alike = is_titled and one.title == other.title and _is_namesake(upload, file)
    return is_titled_alike or one.category == other.category == "syllabus"


def _refuse_to_guess(upload: Stay, files: list[Stay]) -> None:
    """A second "Lecture 3.pdf" with other text may be the first rewritten, or its slides."""
    for file in files:
        is_numbered_alike = upload.about.numbers and upload.about.numbers == file.about.numbers
        if is_numbered_alike and _is_namesake(upload, file) and not alike.are_labelled_apart(upload, file):
            raise UserError(
                f"{upload.path} was not added: {file.path} has that name, and other text. "
                "Say that it replaces that file, or give it another name or a folder."
            )
