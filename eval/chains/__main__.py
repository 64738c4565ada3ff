"""`python -m eval.chains` compares the chain types on the sample course, with whole passages and room to answer."""

from typing import Annotated

import typer

from core_lib.errors import UserError
from eval.answers import holds
from eval.chains.methods import answer_all, choose_cases
from eval.homes import open_home
from eval.metrics import compare
from eval.questions import read_questions
from eval.replay import Recording


def main(
    count: Annotated[int, typer.Option(min=2, help="Questions. Each takes nine calls.")] = 30,
    max_tokens: Annotated[int, typer.Option(min=1, help="For each reply.")] = 300,
) -> None:
    """It needs TUTOR_MODEL. No reply is asked for twice, so notebook 13 can then be recorded at no cost."""
    recording = Recording("chain_types", "python -m eval.chains")
    questions = {each.id: each for each in read_questions("data/questions/sample.jsonl", "test") if each.keys}
    try:
        cases = choose_cases(recording, open_home().library, list(questions.values()), count)
        answers = answer_all(recording, cases, max_tokens)
    except UserError as error:
        raise typer.BadParameter(str(error)) from error
    answers["holds"] = [holds(questions[row["id"]], row["answer"]) for _, row in answers.iterrows()]
    costs = answers.groupby("system").mean(numeric_only=True).drop(columns="holds")
    print(compare(answers, "holds", "quoted").join(costs).round(2).to_string())


typer.run(main)
