"""Archives, and courses as learning platforms export them, turned into the files that a course has."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from posixpath import dirname, join

from core_lib.errors import UserError
from rag_lib.exports import canvas, cartridge, moodle
from rag_lib.exports.members import Export, Member

_FORMATS: dict[str, Callable[[Export], Iterable[Member]]] = {
    cartridge.MANIFEST: cartridge.material,
    moodle.MANIFEST: moodle.material,
}


def material(members: list[Member]) -> list[Member]:
    """The members, with the files of each export among them replaced by the material that it holds."""
    found: list[Member] = []
    manifests = [member for member in members if member.name in _FORMATS]
    for manifest in sorted(manifests, key=lambda member: member.path.count("/")):
        if manifest not in members:
            continue  # It is a file of an export further out.
        root = join(dirname(manifest.path), "")
        inside = [member for member in members if member.path.startswith(root)]
        members = [member for member in members if not member.path.startswith(root)]
        export = Export([replace(member, path=member.path.removeprefix(root)) for member in inside])
        try:
            found += [member.under(root) for member in _FORMATS[manifest.name](export)]
        except UserError as error:  # What is hidden cannot be known, so nothing of it is taken.
            found.append(replace(manifest, trouble=("failed", f"none of this export was taken: {error}")))
    return [canvas.with_own_state(member) for member in members + found]
