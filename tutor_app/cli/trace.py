from typing import Annotated

import typer

from tutor_app.cli.common import JsonOption, open_home, print_json

app = typer.Typer()


@app.command()
def trace(
    trace_id: Annotated[str, typer.Argument(help="The trace_id of a reply.")], as_json: JsonOption = False
) -> None:
    """Show a turn's handoffs, steps, tool calls and model calls, with their time and tokens."""
    from core_lib.identity import OPERATOR

    spans = open_home().tutor.trace(trace_id.strip(), OPERATOR).spans
    if as_json:
        for span in spans:
            print_json(span.model_dump())
        return
    print(f"{'at ms':>7} {'ms':>7}  {'kind':<8}{'tokens':>10}  name")
    for span in spans:
        tokens = f"{'~' * span.estimated}{span.prompt_tokens}+{span.completion_tokens}" * (
            span.kind == "model"
        )
        remarks = " ".join(f"{span.detail} {f'FAILED: {span.error}' if span.error else ''}".split())
        print(
            f"{span.start * 1e3:7.0f} {span.seconds * 1e3:7.1f}  "
            f"{span.kind:<8}{tokens:>10}  {span.name}  {remarks}"
        )
