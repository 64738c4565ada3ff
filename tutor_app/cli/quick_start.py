"""For a program that answers one message and exits, most of whose time goes on imports."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from typing import Any

# LangChain and LangGraph each need one small module of these, whose `__init__` imports hundreds.
PUT_OFF = ("langsmith.types", "langgraph_sdk")


@contextmanager
def quick_start() -> Iterator[None]:
    """Libraries define over a thousand Pydantic models, and a turn uses few."""
    from pydantic import BaseModel

    import_module("wordfreq")  # It inspects every module that was loaded before it, so it goes first.
    for package in PUT_OFF:
        _put_off(package)
    BaseModel.model_config["defer_build"] = True
    usual = gc.get_threshold()
    gc.set_threshold(5_000_000)
    try:
        yield
    finally:
        del BaseModel.model_config["defer_build"]
        gc.freeze()
        gc.set_threshold(*usual)


def _put_off(name: str) -> None:
    """Its modules can be imported, and its `__init__` is run when something of that is first asked for."""
    if name in sys.modules or not (spec := find_spec(name)):
        return
    package = sys.modules[name] = module_from_spec(spec)
    parent, _, child = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, package)

    def run_init(attribute: str) -> Any:
        assert spec.loader
        del package.__getattr__
        spec.loader.exec_module(package)
        return getattr(package, attribute)

    vars(package)["__getattr__"] = run_init
