from datetime import date
from typing import Annotated

import typer

from core_lib.errors import UserError
from tutor_app.cli.common import CourseOption, JsonOption, open_home, print_json

app = typer.Typer()


@app.command()
def progress(
    student: Annotated[str | None, typer.Option(help="Left out, it is the local guest's.")] = None,
    exam: Annotated[str | None, typer.Option(metavar="DATE", help="Set the exam's date, or 'none'.")] = None,
    course: CourseOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show mastery by topic and when each is due for review, the most pressing first."""
    from core_lib.identity import GUEST, Caller
    from tutor_app.team_wiring import admitted_course

    home, caller = open_home(), Caller(role="student", id=student) if student else GUEST
    own = home.progress.of(caller, admitted_course(home, caller, course))
    if exam:
        own.set_exam_date(None if exam.lower() == "none" else _day(exam))
    topics = own.topics()
    if as_json:
        for topic in topics:
            print_json(topic.model_dump(mode="json"))
        return
    if day := own.exam_date():
        print(f"Exam on {day:%A %d %B %Y}.")
    if not topics:
        print("No attempts yet. Ask the tutor for a problem.")
    width = max((len(topic.topic) for topic in topics), default=0)
    for topic in topics:
        review = "revise now" if topic.needs_revision else f"review on {topic.review_on:%Y-%m-%d}"
        print(
            f"{topic.topic:{width}}  {topic.mastery:4.0%}  {topic.right} of {topic.attempts} right, {review}"
        )


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError as error:
        raise UserError(f"{text!r} is not a date. Write it as 2027-05-06.") from error
