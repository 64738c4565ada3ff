"""Both commands need `TUTOR_MODEL`, and ask it nothing twice. What they write quotes its source: keep it private."""

from pathlib import Path
from typing import Annotated

import typer
from tqdm import tqdm

from agents_lib.model import Model
from eval.coaching.attempts import read_attempts, tried
from eval.coaching.prose import judged, sample, summary
from eval.reply_cache import cached_model
from tutor_app.home import Home
from tutor_app.settings import Settings

app = typer.Typer(help=__doc__, add_completion=False, pretty_exceptions_enable=False)


def _model() -> Model:
    if not (model := cached_model(Settings())):
        raise typer.BadParameter("This needs a chat model. Set TUTOR_MODEL.")
    return model


@app.command()
def prose(
    answers: Annotated[
        Path, typer.Argument(help="JSON Lines: question, keys, answers (text, label).", exists=True)
    ],
    count: int = 60,
    start: Annotated[int, typer.Option(help="From 90 on, questions are for tuning a prompt.")] = 0,
    out: Annotated[Path | None, typer.Option(help="A CSV of every verdict.")] = None,
) -> None:
    """Set the model's verdicts on a seeded sample of prose answers beside the marker's."""
    verdicts = judged(sample(answers, count, start), _model())
    print(summary(verdicts).to_string())
    if out:
        verdicts.to_csv(out, index=False)


@app.command()
def attempts(
    file: Annotated[Path, typer.Argument(help="Such as data/coaching/attempts.jsonl.", exists=True)],
    out: Annotated[
        Path, typer.Argument(help="JSON Lines: each conversation, to be read beside its `result`.")
    ],
    reads: Annotated[bool, typer.Option(help="The model also reads unclear messages.")] = True,
) -> None:
    """Run the conversations on the courses of TUTOR_HOME, which should be a copy."""
    planned, outcomes = read_attempts(file), []
    for outcome in tqdm(tried(Home(Settings()), _model(), planned, reads=reads), total=len(planned)):
        outcomes.append(outcome)
        out.write_text("".join(each.model_dump_json() + "\n" for each in outcomes), "utf-8")
    print(f"{len(outcomes)} conversations, {sum(len(each.model_wrote) for each in outcomes)} model calls")
    print(
        f"A guiding question was shown in {sum('Ask yourself' in ''.join(each.replies) for each in outcomes)}"
    )
    print(f"The model failed in {sum(each.model_failed for each in outcomes)}")
    print(f"Locked text was in a prompt in {sum(each.locked_text_in_prompts for each in outcomes)}")


if __name__ == "__main__":
    app()
