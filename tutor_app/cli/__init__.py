"""The `tutor` program. Each module here that has an `app` adds its commands."""

import atexit
import gc
import os
import sys
from importlib import import_module
from io import TextIOWrapper
from pkgutil import iter_modules

import typer

from core_lib.errors import UserError

app = typer.Typer(
    help="A tutor that answers from a course's own files, and shows the page.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for _module in iter_modules(__path__):
    if _commands := getattr(import_module(f"{__name__}.{_module.name}"), "app", None):
        app.add_typer(_commands)


def main() -> None:
    # The matrices are small, and after sharing one out NumPy's idle threads would spin on the other cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make a great many objects and no garbage, so collecting often would only slow the start.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)  # Nor is there any use in collecting them on the way out.
    if isinstance(sys.stdout, TextIOWrapper):  # On Windows a pipe's encoding has no π.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.exit(app(prog_name="tutor", standalone_mode=False))
    except UserError as error:
        sys.exit(" ".join(str(error).split()))
    except typer.TyperException as error:
        message = error.format_message()
        print(message if message.startswith("Usage:") else f"{message} See --help.", file=sys.stderr)
        sys.exit(error.exit_code)
    except typer.Abort:
        sys.exit("Stopped.")
    except Exception as error:
        from tutor_app.outages import explain_outage

        if outage := explain_outage(error):
            sys.exit(outage)
        raise
