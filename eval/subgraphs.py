"""Putting a notebook's subgraph in the tutor, and checking that it answers as the library's does."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from textwrap import shorten
from typing import TYPE_CHECKING, Any

import pandas as pd

from core_lib.identity import GUEST, Caller
from tutor_app.home import Home

if TYPE_CHECKING:  # The team is slow to import, and the first notebooks do without it.
    from agents_lib.stores.threads.replies import Reply
    from agents_lib.supervisor.graph import Specialist
    from agents_lib.tutor import Tutor


def nodes_of(graph: Any) -> dict[str, Any]:
    """A compiled graph's nodes by name, for a notebook to use those that it does not write."""
    return {name: spec.runnable for name, spec in graph.builder.nodes.items()}


def graph_shape(graph: Any) -> set[tuple[str, str, bool]]:
    """A compiled graph's edges, as source, target and whether the edge is conditional."""
    return {(edge.source, edge.target, edge.conditional) for edge in graph.get_graph().edges}


def tutor_with(home: Home, **graphs: Specialist) -> Tutor:
    """The home's tutor with these graphs, named by their routes, in place of the library's."""
    from tutor_app.team_wiring import build_tutor

    return build_tutor(home, graphs)  # type: ignore[arg-type]


def side_by_side(
    ours: Tutor, theirs: Tutor, conversations: Iterable[Sequence[str]], caller: Caller = GUEST
) -> pd.DataFrame:
    """A row for each turn. Give the tutors a home each, since a conversation changes what is stored."""
    rows = []
    for number, messages in enumerate(conversations, start=1):
        for message in messages:
            reply, other = (
                each.ask(message, caller, None, f"side by side {number}") for each in (ours, theirs)
            )
            start = shorten(reply.answer, 70, placeholder="…")
            rows.append((number, message, "+".join(reply.routes), start, _seen(reply) == _seen(other)))
    table = pd.DataFrame(rows, columns=["conversation", "message", "routes", "our reply", "same"])
    return table.set_index(["conversation", "message"])


def _seen(reply: Reply) -> tuple[object, ...]:
    """All that a student is shown, without the ids that differ from run to run."""
    buttons = [control.label for finding in reply.findings for control in finding.controls]
    return reply.answer, reply.routes, reply.citations, reply.found, reply.verdict, buttons
