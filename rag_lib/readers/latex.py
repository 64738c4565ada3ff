import re
from collections import Counter
from collections.abc import Iterator
from itertools import count, repeat

from pylatexenc.latex2text import LatexNodes2Text

from rag_lib.documents import Content
from rag_lib.readers.markdown import counted, decode, markdown_content

_COMMENT = re.compile(r"(?<!\\)%.*")
_TITLE = re.compile(r"\\title\{([^{}]+)\}")
_SECTION = re.compile(r"\\(chapter|(?:sub)*section|frametitle)\*?\{([^{}]+)\}")
_DRAWING = re.compile(r"\\begin\{(tikzpicture|figure)\}.*?\\end\{\1\}", re.DOTALL)
# The source holds its solutions whether or not a switch prints them.
_SOLUTION = re.compile(
    r"\\begin\{(sol|soln|solution\w*|answer)\}|\\if\\?\w*(sol|answer)\w*|\\(solution|answer|CorrectChoice)\b",
    re.IGNORECASE,
)
_LISTING = re.compile(
    r"\\(?P<edge>begin|end)\{(?P<kind>enumerate|questions|parts|itemize|description)\}(?P<options>\[[^]]*\])?"
    r"|\\(?:item\b(?!\s*\[)|(?:question|part)\b(?![{*])(?:\[(?P<points>\d+)\])?)\s*"
)
_PROBLEM = re.compile(r"\\begin\{(problem|exercise|question)\}")


def read_latex(data: bytes) -> Content:
    source = _COMMENT.sub("", decode(data))
    titles = _TITLE.findall(source)
    body = _DRAWING.sub("", source.split(r"\begin{document}")[-1])
    body = _SOLUTION.sub("\n\nSolution: ", body)
    body = _numbered(body)
    body = _SECTION.sub(lambda found: f"\n\n{'#' * (2 + found[1].count('sub'))} {found[2]}\n\n", body)
    text = LatexNodes2Text(math_mode="verbatim").latex_to_text(body)
    content = markdown_content("\n".join(line.strip() for line in text.splitlines()))
    return Content(titles[-1] if titles else "", content.blocks)


def _numbered(body: str) -> str:
    """With the numbers that LaTeX would print before problems and the items of lists."""
    problems: Counter[str] = Counter()
    lists: list[Iterator[str]] = []  # The labels still to come in each open list.

    def problem(found: re.Match[str]) -> str:
        problems[found[1]] += 1
        return f"\n\n{found[1].capitalize()} {problems[found[1]]}. "

    def item(found: re.Match[str]) -> str:
        if found["edge"] == "begin":
            lists.append(_labels(found["kind"], found["options"] or "", len(lists)))
        elif found["edge"]:
            del lists[-1:]
        elif lists:
            return f"\n\n{next(lists[-1])} " + (f"({found['points']} points) " if found["points"] else "")
        return found[0] if not found["edge"] else "\n\n"

    return _PROBLEM.sub(problem, _LISTING.sub(item, body))


def _labels(kind: str, options: str, depth: int) -> Iterator[str]:
    if kind in ("itemize", "description"):
        return repeat("-")
    if re.search(r"\\roman|^\W*i\W*$", options) or (depth > 1 and not options):
        return (f"({counted(n, 'lowerRoman')})" for n in count(1))
    if re.search(r"\\alph|^\W*a\W*$", options) or depth:
        return (f"({counted(n, 'lowerLetter')})" for n in count(1))
    return (f"{n}." for n in count(1))
