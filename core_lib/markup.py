"""Text from a course, a student or a model, made safe to place in Markdown."""

import re

# Pandoc's rule, which tells "$x + 1$" from "$5 and $10": no space inside either dollar, no digit after.
MATHS = re.compile(
    r"\$\$(?P<display>[^$]+)\$\$"
    r"|\\\[(?P<bracketed>.+?)\\\]"
    r"|\\\((?P<parenthesised>.+?)\\\)"
    r"|(?<![\\\d])\$(?P<inline>[^\s$](?:[^$\n]*[^\s$\\])?)\$(?!\d)",
    re.DOTALL,
)
_SPECIAL = re.compile(
    r"[\\`*$~|]|(?<![^\W_])_|_(?![^\W_])|<(?=[A-Za-z/!?])|&(?=#?\w+;)|(?<=\])[(:]|(?<=[!:])\["
    r"|^[#>=+-]|(?<=:)\{|:(?=[^\W_][\w-]*[\[{])",
    re.MULTILINE,
)


def escape(text: str) -> str:
    """Markdown that shows `text` as it is, on one line: maths as maths, money as money, no markup."""
    text = " ".join(text.split())
    parts, position = [], 0
    for maths in MATHS.finditer(text):
        parts += [
            _escape_prose(text[position : maths.start()]),
            f"${inert(maths[maths.lastgroup or 0].strip())}$",
        ]
        position = maths.end()
    return "".join([*parts, _escape_prose(text[position:])])


def escape_lines(text: str) -> list[str]:
    """Each line that is not blank, escaped. A formula that runs over several lines stays whole."""
    joined = MATHS.sub(lambda formula: " ".join(formula[0].split()), text)
    return [escape(line) for line in joined.splitlines() if line.strip()]


def _escape_prose(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def inert(tex: str) -> str:
    """Spaces mean nothing to TeX, and keep a renderer without maths from seeing a tag or a link."""
    return re.sub(r"<(?=\S)|\](?=\()", r"\g<0> ", tex)
