"""Tells what sets a task from the other things that a sheet numbers: rules, steps, references, sections."""

import re

from core_lib.markup import MATHS
from rag_lib.text.sentences import sentence_spans

_VERBS = (
    r"analy[sz]e|answer|apply|approximate|argue|arrange|assess|attempt|balance|build|calculate|"
    r"characteri[sz]e|choose|circle|classify|code|comment|compare|complete|compute|conduct|confirm|"
    r"construct|contrast|convert|count|create|critique|decide|decompose|deduce|define|demonstrate|"
    r"derive|describe|design|determine|develop|devise|differentiate|discuss|disprove|distinguish|draw|"
    r"estimate|evaluate|examine|expand|explain|express|factor(?:i[sz]e)?|fill|find|formulate|"
    r"generali[sz]e|give|graph|identify|illustrate|implement|indicate|integrate|interpret|investigate|"
    r"journali[sz]e|justify|label|list|match|maximi[sz]e|measure|minimi[sz]e|model|modify|name|obtain|"
    r"offer|outline|perform|pick|plot|predict|prepare|propose|prove|provide|rank|record|redo|reduce|"
    r"repeat|report|represent|rewrite|select|show|simplify|simulate|sketch|solve|sort|specify|state|"
    r"suggest|summari[sz]e|tabulate|test|trace|transform|translate|verify|write"
)
# A verb is an order where it opens a clause, or is the first word of a line that ran on from a formula.
ORDER = re.compile(
    r"(?:^\W*|(?<=[.:,;)\]?] )|(?<=\s)(?=(?-i:[A-Z]))|(?<= and )|(?<= or )|(?<= then )|(?<= you to )|(?<=\bis to ))"
    r"(?:(?:please|now|then|next|also|hence|first|finally|either|\w+ly),? |us(?:e|ing) [^.?]{1,160}? to )?"
    rf"(?P<verb>{_VERBS})\b(?! (?:of|is|are|was|were|has|have|will|can)\b)",
    re.IGNORECASE,
)
_QUESTION = re.compile(
    r"\?(?!\?)(?<!\?\?)|_{3,}|\btrue (?:or|/) ?false\b|\bT ?/ ?F\b|(?:^|[.,] )(?:what|which|why|how)\b(?<!, which)",
    re.IGNORECASE,
)
_HOUSEKEEPING = re.compile(
    r"\b(?:submi[ts]\w*|upload\w*|download\w*|(?:hand|turn)(?:ed)? (?:\w+ )?in|deadline|due (?:on|by|date)|"
    r"install\w*|unzip|clone|commit|log ?in|plagiari\w+|academic (?:integrity|honesty)|collaborat\w+|"
    r"calculators?|your (?:\w+ )?(?:name|id)|(?:student|candidate) (?:id|number)|in (?:ink|pen)|legibl\w|"
    r"(?:answer|attempt) (?:all|any|\w+ of the \w+) (?:\w+ ){0,2}(?:questions|problems)|(?:answer )?booklet|"
    r"show (?:all )?(?:of )?your work\w*|(?:partial|full|no) credit|late (?:work|days?|penalt\w+)|"
    r"closed[- ]book|invigilat\w+|office hours|(?:be|are|is) (?:graded|marked)|you will be able to)\b",
    re.IGNORECASE,
)
_REFERENCE = re.compile(
    r"\W*(?:[A-Z][\w’'-]+,(?: ?[A-Z]\.)+|(?:[A-Z]\. ?)+[A-Z][\w’'-]+(?:,| and | &| et al|\. )|"
    r"[A-Z][\w’'-]+, [A-Z][a-z]+(?: [A-Z])?\. |[A-Z][\w’'-]+ et al\b).{0,300}?\b(?:1[6-9]|20)\d\d\b"
)
_COMMENTARY = re.compile(
    r"(?:this|the) question\b.*\b(?:bookwork|(?:ask|expect)\w* (?:the )?(?:students|candidates)|"
    r"(?:students|candidates) (?:might|may|should|found|struggled))",
    re.IGNORECASE,
)
# What heads a list or a section that sets no problem.
_APART = re.compile(
    r"[\d\W]*(?:(?:general|further|suggested|recommended|required|additional|learning|important|lab|exam|"
    r"submission|marking|grading) )?"
    r"(?:references|bibliography|works cited|readings?(?: list)?|acknowledge?ments?|objectives|outcomes|goals|"
    r"rubric|criteria|grading|submission|what to (?:submit|hand in|turn in)|how to submit|checklist|"
    r"(?:getting )?set(?:ting)?[- ]?up|getting started|installation|(?:ground )?rules|polic(?:y|ies)|submitting|"
    r"(?:hand|turn)ing in|instructions (?:to|for) (?:candidates|students))\W*",
    re.IGNORECASE,
)
_OF_A_REPORT = re.compile(
    r"(?:abstract|introduction|background|overview|motivation|related work|literature review|theory|"
    r"(?:materials and )?method(?:s|ology)?|procedure|results(?: and discussion)?|discussion|conclusions?|"
    r"summary|future work|appendix|deliverables|timeline|instructions)\W*",
    re.IGNORECASE,
)


def prose_of(text: str) -> str:
    """Each formula as one letter, so that its signs are not taken for punctuation."""
    return MATHS.sub(lambda found: f"X{'.' * bool(re.search(r'[.][ $]*$', found[0]))}", text)


def sentences_of(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def sets_a_task(text: str) -> bool:
    """Whether a sentence of it asks or orders something of the subject, and not how to hand it in."""
    return any(
        (_QUESTION.search(each) or ORDER.search(each)) and ("?" in each or not _HOUSEKEEPING.search(each))
        for each in sentences_of(prose_of(text))
    )


def asks_something(text: str) -> bool:
    """Bare formulas, and what is not in English, are taken to."""
    if is_no_problem(text):
        return False
    is_english = re.search(r"\b(the|this|and|of|your?|is|are)\b", text, re.IGNORECASE)
    return sets_a_task(text) or not is_english


def is_no_problem(text: str) -> bool:
    """Whether it is plainly a reference, an examiner's comment, or only about how to sit the paper or hand it in."""
    if _REFERENCE.match(text) and not ORDER.search(sentences_of(text)[-1]) and not text.endswith("?"):
        return True
    return bool(_COMMENTARY.match(text) or (_HOUSEKEEPING.search(text) and not sets_a_task(text)))


def heads_no_problems(title: str) -> bool:
    return bool(_APART.fullmatch(title))


def heads_a_report_section(title: str) -> bool:
    return bool(_OF_A_REPORT.fullmatch(title))
