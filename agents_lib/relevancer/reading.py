"""A request's purpose and its topic, told apart from the words that only frame them."""

import re
from dataclasses import dataclass

from agents_lib.state import Purpose, Route
from rag_lib.keywords import STOPWORDS
from rag_lib.text import tokens


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_AMOUNT = r"(?:\d+(?:[.,]\d+)?|an?|one|two|three|four|five|six|ten|half an?|a couple of|a few)"
_ASIDES = _pattern(
    r"^(?:(?:hi|hey|hello|yo|ok(?:ay)?|so|um+|uh+|hmm+|well|wait|also|and|but|now|then|sorry|quick question)\b[\s,.!:]*)+"
    r"|\b(?:please|pls|plz|thanks|thank you|thx|again|briefly|exactly|actually|basically|even|really|for me|to me)\b"
    r"|\b(?:in (?:simple|plain|easy|layman.?s?) (?:terms|words|english)|like i.?m (?:five|5)|eli5|step by step|in (?:more )?detail)\b"
    r"|\b(?:in|for|from|of) (?:this|the|our|my) (?:course|class|module)\b"
)
_LOGISTICS = _pattern(
    rf"(?:\b(?:and |but )?i(?: only| just)?(?: have|.ve got|.ve| got)(?: only| about| just)? |\b(?:in|for|within|over|lasting|of) )?"
    rf"\b{_AMOUNT}(?: and a half)?[ -]?(?:hours?|hrs?|h|minutes?|mins?|days?|weeks?)\b(?: long| left)?"
    r"|\b(?:for|before) (?:my|the|tomorrow.s) (?:exam|test|midterm|final|quiz)\b|\b(?:by |for )?(?:tomorrow|tonight|today)\b"
)
_LEAD_IN = _pattern(
    r"^(?:(?:can|could|would|will) (?:you|u|someone|we|i)(?: get| have)?|i(?:.d| would)? (?:want|need|like|wanna)(?: you)?(?: to)?"
    r"|help(?: me)?(?: with)?|let.?s|i(?:.m| am)(?: still| so)? (?:confused|lost|unsure|stuck|struggling) (?:about|by|on|with)"
    r"|i (?:still )?(?:don.?t|do not|can.?t) (?:get|understand|follow))\s+"
)
_WORK = (
    r"(?:exercises?|problems?|questions?|practi[cs]e|drills?|quiz(?:zes)?|tests?|exams?|papers?|mock|plan|schedule|"
    r"session|guide|study|studying|revision|revise|revising|review|reviewing|learn|learning|prepare|prep)"
)
_FRAMES: list[tuple[Purpose, re.Pattern[str]]] = [
    ("locate", _pattern(r"^(?:in )?(?:which|what) (?:lectures?|chapters?|weeks?|slides?|pages?) (?:\w+ ){0,3}?(?:covers?|covered|teach(?:es)?|discuss(?:es)?|explains?|introduces?|about|on|has|is|was|for) (?P<topic>.+?)(?: in| covered| taught)?$")),
    ("locate", _pattern(r"^where (?:\w+ ){0,3}?(?:cover|learn|read|find|see|study)(?: about| up on)? (?P<topic>.+)")),
    ("locate", _pattern(r"^(?:where )?(?:is|are|was|were) (?P<topic>.+) (?:covered|taught|discussed|explained|introduced)$")),
    ("locate", _pattern(r"^(?:do|did|does|will) (?:we|(?:this|the) (?:course|class)) (?:cover|learn|teach|study|do)(?: about)? (?P<topic>.+)")),
    ("compare", _pattern(r"^(?:.*\b(?:differences?|distinction) between|compare|contrast) (?P<topic>.+)")),
    ("compare", _pattern(r"^(?P<topic>.+ (?:vs\.?|versus) .+)")),
    ("example", _pattern(r"^(?:.{0,30}? )?(?:examples?|instance|illustration)(?: (?:of|for|on|with|about|using) (?P<topic>.+))?$")),
    ("overview", _pattern(r"^(?:.{0,20}? )?(?:summari[sz]e|(?:summary|overview|recap)(?: of| on)?)(?: (?P<topic>.+))?$")),
    ("define", _pattern(r"^what (?:does|do) (?P<topic>.+) (?:mean|stand for|say|state)$")),
    ("define", _pattern(r"^(?:explain |tell me |know |remind me )?what (?P<topic>.+) (?:is|are|means)$")),
    ("define", _pattern(r"^(?:(?:what|wat|wht|wtf|who)(?:.?s| is| are| was| were)(?: meant by| the (?:definition|meaning|idea) (?:of|behind))?|define|(?:the )?(?:definition|meaning) of|state|что такое) (?P<topic>.+?)(?: about| all about)?$")),
    ("define", _pattern(r"^(?:explain|describe|teach(?: me)?|tell me(?: more)?|understand|know|learn|go over|walk me through|talk|what about|how about|объясни(?:те)?|расскажи(?:те)?)(?: about| про| об?)? (?!how|why|when|whether|if)(?P<topic>.+)")),
]  # fmt: skip
_WORK_ON = _pattern(
    rf"^.*?\b{_WORK}\b(?: \w+){{0,3}}? (?:on|about|for|of|covering|over|regarding|with|in|involving|from) (?:{_WORK} (?:on |for )?)?(?P<topic>.+)"
)
_ASKS_FOR_WORK = (
    "give make create build draft set send show got get gimme want need try do start take run help plan me us some any "
    "another more new few couple next one two three four five ten easy easier hard harder difficult tough tougher simple "
    "simpler short quick full practice practise mock study revise review learn prepare quiz test drill please let lets "
    "similar different whole everything course"
)
_POINTING = frozenset(
    "example examples another one more thing stuff mean means explain elaborate detail details simpler simply tell give show "
    "go continue understand get work works useful matter matters important cover covers covered happened say says main points "
    "key ideas summary whats part bit sense make use used need topic topics us learn taught".split()  # noqa: SIM905
)
_ARTICLE = _pattern(r"^(?:an?|the|some) ")
SHORT_TOPIC_WORDS = 6


@dataclass(frozen=True)
class Reading:
    """`topic` is empty when the request only points back: "an example of that?", "harder"."""

    purpose: Purpose
    topic: str
    question: str


def read_request(text: str, route: Route) -> Reading:
    question = _tidy(_ASIDES.sub(" ", text))
    core = question
    while lead := _LEAD_IN.match(core):
        core = core[lead.end() :]
    if route in ("exercise", "mock_exam", "plan"):
        topic = _work_topic(_tidy(_LOGISTICS.sub(" ", core)))
        return Reading("plan" if route == "plan" else "practise", topic, topic)
    purpose, topic = _framed(core)
    if not _names_something(topic, _POINTING):
        return Reading(purpose, "", question)
    if len(topic.split()) > SHORT_TOPIC_WORDS and purpose == "define":
        purpose = "explain"
    return Reading(purpose, topic, core if purpose == "explain" else topic)


def _framed(core: str) -> tuple[Purpose, str]:
    if not re.search(r"[.?!] \w", core):  # Several sentences are a problem or a story, and have no frame.
        for purpose, frame in _FRAMES:
            if found := frame.match(core):
                return purpose, _ARTICLE.sub("", found["topic"] or "")
    asks = re.match(r"(how|why|when|where|which|what|is|are|do|does|can|should)\b", core, re.IGNORECASE)
    return "explain" if asks or len(core.split()) > 3 else "define", _ARTICLE.sub("", core)


def _work_topic(core: str) -> str:
    asking = frozenset(_ASKS_FOR_WORK.split())

    def frames(word: str) -> bool:
        word = word.lower().strip(",.?!")
        return (
            not word
            or word in asking
            or word in STOPWORDS
            or word.isdigit()
            or bool(re.fullmatch(_WORK, word))
        )

    if found := _WORK_ON.match(core):
        topic = _ARTICLE.sub("", _tidy(found["topic"]))
        if not all(map(frames, topic.split())):
            return topic
    words = core.split()  # "some sampling problems"
    named = [index for index, word in enumerate(words) if not frames(word)]
    return _tidy(" ".join(words[named[0] : named[-1] + 1])) if named else ""


def _names_something(topic: str, idle: frozenset[str]) -> bool:
    return any(word not in idle and word not in STOPWORDS for word in tokens(topic))


def _tidy(text: str) -> str:
    return re.sub(r"\s+(?=[,.?!])", "", " ".join(text.split())).strip(" ,.?!:;")
