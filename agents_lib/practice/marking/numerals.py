"""Numbers as people write them: in words, in groups of three, with a decimal comma."""

import re

_SMALL = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
).split()
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_CARDINALS = {word: n for n, word in enumerate(_SMALL)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_PARTS = {"half": 2, "halves": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "tenth": 10}
_SCALES = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_POWERS = {"squared": "^2", "cubed": "^3"}

_RELATIONS = {
    "(?:greater|more|bigger|larger) than or equal to|at least|no less than": ">=",
    "(?:less|smaller) than or equal to|at most|no more than": "<=",
    "(?:greater|more|bigger|larger) than": ">",
    "(?:less|smaller) than": "<",
    "not equal to": "≠",
    "equals|equal to": "=",
}

_ANY_SCALE = "|".join(_SCALES)
_TO_99 = rf"(?:(?:{'|'.join(_TENS)})[ -](?:{'|'.join(_SMALL[1:10])})|{'|'.join(_CARDINALS)})\b"
_CARDINAL = re.compile(rf"\b{_TO_99}(?: (?:{_ANY_SCALE})\b(?:(?: and)? {_TO_99})?)*(?!-)", re.I)
_FRACTION = re.compile(rf"^(-?)(?:(an?|one|two|three|four|five)[ -]|(?=half))({'|'.join(_PARTS)})s?$", re.I)
_SCALED = re.compile(rf"(\d) ?({_ANY_SCALE})\b", re.I)
_PUNCTUATED = re.compile(r"(?<![\w.])\d+(?:[.,]\d+)+|(?<=\^)\d+,\d+")
_COMMA_GROUPS = re.compile(r"[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d+)?")
_POINT_GROUPS = re.compile(r"[1-9]\d{0,2}(\.\d{3})+(,\d+)?")


def in_digits(text: str) -> str:
    """`minus two` as `-2`, `3 million` as `3e6`, `1 000` as `1000`, `1 1/2` as `(3/2)`."""
    text = re.sub(rf"^(minus|negative|neg) (?=[\d.]|{_TO_99}|(a )?half|pi\b|inf)", "-", text, flags=re.I)
    text = _FRACTION.sub(
        lambda m: f"{m[1]}{_CARDINALS.get((m[2] or '').lower(), 1)}/{_PARTS[m[3].lower()]}", text
    )
    text = _CARDINAL.sub(_cardinal, text)
    text = _SCALED.sub(lambda m: f"{m[1]}e{_SCALES[m[2].lower()]}", text)
    text = re.sub(r"(?:(?<=[\d)])|(?<=\bpi)) (?:over|divided by) (?=[\d(]|pi\b)", "/", text)
    text = re.sub(r"(?:(?<=[\d)])|(?<=\b[a-z])) (squared|cubed)\b", lambda m: _POWERS[m[1]], text)
    text = re.sub(r"(?:^|(?<=[\d/*] )|(?<=[\d/*]))(?:square )?root (?:of )?(\d+)$", r"sqrt(\1)", text)
    text = re.sub(r"(?<=\d) ?[xX] ?(?=10\^)", "*", text)
    text = re.sub(r"(?<![\w.^/])(\d+) (\d{1,2})/(\d+)(?![\d.^])", _improper, text)
    return re.sub(r"(?<![\w.^/])[1-9]\d{0,2}([ ']\d{3})+(?!\d)", lambda m: re.sub("[ ']", "", m[0]), text)


def in_signs(text: str) -> str:
    """`k is at least 2` as `k >= 2`."""
    for said, sign in _RELATIONS.items():
        text = re.sub(
            rf"(?<=[\w)|]) (?<!not )(?:is |must be )?(?:{said}) (?=[-\d(.]|[a-z]\b)", f" {sign} ", text
        )
    return re.sub(r"^([^\W\d]\d?) is (?=[-\d(.])", r"\1 = ", text)


def _cardinal(words: re.Match[str]) -> str:
    total = group = 0
    for word in re.split("[ -]", words[0].lower()):
        if word == "hundred":
            group *= 100
        elif word in _SCALES:
            total, group = total + group * 10 ** _SCALES[word], 0
        else:
            group += _CARDINALS.get(word, 0)
    return str(total + group)


def _improper(mixed: re.Match[str]) -> str:
    whole, above, below = map(int, mixed.groups())
    return f"({whole * below + above}/{below})"


def comma_readings(text: str) -> list[str]:
    """What the commas and points between digits may mean, the likeliest first.

    `1,500` is fifteen hundred, or one and a half, or a list; within brackets, the list is likeliest.
    """
    english = _PUNCTUATED.sub(lambda number: _ungrouped(number[0], continental=False), text)
    continental = _PUNCTUATED.sub(lambda number: _ungrouped(number[0], continental=True), text)
    bracketed = re.search(r"(?<![\w^*/])[(\[{][^()\[\]{};]*\d,\d", text) and not re.search(
        r"\d, \S*\d|;", text
    )
    is_list = bracketed or (re.search(r"\d,-\d", text) and ";" not in text)
    return list(dict.fromkeys([text, english, continental] if is_list else [english, continental, text]))


def _ungrouped(number: str, *, continental: bool) -> str:
    only_continental = number.count(".") > 1 or "," in number
    if _POINT_GROUPS.fullmatch(number) and (continental or only_continental):
        return number.replace(".", "").replace(",", ".")
    decimal_comma = re.fullmatch(r"\d+,\d+", number)
    if _COMMA_GROUPS.fullmatch(number) and not (continental and decimal_comma):
        return number.replace(",", "")
    return number.replace(",", ".") if decimal_comma else number
