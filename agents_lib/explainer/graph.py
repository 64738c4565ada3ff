"""The explainer: it always chooses the course's own words, and a model, if there is one, writes from them."""

from functools import partial
from typing import Any

from langgraph.config import get_stream_writer
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from agents_lib.explainer.quoting import Explanation, Quoter
from agents_lib.explainer.writing import evidence_for, write_answer
from agents_lib.model import Model, ModelError
from agents_lib.state import Citation, Finding, Relevance, Report, Task
from core_lib.markup import escape
from rag_lib.library import Library

Update = dict[str, Any]
NOTHING_NEW = "I have quoted all that the course says on that. Ask about one part of it, or try an exercise."


class ExplainerReport(Report):
    explanation: Explanation = Explanation()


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
    relevance = _relevance(state)
    told = (
        [message.text for message in state.history if message.role == "tutor"] if relevance.follow_up else []
    )
    quoter = Quoter(library.course(state.course), relevance, said=" ".join(told))
    explanation = quoter.explain(brief=bool(state.preferences.get("brief")))
    text = explanation.markdown
    if not explanation.shown and not explanation.opening:
        text = f"{NOTHING_NEW}\n\n{text}".strip()
    citations = [excerpt.citation for excerpt in explanation.shown]
    return {"explanation": explanation, "finding": _finding(relevance, text, citations, "quoted")}


def mode(model: Model | None, state: ExplainerState) -> str:
    wants_prose = _relevance(state).purpose != "locate" and _relevance(state).topic
    return "written" if model and not state.quoted and state.explanation.shown and wants_prose else "quoted"


def write(model: Model | None, state: ExplainerState) -> Update:
    """Leaves the quoted finding in place if the model fails, or writes nothing that the passages support."""
    assert model is not None and state.finding is not None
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
    return {"finding": _finding(relevance, draft.text, draft.citations, "written")}


def _relevance(state: Task) -> Relevance:
    """The relevancer's, or for a task built by hand, the request as it stands."""
    text = state.intent.question if state.intent.kind == "explain" else ""
    return state.relevance or Relevance(purpose="explain", topic=text, question=text, in_scope=True)


def _finding(relevance: Relevance, text: str, citations: list[Citation], mode: str) -> Finding:
    text = "\n\n".join(filter(None, [text, escape(relevance.caveat or "")]))
    return Finding(
        route="explain", text=text, citations=citations, answered=bool(citations), detail={"mode": mode}
    )
