"""`tutor doctor`."""

from dataclasses import asdict

import typer

from tutor_app.cli.common import JsonOption, open_home, print_json

app = typer.Typer()


@app.command()
def doctor(as_json: JsonOption = False) -> None:
    """Check the set-up, and say how to mend what is wrong. Exits 1 if a check fails."""
    from tutor_app.doctor.examination import examine

    failed = False
    for result in examine(open_home()):
        failed |= result.status == "failed"
        if as_json:
            print_json(asdict(result))
        else:
            print(f"{result.status:<8} {result.check:<9} {result.detail}", flush=True)
    raise typer.Exit(int(failed))
