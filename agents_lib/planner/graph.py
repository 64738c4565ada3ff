from datetime import date
from functools import partial
from typing import Any

from langchain_core.runnables import Runnable
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from pydantic import BaseModel

from agents_lib.model import Model, ModelError
from agents_lib.planner.advice import advice, countdown
from agents_lib.planner.briefing import by_need, new_brief
from agents_lib.planner.changing import MAX_DAYS, changed
from agents_lib.planner.contents import MOST_OBJECTIVES, draft_plan
from agents_lib.planner.plan import Brief, StudyPlan, Unit, in_words
from agents_lib.planner.units import NO_SUBJECT, units_for
from agents_lib.practice.problems.catalogue import catalogue_of
from agents_lib.practice.progress import Kept, Progress, ProgressStore
from agents_lib.state import Approval, Finding, Relevance, Report, Task
from agents_lib.understanding.intents import EditPlan, MakePlan, ShowPlan, ShowProgress, Subject
from core_lib.errors import UserError
from core_lib.markup import escape
from rag_lib.library import Library
from rag_lib.searching.filters import matching, to_json
from rag_lib.searching.keywords import terms

Update = dict[str, Any]

MEMORY = "plan"
DRAFT = (
    "plan_draft"  # Proposed and not yet settled. It outlives its approval, which a change of subject drops.
)
QUESTION = "Shall I keep this plan? Say yes, no, or what to change (“make it 2 hours”, “only lecture 3”)."
HOW_TO_CHANGE = (
    "I could not tell what to change. I can change the length, the days, the lectures and their order, "
    "the practice and the breaks."
)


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
        self.relevancer = relevancer

    def note_exam_date(self, state: PlannerState) -> Update:
        intent = state.intent
        if isinstance(intent, ShowProgress) and intent.unclear_day:
            raise UserError("I could not be sure of that date. Write it like “12 May”.")
        if isinstance(intent, ShowProgress | MakePlan) and intent.exam_day:
            self._progress(state).set_exam_date(intent.exam_day)
        return {"lead": countdown(self._progress(state).exam_date(), self._today())}

    def choose(self, state: PlannerState) -> str:
        if state.decision and state.decision.verdict != "edit":
            return "settle"
        if isinstance(state.intent, EditPlan) and self._latest(state):
            return "revise"
        return {"make_plan": "scope", "show_progress": "advise"}.get(state.intent.kind, "recall")

    def scope(self, state: PlannerState) -> Update:
        wish, relevance = state.intent, state.relevance or NO_SUBJECT
        assert isinstance(wish, MakePlan)
        if relevance.follow_up and (wish.covers != "subject" or wish.exam_day):
            relevance = NO_SUBJECT
        progress, length = self._progress(state), wish.length.model_copy()
        # Time for each day, or an exam's date and no time at all, means every day until the exam.
        if (
            not length.days
            and (exam := progress.exam_date())
            and (length.per == "day" or (wish.exam_day and not length.minutes))
        ):
            length.days = min(MAX_DAYS, max(1, (exam - self._today()).days))
        brief = new_brief(self.library.course(state.course), wish.covers, relevance, progress.topics())
        return {"brief": changed(brief, wish.changes, length, partial(self._units, state))}

    def revise(self, state: PlannerState) -> Update:
        """A change that cannot be made leaves the plan on offer as it was."""
        brief, wish = self._still_open_to(state, Brief(**self._latest(state)["brief"])), state.intent
        assert isinstance(wish, EditPlan)
        try:
            revised = changed(brief, wish.changes, wish.length, partial(self._units, state))
            problem = "" if revised != brief or wish.changes or wish.length.minutes else HOW_TO_CHANGE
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
        if (
            exam
            and plan.days == 1
            and (days := (exam - self._today()).days) > 1
            and plan.minutes / days >= 20
        ):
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
        return {"finding": finding, "notes": {DRAFT: action}, "focus": _focus_on(state.plan, state.relevance)}

    def settle(self, state: PlannerState) -> Update:
        assert state.decision
        if state.decision.verdict == "decline":
            finding = Finding(route="plan", text="All right, I have dropped that plan.")
            return {"finding": finding, "notes": {DRAFT: None}}
        plan = StudyPlan(**state.decision.approval.action)
        approval, progress = state.decision.approval, self._progress(state)
        kept = Kept(
            id=approval.id,
            at=progress.clock(),
            title=plan.title,
            markdown=plan.timetable(),
            data=approval.action,
        )
        progress.keep("plan", kept)
        text = (
            f"I have kept your plan for {escape(plan.title)}. Say “show my plan” to "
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
        if not (latest := self._latest(state)):
            text = "You have kept no plan yet. Ask for one, with a topic or a length."
            return {"finding": Finding(route="plan", text=text)}
        plan, paths = StudyPlan(**latest), self._open_paths(state)
        plan.readings = [each for each in plan.readings if each.citation.path in paths]
        plan.concepts = [each for each in plan.concepts if not each.citation or each.citation.path in paths]
        is_draft = latest == (state.decision.approval.action if state.decision else state.memory.get(DRAFT))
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

    def _latest(self, state: PlannerState) -> dict[str, Any]:
        """The plan that "it" means: the one on offer, else this thread's draft, else the last one kept."""
        wanted = state.intent.plan_id if isinstance(state.intent, ShowPlan) else ""
        if not wanted and (
            draft := state.decision.approval.action if state.decision else state.memory.get(DRAFT)
        ):
            return draft
        return next((each.data for each in self._progress(state).plans() if wanted in ("", each.id)), {})

    def _units(self, state: PlannerState, subject: Subject) -> list[Unit]:
        found = self.relevancer.invoke(
            Task(**dict(state) | {"intent": MakePlan(subject=subject), "focus": None, "topic": ""})
        )
        units = (
            [] if found.get("finding") else units_for(self.library.course(state.course), found["relevance"])
        )
        if not units:
            raise UserError("This course has nothing on that. Name one of its topics or lectures.")
        return by_need(units, self._progress(state).topics())

    def _open_paths(self, state: PlannerState) -> set[str]:
        """A plan may be older than a lock."""
        return {document.path for document in self.library.course(state.course).documents()}

    def _still_open_to(self, state: PlannerState, brief: Brief) -> Brief:
        paths = self._open_paths(state)
        return brief.model_copy(update={"units": [unit for unit in brief.units if unit.path in paths]})

    def _progress(self, state: PlannerState) -> Progress:
        return self.store.of(state.caller, self.library.resolve(state.course))

    def _today(self) -> date:
        return self.library.clock().astimezone().date()


def _focus_on(plan: StudyPlan, asked: Relevance | None) -> Relevance:
    """So that "quiz me" is then on the plan's lectures."""
    topic = asked.topic if asked and asked.topic == plan.topic else ""
    where = to_json(matching(lecture=plan.lectures)) if plan.lectures and not topic else None
    named = plan.lectures if where else []
    return Relevance(
        purpose="plan", topic=topic, question=topic, in_scope=True, named_lectures=named, filter=where
    )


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
