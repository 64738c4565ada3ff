"""Reads a message once: by rule for consent and crisis, then by the classifier, then by a model if unsure."""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import pairwise

from wordfreq import zipf_frequency

from agents_lib.model import Model, ModelError
from agents_lib.understanding import arranging, cards, classifier, studying, tagger
from agents_lib.understanding import intents as i
from agents_lib.understanding.amounts import place_in
from agents_lib.understanding.classifier import Classifier, chances
from agents_lib.understanding.clause import Clause, clipped
from agents_lib.understanding.consent import read_consent
from agents_lib.understanding.distress import doubt_of_distress, is_crisis
from agents_lib.understanding.evidence import Evidence, is_pasted_problem, is_said_in_one_line
from agents_lib.understanding.families import FAMILIES, ONLY_IN, Guess, by_family
from agents_lib.understanding.network import Network
from agents_lib.understanding.second_opinion import chosen_by
from agents_lib.understanding.situation import Situation, Understood
from agents_lib.understanding.tagger import Tagger
from agents_lib.understanding.working import is_working
from rag_lib.course import Course
from rag_lib.embeddings import DEFAULT_MODEL, OnnxEmbedder
from rag_lib.library import Library

ASK_BELOW = 0.35
MODEL_BELOW = 0.7
WORTH_OFFERING = 0.05
MOST_CLAUSES = 8
TAUGHT = 16.0  # What nearness to the course adds to the logit of a question on the subject.
MOST_AGAINST_A_REQUEST = 1.5  # "Quiz me on X" is near the course's text too, and is no question about X.
MOST_AGAINST_AN_ERRAND = 3.5  # A book on money is near to "what do I owe?", and cannot answer it.
ERRANDS_ARE_VARIED = 1.5  # No examples cover them all, so what fits nothing well is likely one.
UNKNOWN_WORD, RARE = 3.0, 2.0  # A lone word that is this rare on the Zipf scale is a term.
NAMES_NO_STUDY = 3.0
NAMES_NO_EXAM = 2.5  # "What is covered in week 2?" has the grammar of a question on an exam's scope.
LIKE_AN_ERRAND = ("info", "records", "booking", "staff", "status", "practise", "plan", "preference")
CANNOT_BE_UNDONE = ("finish", "stop")

BUILDERS: dict[str, Callable[[Clause], i.Intent]] = {
    "subject": studying.explain,
    "practise": studying.practise,
    "cards": cards.flashcards,
    "sheet": studying.open_problem,
    **dict.fromkeys(("hint", "solution", "move", "stop", "finish"), studying.step),
    "answer": studying.answer,
    "verdict": studying.own_verdict,
    "exam": studying.start_exam,
    "result": studying.review_exam,
    "plan": studying.plan,
    "info": arranging.ask_course,
    "records": arranging.look_up,
    "booking": arranging.book,
    "staff": arranging.tell_staff,
    "distress": arranging.tell_staff,
    "status": lambda _: i.AskAfterNote(),
    "remark": arranging.remark,
    "preference": lambda clause: i.Prefer.model_validate({"choice": clause.label}),
    "errand": lambda _: i.OffTopic(),
}
_OF_STUDY = re.compile(
    r"\b(?:lec|class|course|module|exam|test|quiz|midterm|final|homework|hw|assign|essay|lab|problem|question|"
    r"exercis|answer|grad|regrad|mark|point|score|credit|stud|revis|learn|practi|tutor|session|slot|appoint|"
    r"book|prof|teach|instruct|staff|tas?\b|office|syllab|due|deadline|exten|s\w{1,3}edule|timetable|chapter|plan)",
    re.IGNORECASE,
)
_OF_AN_EXAM = re.compile(r"\b(?:exam|test|final|mid-?term|quiz|assess)", re.IGNORECASE)
_JOINT = re.compile(
    r"(?:(?<=[?!])|[.;,]) (?:(?:and|then|also|plus|oh|btw|after that),? )*| (?:(?:and|then|also|plus|&),? )+(?!\d)",
    re.IGNORECASE,
)


class Reader:
    def __init__(self, library: Library | None = None, model: Model | None = None) -> None:
        """Without a library it knows nothing of what a course teaches."""
        self.library, self.model, self.evidence = library, model, Evidence()

    @cached_property
    def embedder(self) -> OnnxEmbedder:
        """The library's, if that is the model that the networks were fitted on."""
        own = self.library and self.library.embedder
        return (
            own
            if isinstance(own, OnnxEmbedder) and DEFAULT_MODEL.partition("/")[2] in own.model
            else OnnxEmbedder()
        )

    @cached_property
    def classifier(self) -> Classifier:
        return Classifier(self.embedder, Network.load(classifier.WEIGHTS))

    @cached_property
    def tagger(self) -> Tagger:
        return Tagger(self.embedder, Network.load(tagger.WEIGHTS))

    def read(self, message: str, situation: Situation | None = None) -> Understood:
        situation = situation or Situation()
        understood = self._read(message, situation)
        return cards.about_the_card(understood, message, situation) if situation.card else understood

    def _read(self, message: str, situation: Situation) -> Understood:
        text = " ".join(message.split())
        if ruled := _by_rule(text, situation):
            return Understood(intents=[ruled])
        course = self.library.course(situation.course) if self.library and situation.course != "" else None
        guesses = self.guesses(text, situation, course)
        several = next(guess.confidence for guess in guesses if guess.label == "several")
        guesses = [Guess(label, share / (1.0001 - several)) for label, share in guesses if label != "several"]
        if situation.open and text.lower().startswith("my answer is ") and len(text.split()) <= 5:
            guesses = [Guess("answer", 1.0)]  # How to insist on an answer that looks like a request.
        elif guesses[0].label in ("answer", "own_problem") and not situation.open and ". " in text[:200]:
            # A request may be followed by much pasted working.
            opening = self.guesses(text.partition(". ")[0], situation, course)[0]
            guesses = [opening] if opening.family == "staff" and opening.confidence > 0.9 else guesses
        best = guesses[0]
        if is_working(text, best, situation):
            return Understood(intents=[i.CheckWorking(working=message)])
        own_words = best.family in ("distress", "staff") or (best.family == "answer" and situation.open)
        if course and not own_words and is_pasted_problem(course, clipped(text)):
            return Understood(intents=[i.OpenProblem(pasted=text, wants="hint")])
        if best.family != "distress" and len(parts := self._requests(text, several, situation, course)) > 1:
            intents: list[i.Intent] = []
            for words, guess in parts:
                intents.append(intent := self._intent(words, guess, situation))
                if isinstance(intent, i.AskCourse):  # The next may lean on it.
                    situation = situation.model_copy(
                        update={"last": "info", "course_question": intent.question}
                    )
            return Understood(
                intents=intents, by="classifier", confidence=min(g.confidence for _, g in parts)
            )
        understood = self._settled(text, guesses, situation)
        if best.confidence < MODEL_BELOW and best.family != "distress":
            understood = self._by_model(text, guesses, situation, course, understood)
        match understood.intents:
            case [i.Answer(answers=[given])] if given.text == text:
                given.text = message.strip()  # Its lines may be its parts.
        return understood

    def read_as(self, family: str, message: str, situation: Situation | None = None) -> i.Intent:
        """With its family of labels given, for running one specialist alone."""
        situation = situation or Situation()
        guess = next(each for each in self.guesses(message, situation, None) if each.family == family)
        return self._intent(message, guess, situation)

    def guesses(self, text: str, situation: Situation, course: Course | None) -> list[Guess]:
        text = clipped(text)
        logits = self.classifier.logits(text, situation.states)
        logits |= {label: -99.0 for label, states in ONLY_IN.items() if states.isdisjoint(situation.states)}
        logits["off_topic"] += ERRANDS_ARE_VARIED * (situation.last == "start")
        if not situation.open and len(words := text.split()) <= 2:
            logits["define"] += UNKNOWN_WORD * any(
                w.isalpha() and zipf_frequency(w, "en") < RARE for w in words
            )
        if situation.last != "info" and not _OF_AN_EXAM.search(text):
            logits["exam_scope"] -= NAMES_NO_EXAM
        logits["distress"] -= doubt_of_distress(text)
        best = by_family(chances(logits))[0]
        if situation.last == "start" and best.family in LIKE_AN_ERRAND and not _OF_STUDY.search(text):
            logits["off_topic"] += NAMES_NO_STUDY
            best = by_family(chances(logits))[0]
        # The course is searched only when what it teaches could change the outcome.
        is_a_term = (
            best.label in ("aside", "greeting", "farewell") and len(text.split()) <= 2 and not situation.open
        )
        could_be_taught = best.family == "errand" or (is_a_term and best.confidence < 0.995)
        if course and best.family not in ("subject", "answer") and (could_be_taught or best.confidence < 0.8):
            is_theirs = is_a_term or (could_be_taught and is_said_in_one_line(course, text))
            most = (
                TAUGHT if is_theirs else MOST_AGAINST_AN_ERRAND if could_be_taught else MOST_AGAINST_A_REQUEST
            )
            nearness = min(most, TAUGHT * self.evidence.taught(course, text))
            for label in ("define", "explain", "followup"):
                logits[label] += nearness
        return by_family(chances(logits))

    def _intent(self, text: str, guess: Guess, situation: Situation) -> i.Intent:
        return BUILDERS[guess.family](Clause(text, guess.label, guess.confidence, situation, self.tagger))

    def _settled(self, text: str, guesses: list[Guess], situation: Situation) -> Understood:
        """The likeliest reading or, where that would be a guess, the likeliest few to choose from."""
        best = guesses[0]
        is_risky = best.label in CANNOT_BE_UNDONE and situation.open == "exam"
        is_risky = is_risky and not self._is_plainly(text, best, situation)
        is_harmless = best.family in ("subject", "errand") and best.confidence >= ASK_BELOW / 2
        if (best.confidence >= ASK_BELOW or is_harmless) and not is_risky:
            intents = [self._intent(text, best, situation)]
            return Understood(intents=intents, by="classifier", confidence=best.confidence)
        others = [each for each in guesses[1:] if each.family not in ("errand", "distress")]
        likely = [best, others[0], *(each for each in others[1:2] if each.confidence > WORTH_OFFERING)]
        choices = [
            i.Control(label=FAMILIES[each.family].offered_as, intent=self._intent(text, each, situation))
            for each in likely
        ]
        return Understood(choices=choices, by="classifier", confidence=best.confidence)

    def _by_model(
        self,
        text: str,
        guesses: list[Guess],
        situation: Situation,
        course: Course | None,
        otherwise: Understood,
    ) -> Understood:
        """Its choice settles a doubt, but is never firm enough for what cannot be undone."""
        if not self.model or situation.quoted:
            return otherwise
        try:
            chosen = chosen_by(self.model, text, guesses, situation, course.title if course else "none")
        except ModelError:
            return otherwise.model_copy(update={"model_failed": True})
        first = Guess(chosen.label, max(chosen.confidence, ASK_BELOW))
        settled = self._settled(text, [first, *(each for each in guesses if each != chosen)], situation)
        return settled.model_copy(update={"by": "model"})

    def _is_plainly(self, text: str, guess: Guess, situation: Situation) -> bool:
        """Whether some clause asks for it firmly, and the whole neither supposes nor quotes."""

        def clause(words: str) -> Clause:
            own = next(each for each in self.guesses(words, situation, None) if each.label == guess.label)
            return Clause(words, guess.label, own.confidence, situation, self.tagger)

        pieces = re.split(r"(?<=[,.;!?]) ", text, maxsplit=MOST_CLAUSES)
        return not studying.only_supposes(clause(text)) and any(
            studying.is_firm(clause(each)) for each in pieces
        )

    def _requests(
        self, text: str, several: float, situation: Situation, course: Course | None
    ) -> list[tuple[str, Guess]]:
        """The separate things that a message asks for. A clause that asks nothing joins its neighbour."""
        cuts = [(0, 0), *(joint.span() for joint in _JOINT.finditer(text)), (len(text), 0)]
        if several < 0.05 or not 2 < len(cuts) <= MOST_CLAUSES + 1:
            return []
        starts: list[tuple[int, int, Guess]] = []
        for (cut, start), (end, _) in pairwise(cuts):
            guess = self.guesses(text[start:end], situation, course)[0]
            if _stands_alone(text[start:end], guess, several, situation) and not (
                starts and _same(starts[-1][2], guess)
            ):
                starts.append((cut, start, guess) if starts else (0, 0, guess))
        ends = [*(cut for cut, _, _ in starts[1:]), len(text)]
        return [(text[start:end], guess) for (_, start, guess), end in zip(starts, ends, strict=False)]


def _stands_alone(text: str, guess: Guess, several: float, situation: Situation) -> bool:
    gives_a_name = guess.label == "greeting" and len(text.split()) > 1 and several > 0.5
    idle = guess.family in ("remark", "errand", "several") or guess.label in ("exam_date", "check")
    idle |= not situation.open and guess.family in ("answer", "hint", "move", "stop", "finish")
    # Two requests of the booking desk also read well as one.
    is_likely = several > (0.2 if guess.family == "booking" else 0.5)
    return (gives_a_name or not idle) and guess.confidence > (0.6 if is_likely else 0.95)


def _same(earlier: Guess, later: Guess) -> bool:
    """One specialist may take two requests, as in "cancel Monday and book Tuesday"."""
    if earlier.family != later.family:
        return False
    if earlier.family == "booking":
        return not (
            "zone" in (earlier.label, later.label) or {earlier.label, later.label} == {"cancel", "book"}
        )
    return earlier.family != "info" and (earlier.family != "records" or earlier.label == later.label)


def _by_rule(text: str, situation: Situation) -> i.Intent | None:
    if is_crisis(text):
        return i.TellStaff(about="distress", words=text)
    if situation.choices and len(text.split()) <= 3:
        labels = [choice.label.lower() for choice in situation.choices]
        place = labels.index(text.lower()) + 1 if text.lower() in labels else place_in(text)
        if place and place <= len(labels):
            return situation.choices[place - 1 if place > 0 else place].intent
    if situation.asked and (approve := read_consent(text, situation.deed)) is not None:
        return i.Consent(approve=approve)
    if move := cards.named_move(text, situation):
        return move
    if situation.open and text.casefold() in map(str.casefold, situation.options):
        return i.Answer(answers=[i.Given(text=text)])
    if flag := studying.flag(text, situation):
        return flag
    if not any(character.isalnum() for character in text):
        return i.Remark(act="aside" if text else "help")
    if _is_in_another_script(text):
        return (
            i.Answer(answers=[i.Given(text=text)])
            if situation.open and "?" not in text
            else i.Explain(question=clipped(text))
        )
    return None


def _is_in_another_script(text: str) -> bool:
    """Greek is left out, because formulas are full of it."""
    letters = [character for character in text if character.isalpha()]
    return (
        sum("\u0400" <= each < "\u1d00" or "\u2e80" <= each < "\ud800" for each in letters) > len(letters) / 3
    )
