"""A formula's near misses: the slips that a student makes in recalling it, each of which changes its value."""

import re
from collections.abc import Iterator
from itertools import islice

_RELATION = re.compile(r"[=<>]|\\(?:[gl]eq?|equiv|approx|su[bp]seteq)(?![a-z])")
_PAIRS = [(r"\sum", r"\prod"), (r"\cup", r"\cap"), (r"\max", r"\min"), (r"\sin", r"\cos")]
_SWAPPED = {**dict(_PAIRS), **{b: a for a, b in _PAIRS}, " * ": r" \cdot ", "argmax": "argmin"}
_PRODUCT = re.compile(
    r"(?<=[)\]]) ?(?=(?:[a-ce-zA-Z]|\\(?:mathbb\{\w\}|[a-z]{2,7}(?<!right)(?<!left)(?<!frac)))"
    r"(?:_\w|_\{[^{}]*\}|\^\*)*(?:[(\[]|$))"
)


def depths(tex: str) -> list[int]:
    """How many brackets are open at each character. Empty if they do not balance."""
    found, depth = [], 0
    for character in tex:
        depth -= character in ")]}"
        found.append(depth)
        depth += character in "([{"
    return found if not depth and min(found, default=0) >= 0 else []


def relations(tex: str) -> list[re.Match[str]]:
    """Those outside all brackets."""
    depth = depths(tex)
    return [each for each in _RELATION.finditer(tex) if depth and not depth[each.start()]]


def near_misses(tex: str) -> list[str]:
    """One slip, another, and both: so the right formula is no more like the rest than a wrong one is."""
    possible = [
        kind for kind in (_inverted, _signs, _powers, _factors, _bounds, _swaps, _sums) if any(kind(tex))
    ]
    if len(possible) > 1:
        one, other = next(possible[0](tex)), next(possible[1](tex))
        return list(dict.fromkeys([one, other, *islice(possible[0](other), 1)]))
    slips = list(islice(possible[0](tex), 2)) if possible else []
    return slips if len(set(slips)) == 2 else []


def _put(tex: str, start: int, end: int, text: str) -> str:
    return tex[:start] + text + tex[end:]


def _bounds(tex: str) -> Iterator[str]:
    """Within a set's braces."""
    for found in re.finditer(r"[<>]", tex if tex.startswith(r"\{") else ""):
        yield from (_put(tex, *found.span(), each) for each in "<>=" if each != found[0])


def _group(tex: str, start: int) -> int:
    """The end of the braces that open there."""
    depth = depths(tex)
    return next(place for place in range(start + 1, len(tex)) if depth[place] == depth[start]) + 1


def _scripts(tex: str) -> set[int]:
    """The places in subscripts, in limits and in words, where a change may mean nothing."""
    opening = re.finditer(r"_\{|\\text\{|\\(?:sum|prod|int)(?:_\w|_\{[^{}]*\})\^\{", tex)
    return {place for each in opening for place in range(each.end(), _group(tex, each.end() - 1))}


def _inverted(tex: str) -> Iterator[str]:
    for found in re.finditer(r"\\frac\{(?!d|\\partial)", tex):
        middle = _group(tex, found.end() - 1)
        if tex[middle : middle + 1] == "{":
            end = _group(tex, middle)
            above, below = tex[found.end() : middle - 1], tex[middle + 1 : end - 1]
            bare = f"({below})" if re.search(r"[+-]", below) else f"{below} "
            yield _put(tex, found.start(), end, bare if above == "1" else rf"\frac{{{below}}}{{{above}}}")
    for found in re.finditer(
        r"(?<![\w^_}\\)\]])(\d*\\?[A-Za-z]+|[2-9]\d*)/(\\?[A-Za-z]+(?:_\w)?)(?![\w({\[^_])", tex
    ):
        yield _put(
            tex,
            *found.span(),
            f"{found[2]}/{found[1]}" if not found[1][0].isdigit() else f"{found[1]} {found[2]}",
        )


def _signs(tex: str) -> Iterator[str]:
    """Summed over all k, x(t - k) is x(t + k). Within bars, or squared, a sign in an exponent may not matter."""
    endless = re.search(r"\\sum_\{(\w) ?= ?-[^{}]*\}\^(?:\{[^{}]*\}|\\infty|\w)(.*)", tex)
    if (
        r"\pm" in tex
        or ("^*" in tex and "[" in tex)
        or (endless and len(re.findall(endless[1], re.sub(r"\\[A-Za-z]+", "", endless[2]))) < 2)
    ):
        return
    skipped = _scripts(tex)
    for found in re.finditer(
        r"(?<=[\w)\]}|*!]) ?([+-])(?! ?\\[lc]?dots)|(?<=e\^\{)(-)"
        if "|" not in tex
        else r"(?<=[\w)\]}|]) ([+-]) ",
        tex,
    ):
        if found.start() not in skipped and not tex[: found.start()].endswith("dots"):
            place = found.span(found.lastindex or 0)
            yield _put(tex, *place, "-" if found[1] == "+" else "+" if found[1] else "")


def _powers(tex: str) -> Iterator[str]:
    for found in re.finditer(r"\^(?:2|\{2\})|\\sqrt(?=\{)|(?<=\w)!", tex):
        if found.start() not in _scripts(tex):
            yield _put(tex, *found.span(), "")


def _factors(tex: str) -> Iterator[str]:
    skipped = _scripts(tex)
    for found in re.finditer(r"(?<![\d.^_])(?<!\^\{)(?<!\^\{-)(?:[2-9]|[1-9]\d)(?![\d.])", tex):
        if found.start() not in skipped:
            number = int(found[0])
            yield _put(tex, *found.span(), str(number // 2 if number > 2 and not number % 2 else 2 * number))


def _sums(tex: str) -> Iterator[str]:
    return (
        _put(tex, *found.span(), " + ")
        for found in _PRODUCT.finditer(tex)
        if found.start() not in _scripts(tex)
    )


def _swaps(tex: str) -> Iterator[str]:
    for found in re.finditer(rf"(?:{'|'.join(map(re.escape, _SWAPPED))})(?<!\\sin(?=[ch]))", tex):
        yield _put(tex, *found.span(), _SWAPPED[found[0]])
