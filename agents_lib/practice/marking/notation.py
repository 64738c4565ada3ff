"""Rewrites LaTeX and Unicode as the one plain notation that the rest of the marker reads."""

import re
import unicodedata

GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "zeta": "ζ", "eta": "η",
    "theta": "θ", "kappa": "κ", "lambda": "λ", "mu": "μ", "nu": "ν", "xi": "ξ", "pi": "π", "rho": "ρ",
    "sigma": "σ", "tau": "τ", "phi": "φ", "chi": "χ", "psi": "ψ", "omega": "ω", "Gamma": "Γ", "Delta": "Δ",
    "Theta": "Θ", "Lambda": "Λ", "Sigma": "Σ", "Phi": "Φ", "Psi": "Ψ", "Omega": "Ω",
}  # fmt: skip

_COMMANDS = GREEK | {
    "varepsilon": "ε", "varphi": "φ", "cdot": "*", "times": "*", "ast": "*", "div": "/", "pm": "±",
    "mp": "∓", "le": "<=", "leq": "<=", "leqslant": "<=", "ge": ">=", "geq": ">=", "geqslant": ">=",
    "lt": "<", "gt": ">", "ne": "≠", "neq": "≠", "approx": "=", "infty": "∞", "in": "∈", "cup": "∪",
    "emptyset": "{}", "varnothing": "{}", "circ": "°", "degree": "°", "angle": "∠", "lvert": "|",
    "rvert": "|", "vert": "|", "langle": "(", "rangle": ")", "dfrac": "frac", "tfrac": "frac",
    "land": " and ", "lor": " or ", "quad": " ", "qquad": " ", "left": "", "right": "", "big": "",
    "Big": "", "bigl": "", "bigr": "", "displaystyle": "",
}  # fmt: skip
_SIGNS = {
    "−": "-", "–": "-", "—": "-", "‐": "-", "×": "*", "·": "*", "⋅": "*", "∙": "*", "∗": "*", "÷": "/",
    "⁄": "/", "∕": "/", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≈": "=", "∅": "{}", "√": " sqrt ",
    "∛": " cbrt ", "⟨": "(", "⟩": ")", "’": "'", "‘": "'", "“": '"', "”": '"', "**": "^", "+/-": "±",
    "+-": "±", "plus or minus": "±", "plus/minus": "±", "<=>": "⇔",
    "==": "=", "=<": "<=", "=>": ">=", "<>": "≠", "=/=": "≠", "!=": "≠", "^°": "°", "^{°}": "°", "\u200b": "",
}  # fmt: skip
_SIGN = re.compile("|".join(map(re.escape, sorted(_SIGNS, key=len, reverse=True))))
_WRAPPED = re.compile(r"\$\$(.+)\$\$|\\\((.+)\\\)|\\\[(.+)\\\]|\*\*([^*]+)\*\*|`+([^`]+)`+|\"([^\"]+)\"")
_INLINE_MATHS = re.compile(r"(?<!\\)\$(?=\S)([^$]+)(?<=[^\s\\])\$(?!\d)|^\$([^$]+)\$$")
_STYLED = re.compile(r"\\(?:text(?:rm|bf|it)?|math(?:rm|bf|it)|operatorname|mbox)\s*\{([^{}]*)\}")
_MEASURED = re.compile(r"\\(?:SI|qty|num)\{([^{}]*)\}(?:\{((?:[^{}]|\{[^{}]*\})*)\})?")  # From siunitx.
_FUNCTION_NAMES = {"re": "Re", "real": "Re", "im": "Im", "imag": "Im"}
_LOOSE_FUNCTION = re.compile(r"\b(?:re|RE|real|im|IM|imag|SIN|COS|TAN|EXP|LN|LOG|SQRT|ABS)(?=[({])")
_MATRIX = re.compile(r"\\begin\{[pb]?matrix\}(.*?)\\end\{[pb]?matrix\}")


def plain(text: str) -> str:
    text = " ".join(text.split())
    if wrapped := _WRAPPED.fullmatch(text.rstrip(".")):
        text = wrapped[wrapped.lastindex or 0]
    text = _INLINE_MATHS.sub(lambda maths: maths[1] or maths[2], text)
    text = _SIGN.sub(lambda sign: _SIGNS[sign[0]], _from_unicode(_from_latex(text)))
    text = _LOOSE_FUNCTION.sub(lambda name: _FUNCTION_NAMES.get(name[0].lower(), name[0].lower()), text)
    return re.sub(r"(?<!\.)\.$", "", " ".join(text.split())).strip()


def _from_latex(text: str) -> str:
    text = _MATRIX.sub(_nested_lists, text)
    text = _MEASURED.sub(lambda found: f"{found[1]} {(found[2] or '').replace('.', ' ')}", text)
    text = _STYLED.sub(r"\1", text.replace("{,}", ","))
    text = re.sub(r"\\boxed\s*\{(.*)\}", r"\1", text)
    text = re.sub(r"(\\[dt]?frac)\s*(\d)\s*(\w)", r"\1{\2}{\3}", text)
    text = re.sub(r"(?<![\w.^}])(\d+)\s*\\[dt]?frac\{(\d+)\}\{(\d+)\}$", r"\1 \2/\3", text)
    text = re.sub(r"\\([A-Za-z]+)", lambda command: _COMMANDS.get(command[1], f" {command[1]}"), text)
    text = re.sub(r"\\[,;:! ]|(?<=\d)~", " ", text)
    return re.sub(r"\\([{}%$])", r"\1", text)


def _nested_lists(matrix: re.Match[str]) -> str:
    rows = [row.replace("&", ", ") for row in matrix[1].split("\\\\") if row.strip()]
    if len(rows) == 1 or "&" not in matrix[1]:
        return f"[{', '.join(rows)}]"
    return "[" + ", ".join(f"[{row}]" for row in rows) + "]"


def _from_unicode(text: str) -> str:
    # NFKC alone would turn 2³ into 23, and 1½ into 11/2.
    text = re.sub(r"[⁰¹²³⁴-⁹⁺⁻ⁿˣᵗ]+", r"^(\g<0>)", text.replace("º", "°"))
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)
    return unicodedata.normalize("NFKC", text)
