"""A control names the version of what it showed, so that it never acts on something else."""

from hashlib import sha256

from core_lib.errors import UserError


class StaleError(UserError):
    """What the caller was shown has changed since, so nothing was done."""


def version_of(*shown: str | float | None) -> str:
    return sha256(repr(shown).encode()).hexdigest()[:16]


def require_version(shown: str | None, current: str, otherwise: str) -> None:
    """A caller who names no version, as a command does, means the thing as it is now."""
    if shown not in (None, current):
        raise StaleError(otherwise)
