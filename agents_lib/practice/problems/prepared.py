"""Work that depends only on the course. It is stored, so that no later process or turn repeats it."""

import zlib
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from rag_lib.course import Course

T = TypeVar("T")


def prepared(course: Course, shape: TypeAdapter[T], make: Callable[[], T], *code: str, given: str = "") -> T:
    """Made again for a new version of the course, of the modules or packages in `code`, or of `given`."""
    name = sha256(f"{[_digest(module) for module in code]}{given}".encode()).hexdigest()
    stored = course.derived(name, lambda: zlib.compress(shape.dump_json(make(), exclude_defaults=True)))
    return shape.validate_json(zlib.decompress(stored))


@cache
def _digest(module: str) -> str:
    found = find_spec(module)
    assert found and found.origin
    file = Path(found.origin)
    files = sorted(file.parent.rglob("*.py")) if found.submodule_search_locations else [file]
    return sha256(b"".join(each.read_bytes() for each in files)).hexdigest()
