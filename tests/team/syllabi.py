"""Questions on two syllabi, each with words that the answer must quote, or None if the syllabus is silent."""

SAMPLE = {
    "when is the midterm": "March 9",
    "when's the final?": "May 6",
    "where is the final exam": "Main Hall",
    "when is hw3 due": "March 5",
    "deadline for the second homework?": "February 19",
    "how much is the final worth": "40%",
    "how is the grade calculated": "30%",
    "whats the late policy": "lose 10%",
    "what happens if I hand in homework 2 a day late": "lose 10%",
    "can i bring a calculator to the test": "non-programmable",
    "is the exam open book": "closed book",
    "can I take a cheat sheet in": "sheet of notes",
    "what book do we need": "do not need to buy",
    "who teaches this course": "Okafor",
    "what's the TA's email": "d.reyes@",
    "when are office hours": "Wednesdays",
    "is attendance mandatory": "not recorded",
    "are lectures recorded": "recording of each",
    "can we use chatgpt": "AI tools",
    "can I work with a friend on the assignments": "discuss assignments",
    "is there a curve": "not curved",
    "do you drop the lowest homework": "none is dropped",
    "what do i need for an A": "90%",
    "what happens if i miss the final": "make-up exam",
    "what are the prereqs": "calculus",
    "how many credits is this": "4 credits",
    "where are the lectures": "Room 120",
    "how do I submit my assignment": "one PDF",
    "does the midterm cover lecture 6": "Lectures 1 to 7",
    "when do we cover the Laplace transform": "April 6",
    "when is homework 9 due": None,
    "is there a lab fee": None,
    "is there a group project": None,
    "when is the drop deadline": None,
    "when is the quiz": None,
    "where can I park": None,
    "can I audit this class": None,
    "what is the dress code for the exam": None,
    "do we need MATLAB": None,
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
