import re
from collections.abc import Callable
from typing import Any, Literal

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from pydantic import BaseModel

from agents_lib.chatter import is_aside
from agents_lib.courses import course_of
from agents_lib.model import Model, ModelError
from agents_lib.routing.consent import read_consent
from agents_lib.smalltalk.names import MAX_CHARACTERS, name_in
from agents_lib.smalltalk.offers import abilities, first_topic
from agents_lib.state import Finding, Report, Task
from core_lib.identity import Caller
from core_lib.markup import escape
from rag_lib.course import Course
from rag_lib.library import Library

Act = Literal["greeting", "farewell", "thanks", "help", "recall", "preference", "assent"]

# The first that matches wins, so "thanks, bye" is a farewell.
ACTS: dict[Act, str] = {
    "recall": r"(what|know|remember).*\b(my name|who i am|my preferences)|who am i",
    "farewell": r"bye|\bcya\b|see (you|ya|u)\b|good ?night|\bg[t2]g\b|"
    r"\blater\b|gotta go|ha(ve|s) to go|farewell|"
    r"that'?s all|done for|take care|i'?m (off|out|leaving|done)|talk to you|adios|signing off|nice (day|talking)",
    "thanks": r"thank|\bth[xn]|\bty\b|cheers|appreciate|helpful|helped|lifesaver|gracias|merci",
    "help": r"^$|\bhelp\b|what (can|do) (you|u|i)|(who|what) are (you|u)|"
    r"are (you|u) an?\b|your name|how do|a question",
    "greeting": r"\b(hi+|he+y+|hello|hiya|howdy|yo|sup|morning|afternoon|"
    r"evening|greetings|hola|bonjour|salam)\b|"
    r"how are (you|u)|what'?s up|how'?s it going|i'?m back",
    "assent": r"^\W+$|^\W*(cancel|ok|k|y|yes|yeah?|yep|no|nope|nah|sure|cool|nice|"
    r"great|awesome|perfect|alright|got it|confirm|"
    r"oh|i see|i understand|makes sense|lol|haha|sorry|never ?mind)",
}
PREFERENCES: dict[str, tuple[dict[str, Any], str]] = {
    r"forget my name": ({"name": ""}, "I have forgotten the name you gave me."),
    r"\b(short|shorter|brief|concise)\b": ({"brief": True}, "I will keep my answers short."),
    r"\b(detailed|full|long|longer) (answers|explanations)": ({"brief": False}, "I will answer in full."),
    r"only quote": ({"quoted": True}, "I will answer only in the course's own words."),
    r"written answers": ({"quoted": False}, "I will write answers out whenever a language model is set up."),
}


class Remark(BaseModel):
    """What a student's passing remark does, and their name if they give it."""

    act: Act
    name: str | None = None


class SmalltalkReport(Report):
    remark: Remark | None = None


class SmalltalkState(Task, SmalltalkReport):
    model_failed: bool = False


def build_smalltalk(
    library: Library, model: Model | None, name_on_record: Callable[[Caller], str] = lambda caller: ""
) -> CompiledStateGraph[Any, Any, Any, Any]:
    def read(state: SmalltalkState) -> dict[str, Any]:
        text = state.request.text
        remark = read_remark(text)
        if remark or not model or state.quoted:
            return {"remark": remark or Remark(act="help")}
        try:
            remark = model.decide("smalltalk", Remark, message=text)
        except ModelError:
            return {"remark": Remark(act="help"), "model_failed": True}
        said = remark.name and remark.name in text and len(remark.name) <= MAX_CHARACTERS
        return {"remark": remark if said else Remark(act=remark.act)}

    def answer(state: SmalltalkState) -> dict[str, Any]:
        assert state.remark
        prefer: dict[str, Any] = {"name": state.remark.name} if state.remark.name else {}
        if state.remark.act == "preference" and (chosen := _preference(state.request.text)):
            prefer, text = prefer | chosen[0], chosen[1]
        else:
            name = state.remark.name or state.preferences.get("name") or name_on_record(state.caller)
            text = _words(state, state.remark, escape(name), course_of(library, state.course))
        detail = state.remark.model_dump()
        finding = Finding(route="smalltalk", text=text, detail=detail, model_failed=state.model_failed)
        return {"finding": finding, "prefer": prefer}

    graph = StateGraph(SmalltalkState, input_schema=Task, output_schema=SmalltalkReport)
    graph.add_sequence([read, answer])
    graph.add_edge(START, "read")
    graph.add_edge("answer", END)
    return graph.compile(checkpointer=False, name="smalltalk")


def read_remark(text: str) -> Remark | None:
    name = name_in(text)
    if _preference(text):
        return Remark(act="preference", name=name)
    act = next((act for act, cue in ACTS.items() if re.search(cue, text.lower().replace("’", "'"))), None)
    if is_aside(text):
        return Remark(act="assent")
    if name and act != "farewell":
        return Remark(act="greeting", name=name)
    return Remark(act=act, name=name) if act else None


def _preference(text: str) -> tuple[dict[str, Any], str] | None:
    return next((chosen for cue, chosen in PREFERENCES.items() if re.search(cue, text.lower())), None)


def _muses(text: str) -> bool:
    return is_aside(text) and not read_consent(text).verdict


def _words(task: Task, remark: Remark, name: str, course: Course | None) -> str:
    to_name, title, topic = (
        f", {name}" if name else "",
        escape(course.title if course else "your courses"),
        escape(task.topic),
    )
    match remark.act:
        case "greeting" if remark.name:
            return f"Nice to meet you, {name}. I am the tutor for {title}."
        case "greeting" if topic:
            return f"Hello{to_name}! We were on {topic}. Carry on with that, or ask me something new."
        case "greeting":
            example = f" For a start, try “explain {topic}”." if (topic := first_topic(course)) else ""
            return f"Hello{to_name}! I can explain {title}, quiz you on it and plan your revision.{example}"
        case "farewell":
            return f"Goodbye{to_name}, and good luck with {topic or 'your studies'}."
        case "thanks":
            return f"You are welcome{to_name}." + f" Say “quiz me” to see whether {topic} has stuck." * bool(
                topic
            )
        case "recall":
            known = (
                f"I call you {name}." if name else "I do not know your name yet. Say “call me” and your name."
            )
            return known + " You asked for short answers." * bool(task.preferences.get("brief"))
        case "assent" if task.request.steers or _muses(task.request.text):
            return "Take your time."
        case "assent":
            return "All right. Nothing is waiting for your confirmation. What would you like to do next?"
    return f"I am an automated tutor for {title}. {abilities(course)}"
