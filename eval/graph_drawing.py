"""A compiled LangGraph drawn with matplotlib, since its own PNGs need a web service."""

from collections.abc import Collection, Hashable, Sequence
from itertools import pairwise
from typing import Any

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
from langgraph.graph import END, START
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch
from matplotlib.path import Path
from scipy.optimize import isotonic_regression

from eval.figures import BLUE, GREY, ORANGE, PURPLE

Point = tuple[float, float]

LETTER, BOX, ROW, LANE, GUTTER = 0.08, 0.3, 0.42, 0.22, 0.5  # Inches.
SWEEPS = 4


def draw_graph(graph: Any, written: Collection[str] = ()) -> None:
    """From left to right. The `written` nodes are orange, conditional edges dashed, and loops go underneath."""
    edges = graph.get_graph().edges
    forward = _without_loops([(edge.source, edge.target) for edge in edges])
    column = {node: x for x, nodes in enumerate(nx.topological_generations(forward)) for node in nodes}
    # A long edge has a waypoint in each column that it crosses, so that it passes between the boxes.
    ways = {(a, b): [a, *((a, b, x) for x in range(column[a] + 1, column[b])), b] for a, b in forward.edges}
    column |= {stop: stop[2] for way in ways.values() for stop in way[1:-1]}
    columns = [[each for each in column if column[each] == x] for x in range(max(column.values()) + 1)]
    y = _heights(columns, nx.DiGraph(step for way in ways.values() for step in pairwise(way)))
    widths = [max(LETTER * len(each.strip("_")) + 0.2 for each in own if each in forward) for own in columns]
    gutters = [
        GUTTER + LETTER * max((len(str(e.data or "")) for e in edges if column[e.source] == x), default=0)
        for x in range(len(columns))
    ]
    starts = np.cumsum([0, *np.add(widths, gutters)])
    left = {each: (starts[x], y[each]) for each, x in column.items()}
    right = {each: (starts[x] + widths[x], y[each]) for each, x in column.items()}

    axes = plt.figure(layout="none").add_axes((0, 0, 1, 1))
    for node in forward:
        colour = GREY if node in (START, END) else ORANGE if node in written else BLUE
        _box(axes, node.strip("_"), left[node], widths[column[node]], colour)
    floor = min(y.values()) - BOX / 2
    for edge in sorted(edges, key=lambda edge: column[edge.source] - column[edge.target]):
        if way := ways.get((edge.source, edge.target)):
            path = _curve([(right[a], left[b]) for a, b in pairwise(way)])
        else:
            floor -= LANE
            path = _loop(right[edge.source], left[edge.target], floor)
        style: dict[str, Any] = {
            "color": GREY if way else PURPLE,
            "linestyle": "--" if edge.conditional else "-",
        }
        axes.add_patch(FancyArrowPatch(path=path, arrowstyle="-|>", mutation_scale=11, **style))
        if edge.data:
            behind = {"facecolor": "white", "edgecolor": "none", "pad": 1}
            across, up = np.asarray(path.vertices)[slice(1, 3) if way else slice(2, 4)].mean(axis=0)
            axes.text(across, up, str(edge.data), ha="center", va="center", size=8, bbox=behind)
    width, top = starts[-1] - GUTTER + 0.2, max(y.values()) + BOX
    axes.set(xlim=(-0.1, width), ylim=(floor - 0.1, top))
    axes.set_axis_off()
    plt.gcf().set_size_inches(width + 0.1, top - floor + 0.1)
    plt.show()


def _without_loops(edges: list[tuple[str, str]]) -> nx.DiGraph:
    depth = nx.single_source_shortest_path_length(nx.DiGraph(edges), START)
    forward = nx.DiGraph()
    forward.add_nodes_from(sorted({node for edge in edges for node in edge}))
    for source, target in sorted(edges, key=lambda edge: depth.get(edge[0], len(edges))):
        if not nx.has_path(forward, target, source):
            forward.add_edge(source, target)
    return forward


def _heights(columns: Sequence[Sequence[Hashable]], steps: nx.DiGraph) -> dict[Hashable, float]:
    """Each stop as near to the level of its neighbours as the others in its column allow."""
    y = {each: 0.0 for own in columns for each in own}
    onwards, back = (columns[1:], steps.pred), (columns[-2::-1], steps.succ)
    for part, neighbours in [onwards, back] * SWEEPS + [onwards]:
        for own in part:
            wish = {each: np.mean([y[n] for n in neighbours.get(each, ())] or y[each]) for each in own}
            order = sorted(own, key=lambda each: (round(wish[each], 6), y[each]))
            room = np.array([ROW if isinstance(each, str) else LANE for each in order])
            stacked = room.cumsum() - room / 2
            levels = isotonic_regression([wish[each] for each in order] - stacked).x + stacked
            y |= dict(zip(order, levels, strict=True))
    return {each: -level for each, level in y.items()}


def _box(axes: Axes, name: str, left: Point, width: float, colour: str) -> None:
    corner, shape = (left[0], left[1] - BOX / 2), "round,pad=0,rounding_size=0.06"
    axes.add_patch(FancyBboxPatch(corner, width, BOX, shape, facecolor=(colour, 0.18), edgecolor=colour))
    axes.text(left[0] + width / 2, left[1], name, ha="center", va="center", size=10)


def _curve(steps: list[tuple[Point, Point]]) -> Path:
    points, codes = [], []
    for (x0, y0), (x1, y1) in steps:
        bend = x1 - 0.12  # The last stretch is level, for the arrowhead.
        points += [(x0, y0), ((x0 + bend) / 2, y0), ((x0 + bend) / 2, y1), (bend, y1), (x1, y1)]
        codes += [Path.LINETO, Path.CURVE4, Path.CURVE4, Path.CURVE4, Path.LINETO]
    return Path(points, [Path.MOVETO, *codes[1:]])


def _loop(source: Point, target: Point, floor: float) -> Path:
    (x0, y0), (x1, y1) = (source[0], source[1] - 0.1), (target[0], target[1] - 0.1)
    return Path([(x0, y0), (x0 + 0.08, y0), (x0 + 0.08, floor), (x1 - 0.2, floor), (x1 - 0.2, y1), (x1, y1)])
