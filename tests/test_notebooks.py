import copy
import re

import nbformat
import pytest

from eval.refresh import find, metrics, portable, run

every_notebook = pytest.mark.parametrize("path", find(), ids=lambda path: path.stem)


def out_of_bounds(notebook):
    return [metric for metric in metrics(notebook) if not metric.holds]


@every_notebook
def test_it_runs_and_meets_its_floors(path):
    notebook = run(path)
    assert any(metric.is_bounded for metric in metrics(notebook)), "record() a metric with a floor"
    assert not out_of_bounds(notebook)


@every_notebook
def test_it_is_saved_as_refresh_leaves_it(path):
    saved = nbformat.read(path, as_version=4)
    code = [cell for cell in saved.cells if cell.cell_type == "code"]
    advice = f"run `python -m eval.refresh {path.stem}`"
    assert sum("parameters" in cell.metadata.get("tags", []) for cell in code) == 1
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1)), advice
    assert saved == portable(copy.deepcopy(saved)), advice
    assert metrics(saved) and not out_of_bounds(saved), advice
    assert not re.search(r"""["'\s(]/(home|Users|root|tmp|work|var)/""", path.read_text(encoding="utf-8"))


# The kind of fault that raises no error: each chunk gets the scores of another.
MISALIGN = """
import numpy
from rag_lib.ranking import Ranker

_aligned = Ranker.signals
Ranker.signals = lambda *arguments: numpy.roll(_aligned(*arguments), 7, axis=1)
"""


@pytest.mark.parametrize(
    ("name", "metric"), [("retrievers", "hit_at_1"), ("relevancer", "first_lecture_right")]
)
def test_a_broken_retriever_misses_a_floor(name, metric, tmp_path):
    [path] = find(name)
    notebook = nbformat.read(path, as_version=4)
    last = next(n for n, cell in enumerate(notebook.cells) if f'"{metric}"' in cell.source)
    notebook.cells = [nbformat.v4.new_code_cell(MISALIGN), *notebook.cells[: last + 1]]
    nbformat.write(notebook, tmp_path / path.name)
    assert metric in [each.name for each in out_of_bounds(run(tmp_path / path.name))]
