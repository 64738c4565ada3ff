"""What two runs come to: paired intervals, a plot, and the questions that changed."""

from base64 import b64encode
from dataclasses import dataclass
from functools import cached_property
from html import escape
from io import BytesIO
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from eval.comparison.turns import COST, QUALITY
from eval.figures import BLUE, GREEN, GREY, RED
from eval.metrics import Interval, paired_interval

SIDES = BEFORE, AFTER = "before", "after"
FEWEST_CHANGED = (
    6  # Five that all go one way are still chance at 5%, though their bootstrap interval excludes 0.
)
LEAST_TIME = 0.25  # A smaller share of the seconds can come from what else the machine is doing.
OUTCOMES = ("worse", "better", "other wording")
SHOWN_INLINE = 3
_FURTHER_READING = r"\s*\*\*Read on.*"
_LEGEND = (
    "low to high is the change's paired 95% interval. unclear: it includes 0, or under "
    f"{FEWEST_CHANGED} questions differ, so ask more."
)
_STYLE = """<style>
.comparison {font: 15px/1.45 system-ui, sans-serif; max-width: 80em}
.comparison table {border-collapse: collapse; margin: 1em 0}
.comparison th, .comparison td {padding: .25em .7em; border: 0; border-bottom: 1px solid #8884; text-align: right}
.comparison .replies {width: 100%; table-layout: fixed}
.comparison .replies :is(th, td) {text-align: left; vertical-align: top; white-space: pre-wrap; overflow-wrap: anywhere}
</style>"""


@dataclass(frozen=True, repr=False)
class Comparison:
    """`rows` has one for each `system` and question: the reply, and every score."""

    rows: pd.DataFrame
    names: tuple[str, str]
    notes: list[str]

    @cached_property
    def table(self) -> pd.DataFrame:
        """Each metric, over the questions that have it on both sides. `low` to `high` is the change's 95% interval."""
        table = {}
        for metric, sign in (QUALITY | COST).items():
            pairs = self._pairs(metric)
            if pairs.empty or (metric in COST and not pairs.any(axis=None)):
                continue
            change = paired_interval(pairs[AFTER], pairs[BEFORE])
            verdict = _verdict(metric, pairs, change) if sign else ""
            table[metric] = (*pairs[list(SIDES)].mean(), *change, len(pairs), verdict)
        columns = [*SIDES, "change", "low", "high", "questions", "verdict"]
        return pd.DataFrame.from_dict(table, orient="index", columns=columns)

    @cached_property
    def changed(self) -> pd.DataFrame:
        """The questions whose scores or replies differ, the worse first. `by` is the metric that decides."""
        before, after = (self.rows[self.rows["system"] == side].set_index("id") for side in SIDES)
        signs = pd.Series(QUALITY).filter(self.rows.columns)
        gains = ((after[signs.index] - before[signs.index]) * signs).fillna(0).filter(QUALITY)
        rows = {}
        first, second = (
            each["reply"].str.replace(_FURTHER_READING, "", regex=True) for each in (before, after)
        )
        for key in before.index[(first != second) | gains.any(axis=1)]:
            by = next((metric for metric, gain in gains.loc[key].items() if gain), "")
            outcome = OUTCOMES[int(gains.loc[key, by] > 0) if by else -1]
            rows[key] = (
                outcome,
                by,
                *before.loc[key, ["question", "reference", "reply"]],
                after.loc[key, "reply"],
            )
        columns = ["outcome", "by", "question", "reference", *SIDES]
        table = pd.DataFrame.from_dict(rows, orient="index", columns=columns)
        return table.sort_values("outcome", key=lambda column: column.map(OUTCOMES.index), kind="stable")

    def plot(self) -> Figure:
        """The changes in quality. Those in cost have other units, and are in the table."""
        table = self.table.filter(QUALITY, axis=0)
        figure = Figure(figsize=(7.5, 1.2 + 0.4 * len(table)), layout="constrained")
        axes = figure.subplots()
        for row, (_, each) in enumerate(table.iterrows()):
            colour = {"better": GREEN, "worse": RED}.get(each["verdict"], BLUE)
            axes.plot([each["low"], each["high"]], [-row, -row], color=colour)
            axes.plot(each["change"], -row, "o", color=colour)
        axes.axvline(0, color=GREY, linewidth=1)
        axes.set_yticks(range(0, -len(table), -1), [f"{name}: {v}" for name, v in table["verdict"].items()])
        axes.set(xlabel="after minus before, with its 95% interval", ylim=(0.5 - len(table), 0.5))
        axes.spines[["top", "right"]].set_visible(False)
        return figure

    def save(self, path: str | Path) -> None:
        """One HTML page, with every question that changed. It quotes the course."""
        page = f'<!doctype html><meta charset="utf-8"><title>Did it help?</title>{self._html(None)}'
        Path(path).write_text(page, "utf-8")

    def __repr__(self) -> str:
        first = self.changed[self.changed["by"] != ""].groupby("outcome", sort=False).head(SHOWN_INLINE)
        listed = [f"  {each.outcome} ({each.by}): {each.question}" for each in first.itertuples()]
        return "\n".join(
            [*self._head, "", self.table.round(3).to_string(), _LEGEND, "", self._tally, *listed]
        )

    def _repr_html_(self) -> str:
        return self._html(SHOWN_INLINE)

    def _html(self, most: int | None) -> str:
        picture = BytesIO()
        self.plot().savefig(picture, format="png", dpi=90)
        replies = (self._side_by_side(each) for _, each in self.changed[:most].iterrows())
        heads = "" if self.changed.empty else "<tr><th>Before</th><th>After</th></tr>"
        return (
            f'{_STYLE}<div class="comparison"><p>{"<br>".join(map(escape, self._head))}</p>'
            f"{self.table.round(3).to_html(border=0)}<p>{_LEGEND}</p>"
            f'<img alt="The changes in the table" src="data:image/png;base64,{b64encode(picture.getvalue()).decode()}">'
            f'<p>{self._tally}</p><table class="replies">{heads}{"".join(replies)}</table></div>'
        )

    @property
    def _head(self) -> list[str]:
        return [f"Before: {self.names[0]}", f"After: {self.names[1]}", *self.notes]

    @property
    def _tally(self) -> str:
        parts = []
        for outcome in ("better", "worse"):
            by = self.changed.loc[self.changed["outcome"] == outcome, "by"].value_counts()
            reasons = f" ({', '.join(f'{name}: {count}' for name, count in by.items())})" * bool(len(by))
            parts.append(f"{by.sum()} got {outcome}{reasons}")
        reworded, same = (self.changed["by"] == "").sum(), self.rows["id"].nunique() - len(self.changed)
        return f"{', '.join(parts)}, {reworded} have another reply with the same scores, and {same} are the same."

    def _side_by_side(self, change: pd.Series) -> str:
        """With the labels and the scores, so that a verdict can be checked."""
        sides = self.rows[self.rows["id"] == change.name].set_index("system").loc[list(SIDES)]
        labels = (
            f"\n{name}: {text}"
            for name, text in sides.iloc[0].filter(["reference", "keys", "gold"]).items()
            if text
        )
        heading = f"{change['outcome'].capitalize()}: {change['question']}"
        cells = []
        for _, side in sides.iterrows():
            scored = ", ".join(
                f"{name}: {value:.2g}" for name, value in side.filter(QUALITY).dropna().items()
            )
            about = f"{scored}\ncites: {side.get('cites') or 'nothing'}"
            cells.append(f"<td><small>{escape(about)}</small>\n\n{escape(side['reply'])}</td>")
        return (
            f'<tr><td colspan="2"><b>{escape(heading)}</b><small>{escape("".join(labels))}</small></td></tr>'
            f"<tr>{''.join(cells)}</tr>"
        )

    def _pairs(self, metric: str) -> pd.DataFrame:
        if metric not in self.rows:
            return pd.DataFrame()
        return self.rows.pivot(index="id", columns="system", values=metric).dropna()


def _verdict(metric: str, pairs: pd.DataFrame, change: Interval) -> str:
    differing = (pairs[AFTER] != pairs[BEFORE]).sum()
    if not differing or (metric == "seconds" and abs(change.mean) < LEAST_TIME * pairs[BEFORE].mean()):
        return "same"
    if differing < FEWEST_CHANGED or change.low <= 0 <= change.high:
        return "unclear"
    return "better" if change.mean * (QUALITY | COST)[metric] > 0 else "worse"
