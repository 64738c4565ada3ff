"""The explainer: it always chooses the course's own words, and a model, if there is one, writes from them."""

from functools import partial
from typing import Any

from langgraph.config import get_stream_writer
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from pydantic import InstanceOf

from agents_lib.explainer.quoting import Explanation, explain
from agents_lib.explainer.summaries import summarise
from agents_lib.explainer.writing import evidence_for, write_answer
from agents_lib.model import Model, ModelError
from agents_lib.state import Finding, Relevance, Report, Task
from core_lib.markup import escape
from rag_lib.library import Library

Update = dict[str, Any]


class ExplainerReport(Report):
    explanation: InstanceOf[Explanation] | None = None


class ExplainerState(Task, ExplainerReport):
    pass


def build_explainer(library: Library, model: Model | None = None) -> CompiledStateGraph[Any, Any, Any, Any]:
    graph = StateGraph(ExplainerState, input_schema=Task, output_schema=ExplainerReport)
    graph.add_node("quote", partial(quote, library))
    graph.add_node("write", partial(write, model))
    graph.add_edge(START, "quote")
    graph.add_conditional_edges("quote", partial(mode, model), {"quoted": END, "written": "write"})
    graph.add_edge("write", END)
    return graph.compile(checkpointer=False)


def quote(library: Library, state: ExplainerState) -> Update:
    relevance, course = _relevance(state), library.course(state.course)
    told = [message.text for message in state.history if message.role == "tutor" and relevance.follow_up]
    explanation = (
        explain(course, relevance, " ".join(told), brief=bool(state.preferences.get("brief")))
        if relevance.topic
        else summarise(course, relevance)
    )
    finding = Finding(
        route="explain",
        text=_with_caveat(explanation.markdown, relevance),
        citations=explanation.citations,
        found=explanation.found,
        answered=explanation.found == "answer",
        detail={
            "mode": "quoted",
            "pages": [len(each.spots) for each in explanation.excerpts],  # Each quotation's citations.
            "readings": [each.model_dump(mode="json") for each in explanation.readings],
        },
    )
    return {"explanation": explanation, "finding": finding}


def mode(model: Model | None, state: ExplainerState) -> str:
    wants_prose = _relevance(state).purpose != "locate" and _relevance(state).topic
    has_passages = state.explanation and state.explanation.excerpts
    return "written" if model and not state.quoted and has_passages and wants_prose else "quoted"


def write(model: Model | None, state: ExplainerState) -> Update:
    """Leaves the quoted finding in place if the model fails, or writes nothing that the passages support."""
    assert model is not None and state.finding and state.explanation
    relevance, emit = _relevance(state), get_stream_writer()
    evidence = evidence_for(state.explanation)
    question = relevance.question
    try:
        draft = write_answer(model, question, evidence, brief=bool(state.preferences.get("brief")), emit=emit)
    except ModelError:
        return {"finding": state.finding.model_copy(update={"model_failed": True})}
    if not draft.citations:
        return {}
    draft.finish(state.explanation.read_on)
    detail = {"mode": "written", "readings": state.finding.detail["readings"]}
    written = {"text": _with_caveat(draft.text, relevance), "citations": draft.citations, "detail": detail}
    return {"finding": state.finding.model_copy(update=written)}


def _relevance(state: Task) -> Relevance:
    """The relevancer's, or for a task built by hand, the request as it stands."""
    text = state.intent.question if state.intent.kind == "explain" else ""
    return state.relevance or Relevance(purpose="explain", topic=text, question=text, in_scope=True)


def _with_caveat(text: str, relevance: Relevance) -> str:
    """It comes first, since pointers to further reading come last."""
    return "\n\n".join(filter(None, [escape(relevance.caveat or ""), text]))
