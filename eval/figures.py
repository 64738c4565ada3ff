"""One plot style, paired gains, and regions drawn on a page."""

from collections.abc import Iterable, Mapping
from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pymupdf
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle

from rag_lib.documents import Box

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
    axes.set(title=title, xlabel="paired gain, with its 95% interval", ylim=(0.5 - len(comparison), 0.5))


def draw_gains(table: pd.DataFrame, baseline: str) -> None:
    """The table of `eval.metrics.gains`: a panel for each metric, a row for each system, a colour for each course."""
    rows = table.drop(baseline, level="system").reset_index()
    courses, metrics, systems = (list(rows[level].unique()) for level in ("course", "metric", "system"))
    size = (3.2 * len(metrics) + 1, 1.3 + 0.2 * len(systems) * (len(courses) + 0.5))
    figure, [panels] = plt.subplots(1, len(metrics), figsize=size, sharey=True, squeeze=False)
    for axes, metric in zip(panels, metrics, strict=True):
        for number, course in enumerate(courses):
            own = rows[(rows["metric"] == metric) & (rows["course"] == course)]
            heights = own["system"].map(systems.index) + 0.3 * (number - (len(courses) - 1) / 2)
            axes.hlines(heights, own["gain low"], own["gain high"], color=COLOURS[number])
            axes.plot(own["gain"], heights, "o", color=COLOURS[number], label=course)
        axes.axvline(0, color=GREY, linewidth=1)
        axes.locator_params("x", nbins=5)
        axes.set(title=metric, xlabel=f"difference from {baseline}", ylim=(len(systems) - 0.5, -0.5))
        axes.set_yticks(range(len(systems)), systems)
    if len(courses) > 1:
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=len(courses))
    plt.show()


def draw_regions(
    axes: Axes, pdf: bytes, page: int, regions: Mapping[str, Iterable[Box]], title: str = "", part: float = 1
) -> None:
    """The top `part` of a PDF's page, with each group of boxes in a colour of its own."""
    with pymupdf.open(stream=pdf) as document:
        whole = document[page - 1].rect
        width, height = whole.width, whole.height * part
        picture = document[page - 1].get_pixmap(dpi=110, clip=(0, 0, width, height))
    pixels = np.frombuffer(picture.samples, np.uint8).reshape(picture.height, picture.width, picture.n)
    axes.imshow(pixels, extent=(0, width, height, 0))
    keys = []
    for (name, boxes), colour in zip(regions.items(), cycle(COLOURS)):
        style: dict[str, Any] = {"facecolor": (colour, 0.2), "edgecolor": colour, "linewidth": 0.6}
        keys.append(Patch(label=name, **style))
        for left, top, right, bottom in boxes:
            axes.add_patch(Rectangle((left, top), right - left, bottom - top, **style))
    axes.legend(handles=keys, ncols=4, loc="upper center", bbox_to_anchor=(0.5, 0), fontsize=9)
    axes.set(title=title, xticks=[], yticks=[], xlim=(0, width), ylim=(height, 0))
    axes.spines[:].set(visible=True, color="#CCCCCC")
