"""What the marker says of a student's working. It quotes only the student, so it gives nothing away."""

from agents_lib.practice.marking.working import Checked, Step
from core_lib.markup import escape

QUOTED_CHARACTERS = 160
NO_STEPS = "Write each step as an equation, such as `2x = 10`, and I will check the algebra."


def account_of(checked: Checked) -> list[str]:
    """In paragraphs."""
    right, wrong, unchecked = (checked.marked(each) for each in ("correct", "incorrect", "unsure"))
    if wrong:
        headline = f"**The first step that does not follow** is {_quoted(wrong[0])}. {_why(wrong[0])}"
    elif not right:
        headline = (
            "**I cannot tell whether that is right.** I check algebra, and found no step that I can check."
        )
    elif unchecked:
        headline = "**I am unsure.** The steps that I could check follow, but I could not check them all."
    else:
        headline = (
            "**The algebra holds.** I have not checked that it is the right calculation for the problem."
        )
    return [
        headline,
        _listed("Follows", [_quoted(each) for each in right]),
        _listed("Not checked", [f"{_quoted(each)} {_why(each)}" for each in unchecked]),
        _listed("Taken as given", [_quoted(each) for each in checked.marked(None)]),
        "" if right or wrong else NO_STEPS,
    ]


def _listed(heading: str, lines: list[str]) -> str:
    return "\n".join([f"{heading}:\n", *(f"- {line}" for line in lines)]) if lines else ""


def _quoted(step: Step) -> str:
    is_long = len(step.text) > QUOTED_CHARACTERS
    return f"“{escape(step.text[:QUOTED_CHARACTERS])}{'…' * is_long}”"


def _why(step: Step) -> str:
    return step.mark.why if step.mark else ""
