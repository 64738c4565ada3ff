"""A name for someone's splitter or embedding model, which goes into the index's fingerprint."""

import inspect
import json
from contextlib import suppress
from hashlib import sha256
from pathlib import PurePath


def name_of(part: object) -> str:
    """It is the same in every process, and changes with the part's settings and with its class's code."""
    methods = [each for each in vars(type(part)).values() if inspect.isfunction(each)]
    used = [(names.nonlocals, names.globals) for names in map(inspect.getclosurevars, methods)]
    made_of = json.dumps([vars(part), methods, used], default=_described, skipkeys=True)
    return f"{type(part).__name__} {sha256(made_of.encode()).hexdigest()[:12]}"


def _described(value: object) -> object:
    if isinstance(value, set | frozenset):
        return sorted(map(str, value))
    if isinstance(value, PurePath):
        return str(value)
    if inspect.isfunction(value):
        with suppress(OSError):
            return inspect.getsource(value)
    return type(value).__name__  # A client or a loaded model, whose address and state differ from run to run.
