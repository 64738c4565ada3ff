"""Working as it is typed, rewritten in the signs that the rest of the package reads."""

import re

from agents_lib.practice.marking.notation import plain
from agents_lib.practice.marking.numerals import comma_readings, in_digits

ABOUT = "≃"  # `plain` would make an equals sign of ≈.
_BEFORE = [
    (r"(?<=\d)!=(?= ?\d)", "! ="),
    (r"<=>|<->|=+>|-+>|[⇒⟹→⇔⟺∴]|\\(?:implies|iff|therefore|(?:Long|Left)?[rR]ightarrow)\b", " so "),
    (r"≈|~=|=~|\\approx\b|(?:=|\bis) ?(?:about|approx(?:imately|\.)?|roughly|~)", f" {ABOUT} "),
    (r"\\(?:begin|end)\{(?:align|equation|gather)\w*\*?\}|\\[()\[\]]|\$\$|`|&(?= ?=)", " "),
    (r"\\begin\{vmatrix\}(.*?)\\end\{vmatrix\}", r"det \\begin{matrix}\1\\end{matrix}"),
]
_BOUND = r"(\{[^{}]*\}|\([^()]*\)|-?[\w./∞]+)"
_END = r"(?<=[\d)%])"
_AFTER = [
    (r"[$€£¥✓✔✗\U0001f300-\U0001faff]| [:;]-?[()DP]$", ""),
    (r"(?<![^ ])([^ =]+=[^ =]*[\d)]) (?=[\w(][^ =]*=[^ ])", r"\1; "),
    (r"(?<=\d) ?(?:percent|per cent|pct)\b", "%"),
    (r"(?<=\d) ?deg(?:rees?)?\b(?! [CF])", "°"),
    (rf"{_END} x (?=[\d(])|(?<=\d)x(?=\d)|{_END} (?:times|multiplied by) (?=[-\d(])", "*"),
    (r"(%|\d/\d+) of (?=\d)", r"\1*"),
    (rf"{_END} (?:divided by|over) (?=[-\d(])", "/"),
    (rf"{_END} plus (?=[\d(])", " + "),
    (rf"{_END} minus (?=[\d(])", " - "),
    (r"(?:(?<=[\d)])|(?<=\b[a-z])) squared\b", "^2"),
    (r"(?:(?<=[\d)])|(?<=\b[a-z])) cubed\b", "^3"),
    (r"\b(?:the )?(?:square root|sqrt|root) of ([\d.]*\d)(?! ?[-+*/^])", r"sqrt(\1)"),
    (r"\b(\d+)(?: choose |C)(\d+)\b|\bC\((\d+), ?(\d+)\)", r"binom{\1\3}{\2\4}"),
    (r"(?i)\b(?:the )?det(?:erminant)?(?: of)? ?(?=[(\[]|(?-i:[A-Z])\b)", "det"),
    (r"\b(?:the )?(?:inverse of |inv ?)(\(?\[[-\d\[\],;./ ]*\]\)?|\(?[A-Z]\b\)?)", r"\1^-1"),
    (r"\bd/d([a-z]) ?(?:of )?|frac\{d\}\{d([a-z])\}", r"∂{\1\2}"),
    (r"(?i)\b(?:the )?(?<!second )(?<!2nd )(?<!partial )derivative of ", "∂{}"),
    (r"(?i)\b(?:the )?(?:integral|int)(?![a-z])(?: of)?", "∫"),
    (rf"∫ ?(?:from )?{_BOUND} to {_BOUND}(?: of)? |∫_{_BOUND}\^{_BOUND}", r"∫{\1\3;\2\4}"),
    (rf"∫ ?([^=∫]{{1,80}}?) from {_BOUND} to {_BOUND}", r"∫{\2;\3}\1"),
    (r"(?i)\b(?:the )?sum(?![a-z])|Σ(?=_| from)", "∑"),
    (rf"∑_[{{(](\w) ?= ?([-\w]+)[}})]\^{_BOUND}", r"∑{\1;\2;\3}"),
    (rf"∑ (?:from |for )?(\w) ?= ?([-\w]+) to {_BOUND}(?: of)? ", r"∑{\1;\2;\3}"),
    (rf"∑ (?:of )?([^=∑]{{1,80}}?) (?:from|for) (\w) ?= ?([-\w]+) to {_BOUND}", r"∑{\2;\3;\4}\1"),
    (r"∑(?!\{)", "sum"),
    (r",? (?:which|that) (?:is|equals)(?: equal to)? (?=-?[\d(])| (?:is equal to|equals) ", " = "),
    (r"(?:(?<=[\d)\]])|(?<=\b[b-z])|(?<=\banswer)) is (?=-?[\d(\[])", " = "),
]
_MARKER = re.compile(
    r"^\s*(?:(?:step|line) ?\d+ ?[.:)]?|(?:\d{1,2}[.)]|\(?[a-h]\))(?=\s+[^-+*/=\s]|\s+-\S)|[•*>](?=\s))\s*",
    re.I,
)


def lines_of(message: str) -> list[str]:
    if "(1)" in message:  # Equations are numbered.
        message = re.sub(r"(?m)(?<=[\w)])[ .-]* \(\d\)(?= *(?:$|[,;]|and ))", "", message)
    if "matrix" not in message:
        message = message.replace("\\\\", "\n")
    lines = [line for line in message.splitlines() if line.strip()]
    bulleted = sum(line.lstrip().startswith("- ") for line in lines) > 1
    lines = [_MARKER.sub("", line.lstrip().removeprefix("- " * bulleted)) for line in lines]
    return [_rewritten(line) for line in lines]


def _rewritten(line: str) -> str:
    for pattern, sign in _BEFORE:
        line = re.sub(pattern, sign, line)
    line = plain(line)
    for pattern, sign in _AFTER:
        line = re.sub(pattern, sign, line)
    return line


def for_display(text: str) -> str:
    """With the operators of this module in words again."""
    text = re.sub(r"(?<=;)\{([^{}]*)\}", r"\1", text.replace(ABOUT, "≈").replace("∂{}", "derivative of "))
    text = re.sub(r"∂\{(\w)\} ?", r"d/d\1 ", text)
    text = re.sub(r"∑\{(\w);([^;]*);([^{}]*)\} ?", r"sum from \1=\2 to \3 of ", text)
    return re.sub(r"∫\{\{?([^;{}]*)\}?;([^{}]*)\} ?", r"∫ from \1 to \2 of ", text)


def with_plain_numbers(side: str) -> str:
    """`1,500` and `0,5` as one number each, where the side is no list."""
    return (
        side
        if "[" in side or re.fullmatch(r"\([^()]*\)", side)
        else comma_readings(f"0*{in_digits(side)}")[0][2:]
    )
