"""The classifier's labels. Those of a family lead to much the same reply, so doubt among them is no doubt."""

from typing import NamedTuple


class Family(NamedTuple):
    offered_as: str
    labels: str


FAMILIES = {
    "subject": Family(
        "Explain it", "define explain followup example locate overview formulas compare simpler more"
    ),
    "practise": Family("Set me a problem", "practise harder easier"),
    "cards": Family("Go through flashcards", "cards cards_due cards_export"),
    "sheet": Family("Take up that problem", "sheet sheet_help own_problem"),
    "hint": Family("Give me a hint", "hint"),
    "solution": Family("Show the solution", "solution"),
    "answer": Family("That is my answer", "answer check"),
    "verdict": Family("That is my own mark", "self_right self_partly self_wrong"),
    "move": Family("Go to that question", "next next_part back goto repeat"),
    "stop": Family("Stop, and abandon it", "stop"),
    "finish": Family("Hand the exam in", "finish"),
    "exam": Family("Start a mock exam", "exam_start"),
    "result": Family("Go over my mock exam", "exam_result exam_review"),
    "plan": Family("Plan my study", "plan plan_edit plan_show progress exam_date"),
    "info": Family(
        "Look in the syllabus", "info info_more due_next outline exam_scope how_regrade how_extension"
    ),
    "records": Family(
        "Look in my records", "grades timetable teachers disciplines profile files students others"
    ),
    "booking": Family("Sessions with a tutor", "book browse later choose move cancel bookings zone"),
    "staff": Family("Write to the staff", "regrade extension dispute person"),
    "status": Family("See what staff answered", "note_status"),
    "distress": Family("I need support", "distress"),
    "remark": Family("Nothing for now", "yes no aside thanks greeting farewell help recall"),
    "preference": Family("Answer that way from now on", "brief full quoted written nameless"),
    "errand": Family("It is not about the course", "off_topic"),
    "several": Family("", "several"),
}
FAMILY_OF = {label: name for name, family in FAMILIES.items() for label in family.labels.split()}
# These mean nothing outside their states.
ONLY_IN = {
    **dict.fromkeys(("choose", "later"), frozenset({"slots", "confirm", "booked"})),
    **dict.fromkeys(FAMILIES["verdict"].labels.split(), frozenset({"compare"})),
}


class Guess(NamedTuple):
    """A family's likeliest label, with the probability of the whole family."""

    label: str
    confidence: float

    @property
    def family(self) -> str:
        return FAMILY_OF[self.label]


def by_family(chances: dict[str, float]) -> list[Guess]:
    """Likeliest first."""
    guesses = []
    for family in FAMILIES.values():
        own = {label: chances.get(label, 0.0) for label in family.labels.split()}
        guesses.append(Guess(max(own, key=own.__getitem__), sum(own.values())))
    return sorted(guesses, key=lambda guess: -guess.confidence)
