"""The changes that `Indexer.revise` can make to a course."""

from dataclasses import replace
from pathlib import Path, PurePosixPath

from core_lib.errors import UserError
from rag_lib.catalogue import Version
from rag_lib.ingest.corrections import Correction
from rag_lib.ingest.indexer import Change, Sources
from rag_lib.ingest.intake import Intake, kept_for, refusal
from rag_lib.manifest import Source

MAX_PATH_CHARACTERS = 500


def nothing(intake: Intake, version: Version, sources: Sources) -> tuple[Version, Sources]:
    return version, sources


def scan(folder: Path, exclude: Path | None, *, may_move: bool) -> Change:
    def change(intake: Intake, version: Version, sources: Sources) -> tuple[Version, Sources]:
        if version.folder not in (None, str(folder)) and Path(version.folder or "").is_dir() and not may_move:
            raise UserError(
                f"The course {version.name!r} comes from {version.folder}. "
                "Give --course with a new name to keep both, or with this name to replace it."
            )
        found = intake.scan(folder, sources, exclude)
        if all(source.added for source in found.values()):
            raise UserError(f"{folder} holds no files, so nothing was changed. Check the path.")
        return replace(version, folder=str(folder)), found

    return change


def read_file(file: Path) -> bytes:
    try:
        if refused := refusal(file.name, file.stat().st_size):
            raise _not_added(refused)
        return file.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}. Check its permissions.") from error


def add(path: str, data: bytes, title: str) -> Change:
    parts = PurePosixPath(path.replace("\\", "/")).parts
    if not parts or {"/", ".."} & set(parts) or not path.isprintable() or len(path) > MAX_PATH_CHARACTERS:
        raise UserError(
            f"{path[:80]!r} is not a path within a course. Use one such as 'Lectures/Lecture 3.pdf'."
        )
    path = "/".join(parts)

    def change(intake: Intake, version: Version, sources: Sources) -> tuple[Version, Sources]:
        taken = intake.read(intake.take_upload(path, data, title, sources))
        if (source := taken.get(path)) and source.trouble and not (source.key and kept_for(path)):
            raise _not_added(source)
        return version, {p: each for p, each in sources.items() if each.package != path} | taken

    return change


def remove(paths: list[str]) -> Change:
    return lambda _, version, sources: (
        version,
        {p: source for p, source in sources.items() if p not in paths},
    )


def correct(correction: Correction) -> Change:
    stated = correction.model_dump(mode="json", exclude_none=True)
    return lambda _, version, sources: (replace(version, corrections=[*version.corrections, stated]), sources)


def _not_added(source: Source) -> UserError:
    return UserError(f"{source.path} was not added: {source.trouble and source.trouble[1]}.")
