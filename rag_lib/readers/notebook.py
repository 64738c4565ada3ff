import nbformat

from core_lib.decoding import decode_text
from rag_lib.documents import Content
from rag_lib.readers.markdown import markdown_content


def read_notebook(data: bytes) -> Content:
    """Its prose and code. Outputs are left out: they are long, and mostly numbers."""
    cells = nbformat.reads(decode_text(data), as_version=4).cells
    return markdown_content("\n\n".join(map(_as_markdown, cells)))


def _as_markdown(cell: nbformat.NotebookNode) -> str:
    label = "Solution:\n\n" if {"solution", "answer"} & set(cell.metadata.get("tags", [])) else ""
    return label + (cell.source if cell.cell_type == "markdown" else f"`````\n{cell.source}\n`````")
