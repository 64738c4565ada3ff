"""An exam that is handed in: its marks, the student's own verdicts, and the result."""

from agents_lib.practice.exams.exam import Exam
from agents_lib.practice.exams.examination import Examination, Update, bracketed, reported, under_way
from agents_lib.practice.exams.going_over import invitation
from agents_lib.practice.exams.report import result_of
from agents_lib.practice.problems.advising import advise
from agents_lib.practice.problems.judging import attempt, judge
from agents_lib.practice.problems.presenting import show_solution
from agents_lib.practice.problems.turn import Practice, Turn
from agents_lib.state import Task
from agents_lib.understanding.intents import OwnVerdict, Step
from core_lib.markup import escape


def hand_in(practice: Practice, task: Task) -> Update:
    turn, exam = practice.turn(task), under_way(task)
    exam.handed_in, exam.past_the_end = turn.progress.clock(), True
    lines = [line for place in range(len(exam.questions)) for line in _mark_question(turn, exam, place)]
    turn.say("\n".join(lines))
    _record(turn, exam)
    if exam.to_compare:
        so_far = result_of(exam)
        turn.say(
            so_far.markdown() if so_far.out_of else "",
            "Now mark the rest yourself, or say **finish** to leave them.",
        )
    return _conclude(turn, exam)


def take_own_verdict(practice: Practice, task: Task) -> Update:
    turn, exam, intent = practice.turn(task), under_way(task), task.intent
    if isinstance(intent, OwnVerdict):
        place, part = exam.to_compare.pop(0)
        exam.questions[place].scores[part], exam.questions[place].self_marked = intent.score, True
        _record(turn, exam)
    elif isinstance(intent, Step) and intent.to in ("next", "finish", "stop"):
        exam.to_compare = exam.to_compare[1:] if intent.to == "next" else []
    else:
        turn.say("Say **skip** or **finish** to leave this one unmarked.")
        return reported(turn, exam, Examination())
    return _conclude(turn, exam)


def _mark_question(turn: Turn, exam: Exam, place: int) -> list[str]:
    """Fills in its scores, and gives a line for each part, with the solution where it was missed."""
    question = exam.questions[place]
    problem, scheme = turn.catalogue.problem(question.item), turn.catalogue.scheme(question.item)
    whole, lines = question.answers.get(""), []
    for part in scheme.labels:
        answer, solution = question.answers.get(part), scheme.solutions.get(part)
        verdict = judge(problem, scheme, part, answer).verdict if problem and answer else "unsure"
        # The solutions may have been released or locked since the answer was given, changing its parts.
        unanswered = not (answer or whole or (not part and question.answers))
        # A blank loses marks only where an answer could have earned them.
        could_earn = problem and (scheme.keys or scheme.solutions)
        question.scores[part] = (
            0.0 if could_earn and unanswered else {"correct": 1.0, "incorrect": 0.0}.get(verdict)
        )
        if not problem:
            outcome = "withdrawn from the course, and not counted."
        elif unanswered:
            outcome = "not answered."
        elif verdict == "incorrect" and solution:
            # The passage behind a question from the notes is left for going over it.
            said = solution.text.partition("\n\n")[0] if problem.origin == "notes" else solution.text
            outcome = f"incorrect. {' '.join(said.split())}"
            outcome += f" *({turn.cite(solution.source)})*" if solution.source else ""
        elif verdict != "unsure":
            outcome = f"{verdict}."
        elif solution:
            outcome = "I am unsure, so you will compare it with the solution."
            exam.to_compare.append((place, part))
        else:
            outcome = "not marked, as no solution to it is open to you."
        lines.append(f"- **Question {place + 1}{bracketed(part)}:** {outcome}")
    return lines


def _record(turn: Turn, exam: Exam) -> None:
    """One attempt for each question that was answered and marked. Recording it again replaces it."""
    attempts = [
        attempt(
            turn,
            f"{exam.id}/{place}",
            problem,
            question.marks_earned / question.marks_decided,
            self_marked=question.self_marked,
        )
        for place, question in enumerate(exam.questions)
        if question.answers and question.marks_decided and (problem := turn.catalogue.problem(question.item))
    ]
    turn.progress.record(*(each.model_copy(update={"at": exam.handed_in}) for each in attempts))


def _conclude(turn: Turn, exam: Exam) -> Update:
    """Puts the next comparison to the student or, when none is left, gives the report."""
    while exam.to_compare:
        place, part = exam.to_compare[0]
        question = exam.questions[place]
        problem, scheme = turn.catalogue.problem(question.item), turn.catalogue.scheme(question.item)
        if problem and (solution := scheme.solutions.get(part)):
            answer = question.answers.get(part) or "; ".join(question.answers.values())
            turn.say(f"**Question {place + 1}{bracketed(part)}.** You wrote: {escape(answer)}")
            show_solution(turn, solution)
            advice = advise(turn, problem, scheme, part, answer)
            turn.say(advice.markdown if advice else "")
            if not advice or advice.score is None:
                return reported(turn, exam, Examination(solutions=[solution], result=result_of(exam)))
            question.scores[part] = advice.score
            _record(turn, exam)
        exam.to_compare.pop(0)
    result = result_of(exam)
    turn.say(result.markdown(), invitation(exam))
    return reported(turn, exam, Examination(result=result))
