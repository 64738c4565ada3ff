"""A notebook's cells that a grader or a publishing tool would take out of the students' copy."""

import re

import nbformat

from rag_lib.withholding.markdown import FOR_STAFF, tags_doubt, text_doubt
from rag_lib.withholding.suspect import Suspect, is_placeholder, names_answers

_REGION = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)\b(.*?)END \1", re.DOTALL)
_NO_STATEMENT = re.compile(r'(?s:""".*?""")|(#|//|^ *%).*|^ *(def|class|import|from) .*', re.MULTILINE)
_UNFINISHED = re.compile(
    r"No Answer|\bfail\(\)|^ *(pass|\.\.\.)\s*$|(=|<-) *(None|NULL|NA)\s*$", re.MULTILINE
)
_OPENING_COMMENT = re.compile(r"\s*(?:#+|//|%) *(?:@title )?(\w+)[\s\d.:]*\n(.*)", re.DOTALL)


def doubt(file: Suspect) -> str:
    cells = nbformat.reads(file.source, as_version=4).cells
    answers = [cell for cell in cells if cell.metadata.get("nbgrader", {}).get("solution")]
    written = [cell.source for cell in answers if not _is_stub(cell)]
    # A stub in the course's own words is the same in every cell.
    if any(written.count(source) == 1 for source in written):
        return "its nbgrader answer cells are filled in"
    regions = _REGION.findall("\n".join(cell.source for cell in cells))
    if any(not is_placeholder(inside) for _, inside in regions):
        return FOR_STAFF
    reasons = (
        tags_doubt(file, _tags(file, cell), _body(cell), is_code=cell.cell_type == "code") for cell in cells
    )
    prose = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return next(filter(None, reasons), "") or text_doubt(file, prose)


def _is_stub(cell: nbformat.NotebookNode) -> bool:
    """Code that was written under "Your code here" is no stub."""
    if cell.cell_type != "code":
        return is_placeholder(cell.source)
    code = _NO_STATEMENT.sub("", cell.source)
    return is_placeholder(code) or bool(_UNFINISHED.search(code))


def _tags(file: Suspect, cell: nbformat.NotebookNode) -> str:
    """With the other ways to mark a cell, as the tags that mean the same."""
    about = cell.metadata
    tags = [*map(str, about.get("tags", [])), *(key for key in about if about[key] and names_answers(key))]
    if about.get("solution_first") or about.get("solution2_first"):
        return ""  # The question, in the Exercise extension.
    if (
        about.get("jupyter", {}).get("source_hidden")
        or about.get("hide_input")
        or about.get("cellView") == "form"
    ):
        tags.append("hide-input")
    if about.get("slideshow", {}).get("slide_type") in ("notes", "skip"):
        tags.append("hide-cell")
    if file.is_sheet and cell.cell_type == "code" and (opening := _OPENING_COMMENT.match(cell.source)):
        tags += filter(names_answers, [opening[1]])
    return " ".join(tags)


def _body(cell: nbformat.NotebookNode) -> str:
    source: str = cell.source
    return re.sub(r"\A\s*#.*", "", source) if cell.cell_type == "code" else source
