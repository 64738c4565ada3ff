from collections.abc import Iterator
from dataclasses import dataclass

from core_lib.errors import UserError
from tutor_app.doctor import services, setup, storage
from tutor_app.doctor.findings import Check, Finding, Status
from tutor_app.doctor.model import examine_model
from tutor_app.home import Home
from tutor_app.outages import explain_outage

CHECKS = (
    Check("program", setup.program),
    Check("settings", setup.settings),
    Check("home", storage.folder),
    Check("database", storage.database, needs=("home",)),
    Check("index", storage.vectors, needs=("home",)),
    Check("embedder", services.embedder),
    Check("courses", storage.courses, needs=("database", "index", "embedder")),
    Check("model", examine_model),
    Check("campus", services.campus, needs=("database",)),
    Check("calendar", services.calendar, needs=("campus",)),
    Check("mail", services.mail, needs=("campus",)),
)


@dataclass(frozen=True)
class Result:
    check: str
    status: Status
    detail: str


def examine(home: Home) -> Iterator[Result]:
    unsound: set[str] = set()
    for check in CHECKS:
        if unsound & set(check.needs):
            unsound.add(check.name)
            continue
        for status, detail in _findings(check, home):
            if status == "failed":
                unsound.add(check.name)
            yield Result(check.name, status, " ".join(detail.split()))


def _findings(check: Check, home: Home) -> Iterator[Finding]:
    try:
        yield from check.run(home)
    except UserError as error:
        yield "failed", str(error)
    except Exception as error:  # Whatever is wrong with one part, the others are still worth checking.
        yield "failed", explain_outage(error) or f"{type(error).__name__}: {error}"
