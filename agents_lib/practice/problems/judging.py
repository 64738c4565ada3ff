"""One answer against one problem's scheme. The marker and the examiner both judge by this."""

from agents_lib.practice.marking import Mark, mark
from agents_lib.practice.marking.verdict import unsure
from agents_lib.practice.problems.problem import Problem, Scheme
from agents_lib.practice.problems.turn import Turn
from agents_lib.practice.progress import Attempt
from agents_lib.understanding.intents import Given


def labelled(given: Given, problem: Problem | None, scheme: Scheme) -> tuple[str, str]:
    """The part and the answer. In "b) stable", b may be an option, or a part that is not marked alone."""
    if not given.part or given.part in scheme.labels:
        return given.part, given.text
    return "", given.text if problem and not (
        problem.options or problem.parts
    ) else f"({given.part}) {given.text}"


def by_line(given: Given, scheme: Scheme) -> list[Given]:
    """An answer with no labels and a line for each part is one for each."""
    lines = [line.strip() for line in given.text.splitlines() if line.strip()]
    if given.part or len(lines) < 2 or len(lines) != len(scheme.labels):
        return [given]
    return [
        given.model_copy(update={"part": part, "text": line})
        for part, line in zip(scheme.labels, lines, strict=True)
    ]


def judge(problem: Problem, scheme: Scheme, part: str, answer: str) -> Mark:
    question = f"{problem.stem} {problem.parts[part]}" if part in problem.parts else problem.wording
    marks = [mark(key, answer, problem.options, question) for key in scheme.keys.get(part, [])]
    if not marks:
        return unsure("This problem has no short key that I can mark by.")
    verdict = min(marks, key=lambda each: ("correct", "incorrect", "unsure").index(each.verdict))
    if problem.origin == "generated" and not verdict.is_correct:
        return unsure("It is not the model's answer, but that may itself be wrong.")
    return verdict


def attempt(
    turn: Turn, occasion: str, problem: Problem, score: float, hints: int = 0, self_marked: bool = False
) -> Attempt:
    """`occasion` comes from the thread's saved state, so a turn that is cut off and retried counts once."""
    return Attempt(
        id=occasion,
        problem=problem.id,
        topic=problem.topic,
        lecture=problem.lecture,
        score=score,
        hints=hints,
        self_marked=self_marked,
        at=turn.progress.clock(),
    )
