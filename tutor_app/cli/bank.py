from pathlib import Path
from typing import Annotated

import typer

from core_lib.errors import UserError

app = typer.Typer()


@app.command()
def check_bank(
    file: Annotated[
        Path,
        typer.Argument(help="A bank.toml; a QTI, Moodle XML or GIFT file; or an export that holds them."),
    ],
    show: Annotated[
        bool, typer.Option("--show", help="Print one variant of each problem, with its key.")
    ] = False,
) -> None:
    """Try every variant of every problem in a bank, and name what is wrong or cannot be set."""
    from agents_lib.practice.problems.bank import every_fault
    from agents_lib.practice.problems.imported import read_any_bank

    banks = {path: read_any_bank(path, data) for path, data in _files(file)}
    labels = {path: f"{path}: " * (path != file.name) for path in banks}
    if faults := [labels[path] + fault for path, bank in banks.items() for fault in every_fault(bank)]:
        print("\n".join(faults))
        raise UserError(
            f"{file} has {len(faults)} fault{'s' * (len(faults) > 1)}. Mend each and check it again."
        )
    templates = {each.id: each for bank in banks.values() for each in bank.templates}.values()
    for template in templates if show else []:
        written = template.filled(next(template.variants()))
        options = "".join(f"\n  {chr(ord('A') + n)}) {each}" for n, each in enumerate(written.options))
        keys = " | ".join([written.key, *written.also])
        print(f"{template.id}: {' '.join(written.question.split())}{options}\n  key: {keys}")
    left_out = [labels[path] + line for path, bank in banks.items() for line in bank.left_out]
    variants = sum(1 for template in templates for _ in template.variants())
    print(*left_out, f"{len(templates)} problems and {variants} variants, with no fault.", sep="\n")
    if left_out:
        print(f"Left out, for the reasons above: {len(left_out)}.")


def _files(file: Path) -> list[tuple[str, bytes]]:
    """The file itself or, if it is an archive, the files of questions in it."""
    from rag_lib.exports.archives import is_archive, opened
    from rag_lib.question_formats import SUFFIXES, question_format

    try:
        if is_archive(file.name):
            with file.open("rb") as stream, opened(stream) as members:
                files = [(each.path, each.read()) for each in members if each.path.lower().endswith(SUFFIXES)]
        else:
            files = [(file.name, file.read_bytes())]
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}. Give the path of a bank.") from error
    except UserError as error:
        raise UserError(f"Cannot read {file}: {error}.") from error
    banks = [each for each in files if question_format(*each) or ".toml" in each[0].lower()]
    if not banks:
        raise UserError(
            f"{file} has no questions as TOML, QTI, Moodle XML or GIFT. Export it as one of those."
        )
    return banks
