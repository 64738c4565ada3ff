"""One plot style, paired gains, and regions drawn on a page."""

from collections.abc import Iterable, Mapping
from itertools import cycle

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
    axes.set(title=title, xlabel="paired gain, with its 95% interval")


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
        style = {"facecolor": (colour, 0.2), "edgecolor": colour, "linewidth": 0.6}
        keys.append(Patch(label=name, **style))
        for left, top, right, bottom in boxes:
            axes.add_patch(Rectangle((left, top), right - left, bottom - top, **style))
    axes.legend(handles=keys, ncols=3, loc="upper center", bbox_to_anchor=(0.5, 0), fontsize=9)
    axes.set(title=title, xticks=[], yticks=[], xlim=(0, width), ylim=(height, 0))
    axes.spines[:].set(visible=True, color="#CCCCCC")
