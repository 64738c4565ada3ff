import re

from pylatexenc.latex2text import LatexNodes2Text

from rag_lib.documents import Content
from rag_lib.readers.markdown import decode, markdown_content

_COMMENT = re.compile(r"(?<!\\)%.*")
_TITLE = re.compile(r"\\title\{([^{}]+)\}")
_SECTION = re.compile(r"\\(chapter|(?:sub)*section|frametitle)\*?\{([^{}]+)\}")
_DRAWING = re.compile(r"\\begin\{(tikzpicture|figure)\}.*?\\end\{\1\}", re.DOTALL)
# The source holds its solutions whether or not a switch prints them.
_SOLUTION = re.compile(
    r"\\begin\{(sol|soln|solution\w*|answer)\}|\\if\\?\w*(sol|answer)\w*|\\(solution|answer|CorrectChoice)\b",
    re.IGNORECASE,
)


def read_latex(data: bytes) -> Content:
    source = _COMMENT.sub("", decode(data))
    titles = _TITLE.findall(source)
    body = _DRAWING.sub("", source.split(r"\begin{document}")[-1])
    body = _SOLUTION.sub("\n\nSolution: ", body)
    body = _SECTION.sub(lambda found: f"\n\n{'#' * (2 + found[1].count('sub'))} {found[2]}\n\n", body)
    text = LatexNodes2Text(math_mode="verbatim").latex_to_text(body)
    content = markdown_content("\n".join(line.strip() for line in text.splitlines()))
    return Content(titles[-1] if titles else "", content.blocks)
