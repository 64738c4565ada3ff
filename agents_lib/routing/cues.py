"""Families of words that hint at a route. Each is a feature, so the fit decides what a hint is worth."""

import re

CUES = {
    "practise": r"practi[cs]\w*|drills?|exercises?|flash ?cards?|mcqs?|worksheets?|reps",
    "examine me": r"(?:quiz|test|ask|question|grill|challenge|drill|try|hit|assess) (?:me|us|my|whether|if)",
    "problem": r"problems?|questions?|qs?|tasks?|puzzles?",
    "hint": r"hints?|clues?|nudge|stuck|tips?|spoil\w*",
    "solution": r"solutions?|solved?|answer key|answers",
    "level": r"harder|easier|tougher|trick(?:y|ier)|hard|easy|tough|difficult|another|one more|similar",
    "mock": r"mock|timed|simulat\w+|"
    r"(?:practi[cs]e|past|pretend|trial|sample|fake|full) (?:exam|test|paper|final|midterm)",
    "exam": r"exams?|mid-?terms?|finals?|tests?|quiz(?:zes)?|resits?",
    "homework": r"homeworks?|hw\d*|assignments?|p-?sets?|problem sets?|coursework|essays?|lab report",
    "my answer": r"my (?:final )?(?:answer|ans|result|solution|attempt|working)|"
    r"i (?:got|get|make it|ended up|came up)|"
    r"^(?:the )?answer|i think it",
    "right": r"correct|right|check|verify",
    "plan": r"plan\w*|road ?map|agenda|routine|programme|checklist|strategy",
    "revise": r"revis\w+|study\w*|review\w*|cram\w*|prep\w*|go (?:back )?over|catch up|brush up",
    "progress": r"progress|weak\w*|worst|strengths?|master(?:y|ed)|on track|improving|ready for|focus",
    "length": r"(?:\d+|an?|one|two|three|four|five|half an) ?(?:h|hrs?|hours?|mins?|minutes?)",
    "deadline": r"due|deadlines?|late|hand(?:ing|ed)? in|turn(?:ing|ed)? in|submi\w+|upload",
    "rule": r"polic(?:y|ies)|rules?|allowed|permitted|mandatory|compulsory|"
    r"required|penalty|do (?:i|we) (?:have to|need)",
    "syllabus": r"syllabus|office hours|prereq\w*|attendance|text ?books?|"
    r"(?:book|reading) list|extra credit|curved?|"
    r"plagi?ar\w+|cheat\w*|chat ?gpt|using ai|calculators?|credits|worth|grading",
    "this course": r"(?:this|the|our) (?:course|class|module|semester|term)|taking this",
    "we": r"we|our|us",
    "grade": r"grades?|graded|marks?|marked|scores?|scored?|points|results?|"
    r"average|pass(?:ed|ing)?|fail(?:ed|ing)?",
    "my record": r"my (?:\w+ ){0,2}(?:grades?|marks?|scores?|results?|average|"
    r"gpa|transcript|record|timetable|schedule|"
    r"class(?:es)?|lectures?|lab|modules|courses|group)|(?:did|have) i (?:get|got|score|pass\w*|fail\w*|do)",
    "class": r"class(?:es)?|lectures?|labs?|seminars?|tutorials?|timetable|modules?|enrol\w+",
    "day": r"(?:mon|tues?|wed(?:nes)?|thur?s?|fri|sat(?:ur)?|sun)(?:day)?|tomorrow|tmrw|today|tonight|"
    r"(?:this|next) (?:week|morning|afternoon)",
    "hour": r"\d+(?::\d\d)? ?[ap]m|\d+:\d\d|noon|morning|afternoon|evening",
    "tutor": r"tutor(?:s|ing)?|1[-:]1|one[- ](?:on|to)[- ]one",
    "session": r"sessions?|slots?|appointments?|bookings?|meet\w*",
    "arrange": r"book|reserve|schedule|reschedule|arrange|cancel|move|available|free",
    "staff": r"prof\w*|instructors?|lecturers?|teachers?|tas?|teaching assistants?|staff|dr",
    "person": r"humans?|person|someone|somebody",
    "contact": r"talk|speak|contact|forward|pass|report|complain\w*|escalate|tell the|let the|ask the",
    "appeal": r"re-?grad\w+|re-?mark\w*|appeal|dispute|contest|unfair\w*|wrong\w*|mistake|error",
    "more time": r"exten[sdt]\w*|more (?:time|days)|extra (?:time|days?)|"
    r"defer|postpone|miss(?:ed)?|accommodations?",
    "mishap": r"sick|ill|flu|covid|hospital|surgery|accident|funeral|emergency|died|passed away",
    "anguish": r"cry\w*|hopeless|worthless|overwhelm\w*|panic\w*|anxious|"
    r"depressed|alone|cope|breakdown|can'?t go on",
    "explain": r"explain\w*|defin\w+|means?|meaning|understand|why|difference|examples?|intuition|summar\w+",
    "greeting": r"^(?:hi+|hello|he+y+|good \w+|morning|evening)|bye|thanks?|thank you|see you|cheers",
    "you": r"you|your|u|ur",
    "me": r"i|im|ive|id|me|my",
}
_PATTERNS = {name: re.compile(rf"(?<!\w)(?:{words})(?!\w)") for name, words in CUES.items()}
_SUFFERING = re.compile(
    r"\b(?:feel|felt|stress|anxi|depress|mental|scared|terrif|afraid|miserab|exhaust|burn(?:t|ed) out|numb\b|"
    r"any ?more|no point|the point|li(?:fe|ving)|no (?:one|way out)|nobody|every(?:thing|one)|falling apart|"
    r"myself|safe|not ok|dark|drown|sle(?:ep|pt)|eat|bed\b|pills|hurt|cutting|abus|assault|suicid|kill|die\b|"
    r"end it|disappear|keep going|losing it|coping|counsel)",
    re.IGNORECASE,
)


def cues_in(text: str) -> list[str]:
    plain = text.casefold().replace("’", "'")
    return [name for name, pattern in _PATTERNS.items() if pattern.search(plain)]


def is_anguished(text: str) -> bool:
    return "anguish" in cues_in(text) or bool(_SUFFERING.search(text))
