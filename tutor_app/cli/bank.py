from pathlib import Path
from typing import Annotated

import typer

from core_lib.errors import UserError

app = typer.Typer()


@app.command()
def check_bank(
    file: Annotated[Path, typer.Argument(help="A bank.toml.")],
    show: Annotated[
        bool, typer.Option("--show", help="Print one variant of each problem, with its key.")
    ] = False,
) -> None:
    """Try every variant of every problem in a bank, and name what is wrong."""
    from agents_lib.practice.problems.bank import every_fault, read_bank

    try:
        bank = read_bank(file.read_bytes())
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}. Give the path of a bank.toml.") from error
    faults = list(every_fault(bank))
    if faults:
        print("\n".join(faults))
        raise UserError(
            f"{file} has {len(faults)} fault{'s' * (len(faults) > 1)}. Mend each and check it again."
        )
    for template in bank.templates if show else []:
        written = template.filled(next(template.variants()))
        print(f"{template.id}: {' '.join(written.question.split())}\n  key: {written.key}")
    variants = sum(1 for template in bank.templates for _ in template.variants())
    print(f"{len(bank.templates)} problems and {variants} variants, with no fault.")
