import re
from datetime import date
from typing import Any

from langchain_core.runnables import Runnable
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from pydantic import BaseModel

from agents_lib.model import Model, ModelError
from agents_lib.planner.advice import advice, countdown
from agents_lib.planner.briefing import WIDE, changed, new_brief
from agents_lib.planner.contents import MOST_OBJECTIVES, draft_plan
from agents_lib.planner.plan import Brief, StudyPlan, in_words
from agents_lib.planner.scope import NO_SUBJECT, aware_of_plans
from agents_lib.planner.wishes import asks_for_its_plan, edits_a_plan, exam_day_in, length_in
from agents_lib.practice.problems.catalogue import catalogue_of
from agents_lib.practice.progress import Progress, ProgressStore
from agents_lib.state import Approval, Finding, Relevance, Report, Request, Task
from core_lib.errors import UserError
from core_lib.markup import escape
from rag_lib.keywords import terms
from rag_lib.library import Library

Update = dict[str, Any]

MEMORY = "plan"
DRAFT = (
    "plan_draft"  # Proposed and not yet settled. It outlives its approval, which a change of subject drops.
)
QUESTION = "Shall I keep this plan? Say yes, no, or what to change (“make it 2 hours”, “only lecture 3”)."
HOW_TO_CHANGE = (
    "I could not tell what to change. I can change the length, the lectures, the practice and the breaks."
)
_ASKS_FOR_PLAN = re.compile(
    r"\b(plan|schedule|agenda|timetable|roadmap|prep\w*|cram\w*|start|begin)\b", re.IGNORECASE
)
_ASKS_ADVICE = re.compile(
    r"\b(what|which|where)"
    r"\b.*\b(revise|review|study|focus|work on|go over|practi[sc]e)\b|progress|master(y|ed)|"
    r"weak|bad at|strength|how('?s| am| is)\b.*\b(doing|going)|am i (ready|improving)|\bdue\b",
    re.IGNORECASE,
)
_ASKS_FOR_KEPT = re.compile(
    r"\b(show|see|what (was|is)|what'?s|remind)\b.*\b(my|the)( \w+)? plan\b", re.IGNORECASE
)
_CHANGES_KEPT = re.compile(r"^\W*(change|no breaks|more )", re.IGNORECASE)


class Objectives(BaseModel):
    """What a student should be able to do after following a study plan."""

    objectives: list[str]


class PlannerReport(Report):
    plan: StudyPlan | None = None


class PlannerState(Task, PlannerReport):
    brief: Brief | None = None
    lead: str = ""
    model_failed: bool = False


class Planner:
    """The nodes of the planner's graph."""

    def __init__(
        self, library: Library, model: Model | None, progress: ProgressStore, relevancer: Runnable[Task, Any]
    ) -> None:
        self.library, self.model, self.store = library, model, progress
        self.relevancer = aware_of_plans(relevancer)

    def note_exam_date(self, state: PlannerState) -> Update:
        try:
            day = exam_day_in(state.request.text, self._today())
        except (ValueError, OverflowError):
            raise UserError("I could not be sure of that date. Write it like “12 May”.") from None
        if day:
            self._progress(state).set_exam_date(day)
        return {"lead": countdown(self._progress(state).exam_date(), self._today())}

    def choose(self, state: PlannerState) -> str:
        text, relevance = state.request.text, state.relevance or NO_SUBJECT
        if state.decision and state.decision.verdict != "edit":
            return "settle"
        if asks_for_its_plan(text) or (_ASKS_FOR_KEPT.search(text) and not relevance.topic):
            return "recall"
        if _latest(state) and (edits_a_plan(text) or _CHANGES_KEPT.match(text)):
            return "revise"
        if state.request.steers and edits_a_plan(text):
            return "recall"  # Which says that there is none to change.
        wants_plan = (
            relevance.topic or relevance.named_lectures or length_in(text) or _ASKS_FOR_PLAN.search(text)
        )
        only_asks = _ASKS_ADVICE.search(text) or exam_day_in(text, self._today())
        if only_asks and not wants_plan:
            return "advise"
        return "revise" if state.decision else "scope"

    def scope(self, state: PlannerState) -> Update:
        text, relevance = state.request.text, state.relevance or NO_SUBJECT
        if not (relevance.topic or relevance.named_lectures or WIDE.search(text)) and state.topic:
            relevance = self._read(state, state.topic)
        mastery = self._progress(state).topics()
        return {"brief": new_brief(self.library.course(state.course), text, relevance, mastery)}

    def revise(self, state: PlannerState) -> Update:
        """A change that cannot be made leaves the plan on offer as it was."""
        brief, text = Brief(**_latest(state)["brief"]), state.request.text
        course, mastery = self.library.course(state.course), self._progress(state).topics()
        try:
            revised = changed(course, brief, text, self._read(state, text), mastery)
            problem = HOW_TO_CHANGE if revised == brief else ""
        except UserError as mistake:
            problem = escape(str(mistake))
        if not problem:
            return {"brief": revised}
        return {"finding": Finding(route="plan", text=problem, approvals=_still_open(state))}

    def draft(self, state: PlannerState) -> Update:
        assert state.brief
        catalogue = catalogue_of(self.library, state.course)
        plan = draft_plan(catalogue.course, state.brief, catalogue.defined)
        exam = self._progress(state).exam_date()
        if exam and (days := (exam - self._today()).days) > 1 and plan.minutes / days >= 20:
            plan.remarks.append(
                f"About {in_words(5 * round(plan.minutes / days / 5))} a day gets you through it."
            )
        return {"plan": plan}

    def word_objectives(self, state: PlannerState) -> Update:
        """An objective of the model's is kept only if it names something that the plan covers."""
        assert state.plan
        if not self.model or state.quoted:
            return {}
        covered = [*state.plan.objectives, *(f"{c.term}: {c.meaning}" for c in state.plan.concepts)]
        try:
            written = self.model.decide(
                "objectives", Objectives, topic=state.plan.topic, covered="\n".join(covered)
            )
        except ModelError:
            return {"model_failed": True}
        known = set(terms(" ".join([state.plan.topic, *(concept.term for concept in state.plan.concepts)])))
        kept = [each for each in written.objectives if known & set(terms(each)) and len(each) < 200]
        objectives = list(dict.fromkeys(kept))[:MOST_OBJECTIVES] or state.plan.objectives
        return {"plan": state.plan.model_copy(update={"objectives": objectives})}

    def propose(self, state: PlannerState) -> Update:
        assert state.plan and state.brief
        detail = state.plan.model_dump(mode="json")
        action = detail | {"markdown": state.plan.markdown(), "brief": state.brief.model_dump(mode="json")}
        finding = Finding(
            route="plan",
            text=f"{state.lead}\n\n{state.plan.markdown()}".strip(),
            citations=state.plan.citations,
            approvals=[Approval(route="plan", question=QUESTION, action=action)],
            model_failed=state.model_failed,
            topic=state.plan.topic,
            detail=detail,
        )
        return {"finding": finding, "notes": {DRAFT: action}}

    def settle(self, state: PlannerState) -> Update:
        assert state.decision
        if state.decision.verdict == "decline":
            finding = Finding(route="plan", text="All right, I have dropped that plan.")
            return {"finding": finding, "notes": {DRAFT: None}}
        plan = StudyPlan(**state.decision.approval.action)
        text = (
            f"I have kept your plan for {escape(plan.topic)} "
            f"({in_words(plan.minutes)}). Say “show my plan” to "
            "see it again, “quiz me” to practise, or “book a session” to go through it with a tutor."
        )
        finding = Finding(route="plan", text=text, detail=plan.model_dump(mode="json"))
        return {
            "plan": plan,
            "finding": finding,
            "notes": {MEMORY: state.decision.approval.action, DRAFT: None},
        }

    def recall(self, state: PlannerState) -> Update:
        """A draft comes back with its question. Declining it leaves the plan that was kept before."""
        if not (latest := _latest(state)):
            text = "You have kept no plan in this conversation. Ask for one, with a topic or a length."
            return {"finding": Finding(route="plan", text=text)}
        plan = StudyPlan(**latest)
        is_draft = state.decision or DRAFT in state.memory
        finding = Finding(
            route="plan",
            text=plan.markdown(),
            citations=plan.citations,
            approvals=[Approval(route="plan", question=QUESTION, action=latest)] if is_draft else [],
            detail=plan.model_dump(mode="json"),
        )
        return {"plan": plan, "finding": finding}

    def advise(self, state: PlannerState) -> Update:
        topics, lectures = self._progress(state).topics(), self.library.course(state.course).lectures
        tried = {each.lecture for each in topics}
        untried = [title for number, title in lectures.items() if number not in tried]
        text = f"{state.lead}\n\n{advice(topics, untried, self._today(), state.topic)}".strip()
        detail = {"topics": [each.model_dump(mode="json") for each in topics]}
        return {"finding": Finding(route="plan", text=text, detail=detail, approvals=_still_open(state))}

    def _read(self, state: PlannerState, text: str) -> Relevance:
        task = Task(**dict(state) | {"request": Request(route="plan", text=text), "decision": None})
        reading = self.relevancer.invoke(task)
        if reading.get("finding"):
            raise UserError("This course has nothing on that. Name one of its topics or lectures.")
        return reading["relevance"]

    def _progress(self, state: PlannerState) -> Progress:
        return self.store.of(state.caller, self.library.resolve(state.course))

    def _today(self) -> date:
        return self.library.clock().astimezone().date()


def _latest(task: Task) -> dict[str, Any]:
    """The plan that "it" means: the one on offer, else the last draft, else the one kept. Empty if none."""
    if task.decision:
        return task.decision.approval.action
    return task.memory.get(DRAFT) or task.memory.get(MEMORY, {})


def _still_open(task: Task) -> list[Approval]:
    return [task.decision.approval] if task.decision else []


def build_planner(
    library: Library, model: Model | None, progress: ProgressStore, relevancer: Runnable[Task, Any]
) -> CompiledStateGraph[Any, Any, Any, Any]:
    """The relevancer reads the subject of a change, such as "add the z-transform"."""
    planner = Planner(library, model, progress, relevancer)
    graph = StateGraph(PlannerState, input_schema=Task, output_schema=PlannerReport)
    for node in (
        planner.note_exam_date,
        planner.scope,
        planner.revise,
        planner.settle,
        planner.recall,
        planner.advise,
    ):
        graph.add_node(node)
    graph.add_sequence([planner.draft, planner.word_objectives, planner.propose])
    graph.add_edge(START, "note_exam_date")
    graph.add_conditional_edges(
        "note_exam_date", planner.choose, ["scope", "revise", "settle", "recall", "advise"]
    )
    graph.add_edge("scope", "draft")
    graph.add_conditional_edges("revise", lambda state: END if state.finding else "draft", ["draft", END])
    for last in ("propose", "settle", "recall", "advise"):
        graph.add_edge(last, END)
    return graph.compile(checkpointer=False, name="planner")
