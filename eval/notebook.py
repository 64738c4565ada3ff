"""What every notebook imports: a private home, named metrics with their floors, and one look for figures."""

import pandas as pd
import scrapbook

from eval.figures import use_style
from eval.graph_drawing import draw_graph
from eval.homes import ROOT, open_home
from eval.langsmith_export import obey_setting
from eval.metrics import gains
from eval.subgraphs import graph_shape, nodes_of, side_by_side, tutor_with

__all__ = [
    "ROOT",
    "beside_real_courses",
    "draw_graph",
    "graph_shape",
    "nodes_of",
    "open_home",
    "record",
    "side_by_side",
    "tutor_with",
]

obey_setting()
use_style()
pd.set_option("display.precision", 3, "display.max_colwidth", 110, "display.width", 140)


def record(name: str, value: float, *, at_least: float | None = None, at_most: float | None = None) -> None:
    """Name a metric, with the bounds that the tests hold it to.

    Bounds are for the default parameters, so missing one does not stop a run on another course.
    """
    scrapbook.glue(name, {"value": float(value), "at_least": at_least, "at_most": at_most})
    bounds = [
        f"{word} {bound:g}"
        for word, bound in (("floor", at_least), ("ceiling", at_most))
        if bound is not None
    ]
    print(f"{name} = {float(value):.4g}", *(f"({bound})" for bound in bounds))


def beside_real_courses(scores: pd.DataFrame, experiment: str, baseline: str) -> pd.DataFrame:
    """This run's gains, and those saved from the same experiment on the real courses taken together."""
    saved = pd.read_csv(ROOT / f"eval/results/real_{experiment}.csv").query("course == 'all'")
    real = saved.assign(course="real courses").set_index(["course", "metric", "system"])
    return pd.concat([gains(scores, baseline, saved["metric"].unique()), real])
