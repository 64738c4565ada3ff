import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from tqdm import tqdm

from eval.faults.kills import KINDS, check_again, run_kills
from tutor_app.settings import Settings


def main(
    kills: Annotated[int, typer.Option(min=1)] = 300,
    seed: int = 0,
    database_url: Annotated[str | None, typer.Option(help="An empty PostgreSQL database.")] = None,
    chroma_url: Annotated[str | None, typer.Option(help="A Chroma server that nothing else uses.")] = None,
) -> None:
    """Kill the tutor at its work. Print a Markdown table, and exit 1 on any fault."""
    for name in [name for name in os.environ if name.upper().startswith("TUTOR_")]:
        del os.environ[name]  # Your own database, model and mail server must stay out of this.
    with TemporaryDirectory() as folder:
        settings = Settings(home=Path(folder, "home"), database_url=database_url, chroma_url=chroma_url)
        done = list(tqdm(run_kills(settings, kills, seed), total=kills, unit="kill", disable=None))
        check_again(settings, done)
    print("| Work | Kills | The cut-off step had stored something | Kills with a fault |\n|---|--:|--:|--:|")
    for kind in KINDS:
        own = [kill for kill in done if kill.kind == kind]
        late, faulty = sum(kill.had_effect for kill in own), sum(bool(kill.faults) for kill in own)
        print(f"| {kind} | {len(own)} | {late} | {faulty} |")
    for kill in done:
        for fault in kill.faults:
            print(f"\n{kill.workload.name}, killed in step {kill.confirmed} at {kill.point}. {fault}")
    raise typer.Exit(int(any(kill.faults for kill in done)))


if __name__ == "__main__":
    typer.run(main)
