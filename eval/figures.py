"""One plot style, and graphs drawn with matplotlib, since LangGraph's own PNGs need a web service."""

from typing import Any

import matplotlib.pyplot as plt
import networkx as nx
import pandas as pd
from cycler import cycler
from langgraph.graph import END, START
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY = COLOURS = (
    "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#777777"
)  # fmt: skip


def use_style() -> None:
    plt.rcParams.update(
        {
            "figure.figsize": (7.5, 3.6),
            "figure.dpi": 90,
            "figure.constrained_layout.use": True,
            "axes.prop_cycle": cycler(color=COLOURS),
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.grid": True,
            "axes.axisbelow": True,
            "axes.titlelocation": "left",
            "axes.titlesize": 11,
            "grid.alpha": 0.25,
            "legend.frameon": False,
        }
    )


def draw_intervals(axes: Axes, comparison: pd.DataFrame, title: str, highlight: str = "") -> None:
    """The paired gains of `eval.metrics.compare`, a row for each system."""
    for row, (system, each) in enumerate(comparison.iterrows()):
        colour = ORANGE if system == highlight else BLUE
        axes.plot([each["gain low"], each["gain high"]], [-row, -row], color=colour)
        axes.plot(each["gain"], -row, "o", color=colour)
    axes.axvline(0, color=GREY, linewidth=1)
    axes.set_yticks(range(0, -len(comparison), -1), comparison.index)
    axes.set(title=title, xlabel="paired gain, with its 95% interval")


def graph_shape(graph: Any) -> set[tuple[str, str, bool]]:
    """A compiled graph's edges, as source, target and whether the edge is conditional."""
    return {(edge.source, edge.target, edge.conditional) for edge in graph.get_graph().edges}


def draw_graph(graph: Any) -> None:
    """A compiled graph from left to right. Conditional edges are dashed."""
    edges = graph.get_graph().edges
    columns = _columns([(edge.source, edge.target) for edge in edges])
    places = {
        node: (x, (len(column) - 1) / 2 - y)
        for x, column in enumerate(columns)
        for y, node in enumerate(column)
    }
    height = max(map(len, columns)) / 2 + 0.7
    figure, axes = plt.subplots(figsize=(min(1.7 * len(columns), 13), 1.15 * height + 0.6), layout=None)
    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(-height, height))
    axes.set_axis_off()
    boxes = {}
    for node, (x, y) in places.items():
        fill, line = ("#EEEEEE", GREY) if node in (START, END) else ("#DCECF7", BLUE)
        frame = {"boxstyle": "round,pad=0.45", "facecolor": fill, "edgecolor": line}
        boxes[node] = axes.text(x, y, node.strip("_"), ha="center", va="center", bbox=frame).get_bbox_patch()
    figure.draw_without_rendering()  # Sizes the boxes, so that arrows stop at their borders.
    for edge in edges:
        (x0, y0), (x1, y1) = places[edge.source], places[edge.target]
        if edge.source == edge.target:
            axes.text(x0, y0 + 0.42, "↻", ha="center", color=GREY, size=14)
            continue
        bend = 0 if x1 - x0 == 1 else (0.5 if y0 + y1 < 0 else -0.5) / max(1, abs(x1 - x0)) ** 0.8
        axes.add_patch(
            FancyArrowPatch(
                (x0, y0),
                (x1, y1),
                patchA=boxes[edge.source],
                patchB=boxes[edge.target],
                arrowstyle="-|>",
                mutation_scale=12,
                color=GREY,
                linestyle="--" if edge.conditional else "-",
                connectionstyle=f"arc3,rad={bend}",
            )
        )
        if edge.data:
            middle = axes.transData.transform([(x0, y0), (x1, y1)])
            across = (middle[1] - middle[0])[::-1] * (1, -1)
            x, y = axes.transData.inverted().transform(middle.mean(axis=0) + bend * across / 2)
            axes.text(x, y + 0.08, str(edge.data), ha="center", va="bottom", size=8, color="#444444")
    plt.show()


def _columns(edges: list[tuple[str, str]]) -> list[list[str]]:
    """Nodes by their longest way from the start, with the edges that close a loop left out."""
    depth = nx.single_source_shortest_path_length(nx.DiGraph(edges), START)
    forward = nx.DiGraph()
    forward.add_nodes_from(node for edge in edges for node in edge)
    for source, target in sorted(edges, key=lambda edge: depth.get(edge[0], len(edges))):
        if not nx.has_path(forward, target, source):
            forward.add_edge(source, target)
    return [sorted(column) for column in nx.topological_generations(forward)]
