"""A LaTeX source made ready to parse: what does not print is gone, and the author's shorthands are spelt out."""

import re
from typing import NamedTuple

BRACED = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})"  # A character of an argument, or a group nested in it.

_VERBATIM = (
    r"\\begin\{(?P<listing>[vV]erbatim|lstlisting|minted)\}(?:\[[^]]*\])?(?:\{\w+\})?(?P<lines>(?s:.*?))\\end\{(?P=listing)\}"
    r"|\\(?:verb\*?|lstinline)(?P<edge>[^\w\s\[{])(?P<words>.*?)(?P=edge)|\\url\{(?P<address>[^{}]*)\}"
    r"|\\href\{[^{}]*\}|(?P<escaped>\\[^A-Za-z])|%.*(?:\n[ \t]*(?=\S))?"
)
_SHORT_VERBATIM = re.compile(r"\\(?:DefineShortVerb(?:\[[^]]*\])?|MakeShortVerb)\{\\(\W)\}")
_UNPRINTED = re.compile(
    r"\\begin\{(tikzpicture|circuitikz|pspicture|picture|comment)\}.*?\\end\{\1\}"
    r"|\\iffalse\b.*?\\(?:fi|else)\b|\\end\{document\}.*",
    re.DOTALL,
)
_DEFINITION = re.compile(
    rf"\\(?:(?:re)?newcommand\*?|providecommand|def|(?P<operator>DeclareMathOperator\*?))\s*\{{?\\(?P<name>[A-Za-z]+)\}}?"
    rf"(?P<arguments>(?:\[[^]]*\]|#\d)*)\s*\{{(?P<body>{BRACED}*)\}}"
)
_TITLE = re.compile(rf"\\title\s*(?:\[[^]]*\])?\{{({BRACED}+)\}}")
_THEOREM = re.compile(r"\\newtheorem\*?\{(\w+)\}(?:\[\w+\])?\{([^{}\\]+)\}")
# The source holds its solutions whether or not a switch prints them.
_SOLUTION = re.compile(
    r"\\begin\{(sol|soln|solution\w*|answer)\}|\\if\\?\w*(sol|answer)\w*|\\(solution|answer|CorrectChoice)\b",
    re.IGNORECASE,
)
_SOLUTION_END = re.compile(r"\\end\{(sol|soln|solution\w*|answer)\}", re.IGNORECASE)
LONGEST_SHORTHAND = 200


class Source(NamedTuple):
    r"""In `body`, \literal{3} and \listing{3} stand for `verbatim[3]`. `theorems` names the author's environments."""

    title: str
    body: str
    verbatim: list[str]
    theorems: dict[str, str]


def prepared(text: str) -> Source:
    text, verbatim = _without_verbatim("\n".join(map(str.rstrip, text.splitlines())))
    text = _UNPRINTED.sub("", text)
    shorthands = {
        found["name"]: rf"\operatorname{{{found['body']}}}" if found["operator"] else found["body"]
        for found in _DEFINITION.finditer(text)
        if not found["arguments"] and len(found["body"]) <= LONGEST_SHORTHAND
    }

    def spelt_out(part: str) -> str:
        part = _SOLUTION.sub("\n\nSolution: ", _SOLUTION_END.sub("\n\n", _DEFINITION.sub("", part)))
        return re.sub(r"\\([A-Za-z]+|.)", lambda found: shorthands.get(found[1], found[0]), part)

    title = spelt_out("".join(_TITLE.findall(text)[-1:]))
    return Source(
        title, spelt_out(text.split(r"\begin{document}")[-1]), verbatim, dict(_THEOREM.findall(text))
    )


def _without_verbatim(text: str) -> tuple[str, list[str]]:
    """Comments go in the same pass, since a % in a listing or an address opens none."""
    edges = re.escape("".join(_SHORT_VERBATIM.findall(text))) or r"^\s\S"
    pattern = rf"{_VERBATIM}|(?P<short_edge>[{edges}])(?P<short>.*?)(?P=short_edge)"
    verbatim: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        if not (literal := found["lines"] or found["words"] or found["address"] or found["short"]):
            return found["escaped"] or ""
        verbatim.append(literal)
        return rf"\{'listing' if found['lines'] else 'literal'}{{{len(verbatim) - 1}}}"

    return re.sub(pattern, set_aside, _SHORT_VERBATIM.sub("", text)), verbatim
