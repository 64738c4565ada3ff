"""Questions on two syllabi, each with words that the answer must quote, or None if the syllabus is silent."""

from eval.questions import read_questions

SAMPLE = {
    each.question: each.keys[0][0] if each.keys else None
    for each in read_questions("data/questions/sample_syllabus.jsonl")
}

TERSE_SYLLABUS = """# HIST 140: The Atlantic World

Professor: Lena Brandt, brandt@example.edu

Office hours: Tue 2-4 pm, Hale Hall 12

## Assessment

| Component | Weight | Due |
|---|---|---|
| Essay 1 | 20% | 3 October |
| Essay 2 | 30% | 21 November |
| Participation | 10% | |
| Final examination | 40% | 15 December |

## Policies

- Essays handed in after the deadline drop one letter grade a day.
- You may be absent twice without penalty.
- Laptops stay closed during discussion.

## Required texts

- Okoro, *Tides of Empire*, third edition
"""
TERSE = {
    "when is essay 2 due": "21 November",
    "how much is essay 1 worth": "20%",
    "does participation count": "10%",
    "when is the final": "15 December",
    "what if my essay is late": "one letter grade",
    "how many classes can I miss": "absent twice",
    "can I use my laptop": "Laptops stay closed",
    "which textbook do I need": "Tides of Empire",
    "what's the prof's email": "brandt@",
    "office hours?": "Tue 2-4",
    "when is the midterm": None,
    "when is essay 3 due": None,
    "is there extra credit": None,
    "are calculators allowed": None,
}
