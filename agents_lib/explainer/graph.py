"""The explainer: it always chooses the course's own words, and a model, if there is one, writes from them."""

from functools import partial
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage
from langchain_core.messages.tool import tool_call
from langgraph.config import get_stream_writer
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from pydantic import Field, InstanceOf

from agents_lib.explainer.briefing import briefing, tokens_in, with_pictures, within_budget
from agents_lib.explainer.quoting import Explanation, explain
from agents_lib.explainer.searching import may_be_read, search_tool
from agents_lib.explainer.summaries import summarise, to_write_from
from agents_lib.explainer.writing import Draft, write_answer
from agents_lib.model import Model, ModelError
from agents_lib.state import Finding, Relevance, Report, Task
from core_lib.markup import escape
from rag_lib.answers.excerpts import Excerpt
from rag_lib.library import Library

Update = dict[str, Any]

MOST_CALLS = 4  # In one round of searching.
REFUSES_TOOLS = (400, 404, 422)  # How servers answer when their model takes none.
UNSURE = "I am not sure that the course answers that, so check this against its passages."
TOO_MANY = "That is too many searches at once."
AS_PRINTED = HumanMessage("Those passages, as they were printed:")


class ExplainerReport(Report):
    explanation: InstanceOf[Explanation] | None = None


class ExplainerState(Task, ExplainerReport):
    read: list[InstanceOf[Excerpt]] = Field(default=[], description="The passages that the model has.")
    dialogue: list[InstanceOf[BaseMessage]] = Field(default=[], description="Emptied when it is over.")
    searches: int = Field(default=0, description="The rounds that are left.")


def build_explainer(library: Library, model: Model | None = None) -> CompiledStateGraph[Any, Any, Any, Any]:
    graph = StateGraph(ExplainerState, input_schema=Task, output_schema=ExplainerReport)
    graph.add_node("quote", partial(quote, library))
    graph.add_edge(START, "quote")
    if model:
        for node in (gather, write, search):
            graph.add_node(node.__name__, partial(node, library, model))
        graph.add_conditional_edges("quote", mode, {"quoted": END, "written": "gather"})
        graph.add_conditional_edges("gather", has_passages, {"passages": "write", "none": END})
        graph.add_conditional_edges("write", wants_more, {"calls probe_topic": "search", "done": END})
        graph.add_edge("search", "write")
    return graph.compile(checkpointer=False)


def quote(library: Library, state: ExplainerState) -> Update:
    relevance, course = _relevance(state), library.course(state.course)
    told = [message.text for message in state.history if message.role == "tutor" and relevance.follow_up]
    explanation = (
        explain(course, relevance, " ".join(told), brief=bool(state.preferences.get("brief")))
        if relevance.topic
        else summarise(course, relevance)
    )
    return {"explanation": explanation, "finding": _finding(explanation, relevance)}


def mode(state: ExplainerState) -> str:
    relevance = _relevance(state)
    wants_prose = relevance.purpose != "locate" if relevance.topic else relevance.purpose == "overview"
    return "written" if wants_prose and not state.quoted else "quoted"


def gather(library: Library, model: Model, state: ExplainerState) -> Update:
    """The quoted passages, and as many more as the budget holds."""
    assert state.explanation
    relevance, course = _relevance(state), library.course(state.course)
    if relevance.topic:
        read = within_budget(filter(may_be_read, state.explanation.excerpts), model.passage_tokens)
        search = search_tool(course, relevance, read, model.passage_tokens - sum(map(tokens_in, read)))
        more = search.invoke(tool_call(name=search.name, args={"topic": relevance.question}, id=""))
        read, prompt, searches = read + (more.artifact or []), "explain", model.searches
    else:
        read, prompt, searches = to_write_from(state.explanation, model.passage_tokens), "summarise", 0
    question = state.intent.question if state.intent.kind == "explain" else relevance.question
    brief = bool(state.preferences.get("brief"))
    *before, asked = briefing(model, question, read, state.history, brief=brief, prompt=prompt)
    dialogue = [*before, with_pictures(asked, course, read) if model.sees_images else asked]
    return {"read": read, "dialogue": dialogue, "searches": searches}


def write(library: Library, model: Model, state: ExplainerState) -> Update:
    """Leaves the quoted finding in place if the model fails."""
    assert state.finding and state.explanation
    relevance, quoted = _relevance(state), state.explanation.excerpts or state.read[:1]
    tools = [search_tool(library.course(state.course), relevance, [], 0)] if state.searches else []
    try:
        draft = write_answer(model, state.dialogue, state.read, quoted, tools=tools, emit=get_stream_writer())
    except ModelError as error:
        if tools and getattr(error.__cause__, "status_code", None) in REFUSES_TOOLS:
            return write(library, model, state.model_copy(update={"searches": 0}))
        return {"finding": state.finding.model_copy(update={"model_failed": True}), "dialogue": []}
    if tools and draft.reply.tool_calls:
        return {"dialogue": [*state.dialogue, draft.reply]}
    return {"finding": written(state, draft), "dialogue": []}


def search(library: Library, model: Model, state: ExplainerState) -> Update:
    """Answers the model's calls, which share one more budget of passages."""
    course, asked = library.course(state.course), state.dialogue[-1]
    assert isinstance(asked, AIMessage)
    found: list[Excerpt] = []
    results: list[BaseMessage] = []
    for call in asked.tool_calls[:MOST_CALLS]:
        share = model.passage_tokens // min(len(asked.tool_calls), MOST_CALLS)
        results.append(
            result := search_tool(course, _relevance(state), state.read + found, share).invoke(call)
        )
        found += result.artifact or []
    results += [ToolMessage(TOO_MANY, tool_call_id=call["id"]) for call in asked.tool_calls[MOST_CALLS:]]
    if model.sees_images and isinstance((pictures := with_pictures(AS_PRINTED, course, found)).content, list):
        results.append(pictures)
    return {"read": state.read + found, "dialogue": state.dialogue + results, "searches": state.searches - 1}


def has_passages(state: ExplainerState) -> str:
    return "passages" if state.read else "none"


def wants_more(state: ExplainerState) -> str:
    return "calls probe_topic" if state.dialogue else "done"


def written(state: ExplainerState, draft: Draft) -> Finding:
    assert state.finding and state.explanation
    cited = {(each.document.path, spot.page) for each in draft.excerpts for spot in each.spots}
    readings = [each for each in state.explanation.readings if (each.path, each.page) not in cited]
    found = "nearest" if state.finding.found == "nothing" else state.finding.found
    parts = [UNSURE * (state.finding.found == "nearest"), draft.markdown]
    explanation = Explanation(found, "\n\n".join(filter(None, parts)), draft.excerpts, readings)
    finding = _finding(explanation, _relevance(state))
    finding.detail |= {
        "mode": "written",
        "prose": draft.prose,
        "passages": [each.markdown for each in draft.read],
        "read": [{"path": each.document.path} for each in draft.read],  # Locking one withholds the reply.
    }
    return finding


def _finding(explanation: Explanation, relevance: Relevance) -> Finding:
    return Finding(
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


def _relevance(state: Task) -> Relevance:
    """The relevancer's, or for a task built by hand, the request as it stands."""
    text = state.intent.question if state.intent.kind == "explain" else ""
    return state.relevance or Relevance(purpose="explain", topic=text, question=text, in_scope=True)


def _with_caveat(text: str, relevance: Relevance) -> str:
    """It comes first, since pointers to further reading come last."""
    return "\n\n".join(filter(None, [escape(relevance.caveat or ""), text]))
