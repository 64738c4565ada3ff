"""Remedies that name an option of the command line, and the same for someone who has a form instead."""

DATE_ORDER = "Give --day-first or --month-first."
ENCODING = "Or name its encoding with --encoding."
EXTRA_CREDIT = "If it is extra credit, give --extra-credit."
KIND = "Give --kind: teachers, disciplines, students, enrolments, timetable or grades."
PUBLISH = "Name those that students may see with --publish."

_IN_A_FORM = {
    DATE_ORDER: "Choose the order of dates in the options.",
    ENCODING: "Or choose its encoding in the options.",
    EXTRA_CREDIT: "If it is extra credit, allow that in the options.",
    KIND: "Choose that in the options.",
    PUBLISH: "Tick those that students may see.",
}


def for_a_form(message: str) -> str:
    for flag, control in _IN_A_FORM.items():
        message = message.replace(flag, control)
    return message
