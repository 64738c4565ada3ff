"""Run the notebooks and save them with their outputs: `python -m eval.refresh [PATTERN ...]`."""

import re
import sys
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import nbformat
import papermill
import scrapbook
import typer
from nbformat import NotebookNode

from eval.homes import ROOT

NOTEBOOKS = ROOT / "notebooks"
CELL_SECONDS = 1800
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


class Metric(NamedTuple):
    name: str
    value: float
    at_least: float | None
    at_most: float | None

    @property
    def is_bounded(self) -> bool:
        return self.at_least is not None or self.at_most is not None

    @property
    def holds(self) -> bool:
        """A value that is not a number meets no bound."""
        return (self.at_least is None or self.value >= self.at_least) and (
            self.at_most is None or self.value <= self.at_most
        )


def find(pattern: str = "") -> list[Path]:
    return [path for path in sorted(NOTEBOOKS.glob("[0-9]*.ipynb")) if pattern in path.name]


def run(path: Path, parameters: Mapping[str, Any] | None = None) -> NotebookNode:
    """The notebook as executed. Its file is left as it is."""
    return papermill.execute_notebook(
        path,
        None,
        dict(parameters or {}),
        kernel_name="python3",
        language="python",
        cwd=NOTEBOOKS,
        progress_bar=False,
        execution_timeout=CELL_SECONDS,
    )


def metrics(notebook: NotebookNode) -> list[Metric]:
    return [Metric(name, **scrap.data) for name, scrap in scrapbook.read_notebook(notebook).scraps.items()]


def portable(notebook: NotebookNode) -> NotebookNode:
    """Without what belongs to one run on one machine: timings, warnings and paths."""
    notebook.metadata = NotebookNode(kernelspec=_KERNEL, language_info={"name": "python"})
    for cell in notebook.cells:
        cell.metadata = NotebookNode(tags=cell.metadata.tags) if cell.metadata.get("tags") else NotebookNode()
        if cell.cell_type == "code":
            cell.outputs = [_without_paths(out) for out in cell.outputs if out.get("name") != "stderr"]
    return notebook


def _without_paths(output: NotebookNode) -> NotebookNode:
    if "text" in output:
        output.text = _relative(output.text)
    for kind, content in output.get("data", {}).items():
        if kind.startswith("text/"):
            output.data[kind] = _relative(content)
    return output


def _relative(text: str) -> str:
    text = re.sub(re.escape(tempfile.gettempdir()) + r"/[\w.-]+", "$TMPDIR", text)
    for folder, short in ((sys.prefix, ".venv/"), (ROOT, ""), (Path.home(), "~/")):
        text = text.replace(f"{folder}/", short)
    return text


def main(patterns: Annotated[list[str] | None, typer.Argument(help="Parts of file names.")] = None) -> None:
    """Run the notebooks, all or those named, and save each in place. Exits 1 if a metric misses its bound."""
    paths = sorted({path for pattern in patterns or [""] for path in find(Path(pattern).name)})
    if not paths:
        raise typer.BadParameter("No notebook's name contains that. See the notebooks folder.")
    missed = []
    for path in paths:
        started = time.perf_counter()
        notebook = portable(run(path))
        nbformat.write(notebook, path)
        print(f"{path.name}: {time.perf_counter() - started:.0f} s")
        missed += [f"{path.name}: {metric}" for metric in metrics(notebook) if not metric.holds]
    if missed:
        sys.exit("\n".join(["Out of bounds:", *missed]))


if __name__ == "__main__":
    typer.run(main)
