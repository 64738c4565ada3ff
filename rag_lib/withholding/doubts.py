"""The checks that a file goes through once it is read. Each format's library is imported only when it is met."""

from importlib import import_module

from rag_lib.documents import Content, Metadata
from rag_lib.ingest.metadata import describe
from rag_lib.readers import suffix
from rag_lib.withholding import names, question_files
from rag_lib.withholding.suspect import Suspect

_CHECKS = {
    ".pdf": "pdf:doubt",
    ".docx": "office:word_doubt",
    ".pptx": "office:slides_doubt",
    ".tex": "tex:doubt",
    ".ipynb": "notebook:doubt",
    ".rst": "markdown:restructured_doubt",
    **dict.fromkeys([".html", ".htm"], "html:doubt"),
    **dict.fromkeys([".md", ".markdown", ".rmd", ".qmd"], "markdown:doubt"),
}


def doubt_about(path: str, title: str, data: bytes, content: Content, about: Metadata) -> str:
    """The reason, or nothing. A file that is named as an exam or as solutions leaves nothing to ask."""
    if about.locked_by_default and describe(path, title=title).locked_by_default:
        return ""
    file = Suspect(path, title, data, content, about)
    try:
        return question_files.doubt(file) or _by_format(file) or names.doubt(file)
    except Exception:  # Parsers raise anything on an odd file, and what was not checked is not opened.
        return "it could not be checked for hidden answers"


def _by_format(file: Suspect) -> str:
    if suffix(file.path) not in _CHECKS:
        return ""
    module, function = _CHECKS[suffix(file.path)].split(":")
    reason: str = getattr(import_module(f"{__package__}.{module}"), function)(file)
    return reason
