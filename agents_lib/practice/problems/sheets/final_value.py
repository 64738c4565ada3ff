"""The value that a solution ends on. It is certain only where it is called what the question calls it."""

import re
from collections.abc import Iterator

from agents_lib.practice.marking.lists import read_collection
from agents_lib.practice.marking.notation import plain
from agents_lib.practice.marking.quantities import read_quantity, unit_named
from agents_lib.practice.problems.sheets.asked import Asked
from agents_lib.practice.problems.sheets.values import DRESSING, IMPLIES, Draft, Line, values_in
from core_lib.markup import MATHS
from rag_lib.problems.asking import prose_of, sentences_of
from rag_lib.searching.keywords import terms
from rag_lib.text.words import tokens, word_count

_NUMBER = r"[-−+]?(?:\\?[$€£] ?)?(?:\d[\d,]*(?:\.\d+)?|\.\d+)(?:/\d+)?(?: ?[×x] ?10(?:\^\S+|[⁰-⁹¹²³⁻]+))?"
_LAST_VALUE = re.compile(
    rf"(?:^|(?<=[ =≈]))(?P<value>\$\$?[^$]+\$\$?|{_NUMBER})(?P<unit> ?[^\s$.,;]+(?: [^\s$.,;]+)?)?\W*$"
)
_LEADS_TO_A_VALUE = re.compile(
    r"(?:^|[=≈:]|[a-z]{2},|"
    r"\b(?:is|are|be|of|was|get|obtain|to|so|thus|hence|therefore|about|approximately|\w{3,}s)) ?$",
    re.IGNORECASE,
)
_AFTERTHOUGHT = re.compile(
    r"\([A-Z]|(?:note|notice|(?:as a |sanity )?check|indeed|observe|compare|for comparison|"
    r"if you|a common|students who|marker)\b",
    re.I,
)
_REMARK = re.compile(
    r"\b(?:note|check\w*|verif\w+|indeed|sanity|if|unless|would|whereas|while|but|however|instead|compar\w+|versus|"
    r"than|not|also|other|another|second|alternativ\w+|example|similarly|mistake|error|wrong|marks?|points?|credit|"
    r"where|for|at|when|or)\b",
    re.IGNORECASE,
)
_QUALIFIED = re.compile(r"\b(?:as|because|since|with|which|and|only|by|from|of|see)\b", re.IGNORECASE)
_SMALL_WORDS = frozenset(("of", "at", "for", "from", "by", "with", "when"))
_READ_TWO_WAYS = re.compile(
    r"[<>\[|']|/\d*[^\W\d]\w|/\d+ ?[^\W\d]|(?!frac|sqrt)\b[a-z]{3,}|(?<!sqrt)(?<=[^\W\d])\("
)


def final_value(asked: Asked, lines: list[Line]) -> Iterator[Draft]:
    sentences = [Line(block, each) for block, text in lines for each in _sentences(Line(block, text))]
    end = next(
        (place for place, each in enumerate(sentences) if place and _AFTERTHOUGHT.match(each.text)), None
    )
    *before, last = sentences[:end]
    if not (last.is_legible and (found := _LAST_VALUE.search(last.text))):
        return
    lead, unit = last.text[: found.start()], (found["unit"] or "").strip()
    is_a_count = (
        bool(unit) and unit.isalpha() and len(unit) > 3 and set(terms(unit)) <= set(terms(asked.context))
    )
    if not (_LEADS_TO_A_VALUE.search(lead) or "=" in found["value"]) or (
        unit and not unit_named(plain(unit)) and not is_a_count
    ):
        return
    # In plain text, the value comes with the equalities that lead to it.
    chain = re.split(
        r"[a-z]{2}[,:]? (?![=≈])", re.sub(r"\([^=]*\)(?= =)", "", last.text[: found.end("value")])
    )[-1]
    values = values_in(found["value"] if "$" in last.text else chain)
    if not (values := [f"{each} {unit}" if unit and unit_named(plain(unit)) else each for each in values]):
        return
    introduction = prose_of(lead if word_count(lead) or not before else f"{before[-1].text} {lead}")
    # In "the speed of the ball at the top is", the small words are the question's own and qualify nothing.
    own = _SMALL_WORDS.intersection(tokens(" ".join(asked.requests)))
    said = " ".join(word for word in introduction.split() if word.lower() not in own)
    symbol = _bare(_left_side(last.text))
    by_symbol = bool(symbol) and symbol in map(_bare, asked.symbols)
    is_alone = not before and not re.search(r"[\dX][,;]", introduction)
    is_it = by_symbol or (not _QUALIFIED.search(said) and (is_alone or _names_it(asked, introduction)))
    is_one_of_several = re.search(r"[\dX](?:[,;]| and) .*[=≈]|[\dX],? (?:and )?$", prose_of(lead)) or any(
        symbol
        and re.search(rf"{re.escape(symbol)}=-?[\d./]+(?![\w./*^+=-])", _bare(each.text.replace(" ", "¦")))
        for each in before
        if read_quantity(plain(values[0]))
    )
    certain = is_it and not (is_one_of_several or _REMARK.search(said))
    yield Draft(
        values, "its final value", certain and _has_one_reading(values[0], asked, by_symbol), last.block
    )


def _sentences(line: Line) -> list[str]:
    return sentences_of(line.text) if line.block.kind == "text" else [line.text.replace("$$\n$$", " ")]


def _has_one_reading(key: str, asked: Asked, is_named: bool) -> bool:
    """A number, or a ratio of polynomials in the question's own symbols. The rest may be written in many ways."""
    if plain(key).count("=") > 1 or read_collection(value := plain(key).rpartition("=")[2].strip()):
        return False
    if quantity := read_quantity(value):  # The A of 90A may be no ampere.
        return not (len(quantity.unit) == 1 and re.search(r"[\d}][^\W\d]$", value))
    symbols = set(re.findall(r"[^\W\d_]", re.sub("frac|sqrt|π", "", value)))
    return is_named and not _READ_TWO_WAYS.search(value) and symbols <= set(plain(asked.context))


def _names_it(asked: Asked, introduction: str) -> bool:
    """By the request's words for it, or by their initials."""
    request = re.sub(r"^\W*(?:how \w+|\w+) ", "", " ".join(asked.requests), flags=re.IGNORECASE)
    wanted = terms(
        re.split(r"\b(?:of|if|when|for|at|in|that|after|to|does|do|did|will|would|given)\b", request)[0]
    )
    initials = "".join(term[0] for term in wanted).upper()
    return bool(wanted) and (
        set(wanted) <= set(terms(introduction)) or (len(wanted) > 1 and f"{initials} =" in introduction)
    )


def _left_side(text: str) -> str:
    formulas = [found[found.lastgroup or 0] for found in MATHS.finditer(text)] or [text]
    while len(formulas) > 1 and formulas[-1].lstrip().startswith("="):
        formulas.pop()
    left, equals, _ = IMPLIES.split(DRESSING.sub("", formulas[-1]))[-1].partition("=")
    return (left if "$" in text else "".join(left.split()[-1:])) if equals else ""


def _bare(symbol: str) -> str:
    return re.sub(r"mathbb|[\s{}()$&\\]|¦(?==)|(?<==)¦", "", plain(symbol))
