"""A request's purpose and its topic, told apart from the words that only frame them."""

import re
from dataclasses import dataclass

from agents_lib.patterns import any_of
from agents_lib.state import Purpose, Route
from rag_lib.keywords import STOPWORDS
from rag_lib.text import tokens


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ASIDES = any_of(
    r"^(?:(?:hi|hey|hello|yo|ok(?:ay)?|so|um+|uh+|hmm+|well|wait|also|and|but|now|then|sorry|quick question)"
    r"(?![\w-])[\s,.!:]*)+",
    r"\b(?:please|pls|plz|thanks|thank you|thx|again|briefly|exactly|actually|basically|really|for me|to me)\b",
    r"(?<=what )even(?= is| are| does)|(?<=why )even|\beven(?= mean| work| (?:for|do)\W*$)",
    r"\bin (?:simple|plain|easy|layman.?s?) (?:terms|words|english)\b",
    r"\b(?:like i.?m (?:five|5)|eli5|step by step|in (?:more )?detail)\b",
    r"\b(?:in|for|from|of) (?:this|the|our|my) (?:course|class|module)\b",
)
_AMOUNT = r"(?:\d+(?:[.,]\d+)?|an?|one|two|three|four|five|six|ten|half an?|a couple of|a few)"
_I_HAVE = r"\b(?:and |but )?i(?: only| just)?(?: have|.ve got|.ve| got)(?: only| about| just)? "
_LOGISTICS = any_of(
    rf"(?:{_I_HAVE}|\b(?:in|for|within|over|lasting|of) )?"
    rf"\b{_AMOUNT}(?: and a half)?[ -]?(?:hours?|hrs?|h|minutes?|mins?|days?|weeks?)\b(?: long| left)?",
    r"\b(?:for|before) (?:my|the|tomorrow.s) (?:exam|test|midterm|final|quiz)\b",
    r"\b(?:by |for )?(?:tomorrow|tonight|today)\b",
    rf"(?:,| with| and) {_AMOUNT} (?:questions?|problems?)$",
    r"\b\w+-(?:question|problem)\b|\bmultiple[ -]choice\b|\btrue(?:/| or )false\b",
)
_LEAD_IN = any_of(
    r"(?:can|could|would|will) (?:you|u|someone|we|i)(?: get| have)?\s+",
    r"i(?:.d| would)? (?:want|need|like|wanna)(?: you)?(?: to)?\s+",
    r"(?:help(?: me)?(?: with)?|let.?s)\s+",
    r"i(?:.m| am)(?: still| so)? (?:confused|lost|unsure|stuck|struggling) (?:about|by|on|with)\s+",
    r"i (?:still )?(?:don.?t|do not|can.?t) (?:get|understand|follow)\s+",
)

_TOPIC = "(?P<topic>.+?)"
_WHICH_PART = r"(?:in )?(?:which|what) (?:lectures?|chapters?|weeks?|slides?|pages?) (?:\w+ ){0,3}?"
_COVERS = "(?:covers?|covered|teach(?:es)?|discuss(?:es)?|explains?|introduces?|about|on|has|is|was|for)"
_WHAT_IS = (
    "(?:what|wat|wht|wtf|who)(?:.?s| is| are| was| were)"
    "(?: meant by| the (?:definition|meaning|idea) (?:of|behind))?"
)
_EXPLAIN = (
    "(?:explain|describe|teach(?: me)?|tell me(?: more)?|understand|know|learn|go over|walk me through|talk"
    "|what about|how about|объясни(?:те)?|расскажи(?:те)?)"
)
# The first frame that matches the whole request gives its purpose.
_FRAMES: dict[Purpose, list[str]] = {
    "locate": [
        rf"{_WHICH_PART}{_COVERS} {_TOPIC}(?: in| covered| taught)?",
        rf"where (?:\w+ ){{0,3}}?(?:cover|learn|read|find|see|study)(?: about| up on)? {_TOPIC}",
        rf"(?:where )?(?:is|are|was|were) {_TOPIC} (?:covered|taught|discussed|explained|introduced)",
        rf"(?:do|did|does|will) (?:we|th(?:is|e) (?:course|class)) (?:cover|learn|teach|study|do)(?: about)? {_TOPIC}",
    ],
    "compare": [
        rf"(?:.*\b(?:differences?|distinction) between|compare|contrast) {_TOPIC}",
        r"(?P<topic>.+ (?:vs\.?|versus) .+)",
    ],
    "example": [
        rf"(?:.{{0,30}}? )?(?:examples?|instance|illustration) (?:of|for|on|with|about|using) {_TOPIC}",
        r"(?P<topic>)(?:.{0,30}?(?<!\w['’]s) )?(?:examples?|instance|illustration)",  # "Hilbert's example" is a name.
    ],
    "overview": [
        rf"(?:.{{0,20}}? )?(?:summari[sz]e|sum up|(?:summary|overview|recap)(?: of| on)?)(?: {_TOPIC})?"
    ],
    "define": [
        rf"what (?:does|do) {_TOPIC} (?:mean|stand for|say|state)",
        rf"(?:explain )?how (?:does |do )?(?!(?:does |do )?(?:i|you|we|to) ){_TOPIC} works?",
        rf"(?:explain |tell me |know |remind me )?what {_TOPIC} (?:is|are|means)",
        rf"(?:{_WHAT_IS}|define|(?:the )?(?:definition|meaning) of|state|что такое) {_TOPIC}(?: about| all about)?",
        rf"{_EXPLAIN}(?: about| про| об?)? (?!(?:how|why|when|whether|if)\b){_TOPIC}",
    ],
}

# "When is a matrix singular?" asks what a singular matrix is.
_HAS_A_PROPERTY = any_of(
    r"(?:when is|what makes|what does it mean (?:for|that|if|when)|"
    r"how (?:do|can) (?:i|you|we) (?:know|tell) (?:if|whether))"
    r"(?: an? | (?![\w-]+ \w+ed$)(?=[\w-]+ [\w-]+$)(?!the |my |our ))"
    r"(?P<thing>[\w-]+(?: [\w-]+)??)(?: to be| is| called)? "
    r"(?!(?:used|useful|needed|necessary|better|best|good|bad|due|important|different)$)(?P<property>[\w-]+)"
)

_KIND_OF_EXAMPLE = any_of(r"\b(?:an?|another|some|more) (?P<topic>[\w-]+(?: [\w-]+){0,2}) examples?$")
_PLAIN_ADJECTIVE = any_of(
    "real|(real-)?(life|world)|everyday|worked|concrete|good|nice|clear|small|big|second|last"
)
_ADJECTIVE_ENDING = any_of("(ed|al|er|ive|ic|ful|ant|ent|ete|ple|y)$")

_WORK = (
    r"(?:exercises?|problems?|questions?|practi[cs]e|drills?|quiz(?:zes)?|tests?|exams?|papers?|mock|plan|schedule|"
    r"flashcards?|mcqs?|worksheets?|"
    r"session|guide|study|studying|revision|revise|revising|review|reviewing|learn|learning|prepare|prep)"
)
_CARDS = any_of(r"\b(?:flash|cue|revision|study)[ -]?cards?\b")
_WORK_ON = any_of(
    rf"^.*?\b{_WORK}\b(?: \w+){{0,3}}? (?:on|about|for|of|covering|over|regarding|with|in|involving|from) "
    r"(?:(?:studying|revising|reviewing) )?(?P<topic>.+)"
)
_ASKS_FOR_WORK = _words(
    """give make create build draft set send show got get gimme want need try do start take run help plan me us some
    any another more new few couple next one two three four five ten easy easier hard harder difficult tough tougher
    simple simpler short quick full practice practise mock study revise review learn prepare quiz test drill please
    let lets similar different whole everything course mcq mcqs"""
)
_POINTING = _words(
    """example examples another one more thing stuff mean means explain elaborate detail details simpler simply tell
    give show go continue understand get work works useful matter matters important cover covers covered happened say
    says main points key ideas summary whats part bit sense make use used need topic topics us learn taught"""
)
_ARTICLE = any_of(r"^(?:an?|the|some) ")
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
        topic = _work_topic(_tidy(_LOGISTICS.sub(" ", _CARDS.sub("flashcards", core))))
        return Reading("plan" if route == "plan" else "practise", topic, topic)
    purpose, topic = _framed(core)
    if not _names_something(topic, _POINTING):
        return Reading(purpose, "", question)
    if len(topic.split()) > SHORT_TOPIC_WORDS and purpose == "define":
        purpose = "explain"
    return Reading(purpose, topic, core if purpose == "explain" else topic)


def _framed(core: str) -> tuple[Purpose, str]:
    if found := _HAS_A_PROPERTY.fullmatch(core):
        return "define", f"{found['property']} {found['thing']}"
    if (found := _KIND_OF_EXAMPLE.search(core)) and (topic := _unless_only_adjectives(found["topic"])):
        return "example", topic
    if not re.search(r"[.?!] \w", core):  # Several sentences are a problem or a story, and have no frame.
        for purpose, frames in _FRAMES.items():
            for frame in frames:
                if found := re.fullmatch(frame, core, re.IGNORECASE):
                    return purpose, _ARTICLE.sub("", found["topic"] or "")
    asks = re.match(r"(how|why|when|where|which|what|is|are|do|does|can|should)\b", core, re.IGNORECASE)
    return "explain" if asks or len(core.split()) > 3 else "define", _ARTICLE.sub("", core)


def _unless_only_adjectives(phrase: str) -> str:
    """ "A titration example" names a topic, and "a more detailed example" does not."""
    words = [
        word for word in phrase.split() if word not in _ASKS_FOR_WORK and not _PLAIN_ADJECTIVE.fullmatch(word)
    ]
    return (
        "" if all(word in STOPWORDS or _ADJECTIVE_ENDING.search(word) for word in words) else " ".join(words)
    )


def _work_topic(core: str) -> str:
    if (found := _WORK_ON.match(core)) and not _only_asks(topic := _tidy(found["topic"])):
        # "Quiz me with 10 questions on aliasing" has a second frame. "The test for stability" is a topic.
        inner = None if topic.lower().startswith("the ") else _WORK_ON.match(topic)
        if inner and _only_asks(topic[: inner.start("topic")]):
            topic = _tidy(inner["topic"])
        return _ARTICLE.sub("", topic)
    words = core.split()  # "some sampling problems"
    named = [index for index, word in enumerate(words) if not _only_asks(word)]
    return _tidy(" ".join(words[named[0] : named[-1] + 1])) if named else ""


def _only_asks(text: str) -> bool:
    words = (word.strip(",.?!") for word in text.lower().split())
    return all(
        not word or word in _ASKS_FOR_WORK or word in STOPWORDS or word.isdigit() or re.fullmatch(_WORK, word)
        for word in words
    )


def _names_something(topic: str, idle: frozenset[str]) -> bool:
    return any(word not in idle and word not in STOPWORDS for word in tokens(topic))


def _tidy(text: str) -> str:
    return re.sub(r"\s+(?=[,.?!])", "", " ".join(text.split())).strip(" ,.?!:;")
