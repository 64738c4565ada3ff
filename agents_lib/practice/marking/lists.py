"""Answers with several items: sets, tuples, matrices, lists of roots, `x = 1, y = 2`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from agents_lib.practice.marking.brackets import split_outside_brackets, unwrap
from agents_lib.practice.marking.choices import Compare
from agents_lib.practice.marking.verdict import Mark, best, correct, incorrect, unsure, worst

MAX_ITEMS = 24
_SEPARATOR = r"[,;]? (?:and|or|&) |[,;]"
_OTHER_COUNT = incorrect("It does not have the same number of items as the key.")


@dataclass(frozen=True)
class Collection:
    items: tuple[str, ...]
    brackets: str = ""
    unordered: bool = False


def read_collection(text: str) -> Collection | None:
    if named := re.fullmatch(r"[\w(), \[\]]{1,12}= ?([(\[{].*)", text):
        text = named[1] if unwrap(named[1])[0] else text
    brackets, inside = unwrap(text)
    rows = split_outside_brackets(inside, ";")[::2]
    if brackets == "[]" and len(rows) > 1 and all(re.search(r"\S[ ,]+\S", row) for row in rows):
        return Collection(
            tuple(f"[{row if ',' in row else ', '.join(row.split())}]" for row in rows), brackets
        )
    parts = split_outside_brackets(inside, _SEPARATOR)
    items = tuple(signed for item in parts[::2] if item for signed in _both_signs(item))
    if len(items) < 2 and brackets != "{}":
        return None
    in_words = any(separator not in ",;" for separator in parts[1::2]) or "±" in text
    choices = all(re.fullmatch("[A-H]", item) for item in items)
    labels = _labels(items)
    unordered = len(set(labels)) < len(labels) if labels else in_words or choices or _conjugate(items)
    return Collection(items, brackets, brackets == "{}" or (not brackets and unordered))


def mark_collection(key: Collection, answer: Collection, compare: Compare) -> Mark:
    if max(len(key.items), len(answer.items)) > MAX_ITEMS:
        return unsure("It has more items than I can compare.")
    if key.brackets == "{}" and len(set(key.items)) < len(
        key.items
    ):  # No set: a sequence, or repeated roots.
        key = Collection(key.items)
    if key.brackets == "{}" and answer.brackets not in ("", "{}"):
        return unsure("The key is a set. Write a set in braces.")
    if key.unordered:
        return _in_any_order(key.items, answer.items, compare)
    if labels := _labels(key.items):
        if sorted(labels) == sorted(_labels(answer.items)):
            by_label = dict(zip(_labels(answer.items), answer.items, strict=True))
            return worst(map(compare, key.items, map(by_label.__getitem__, labels)))
        key = Collection(key.items, answer.brackets)
    if len(key.items) != len(answer.items):
        return _OTHER_COUNT if _alike(key.items, answer.items, compare) else unsure()
    in_order = worst(map(compare, key.items, answer.items))
    if in_order.is_correct:
        return _mark_brackets(key, answer)
    if (not key.brackets or answer.unordered) and not _in_any_order(
        key.items, answer.items, compare
    ).is_incorrect:
        return unsure("It may have the key's items in another order, and the order may matter.")
    return in_order


def _mark_brackets(key: Collection, answer: Collection) -> Mark:
    brackets = {key.brackets, answer.brackets}
    if len(brackets) > 1 and brackets & {"[)", "(]"}:
        return unsure() if "" in brackets else incorrect("Check which ends of the interval are included.")
    if (brackets == {"()", "[]"} and len(key.items) == 2) or (key.brackets and answer.brackets == "{}"):
        return unsure("The items match, but the brackets differ, and they may matter.")
    return correct()


def _in_any_order(key: Sequence[str], answer: Sequence[str], compare: Compare) -> Mark:
    if not (key and answer):
        return correct() if len(key) == len(answer) else _OTHER_COUNT
    marks = [[compare(wanted, given) for given in answer] for wanted in key]
    matched = worst([*map(best, marks), *map(best, zip(*marks, strict=True))])
    if matched.is_correct and sorted(sum(m.is_correct for m in row) for row in marks) != sorted(
        sum(compare(wanted, other).is_correct for other in key) for wanted in key
    ):
        return unsure("It has the key's items, but repeats them differently.")
    if matched.is_incorrect:
        return incorrect() if len(key) == len(answer) else _OTHER_COUNT
    return matched


def _alike(key: Sequence[str], answer: Sequence[str], compare: Compare) -> bool:
    """Whether the answer's items are things of the key's kind, and not remarks or a nested list."""
    return all(compare(key[0], item).verdict != "unsure" for item in answer)


def _conjugate(items: Sequence[str]) -> bool:
    """Whether they are a pair such as 1+2j, 1-2j, which has no order."""
    unsigned = {re.sub(r"(?<=.)[+-](?=[\d. ]*[ij][\d.]*$)", "±", item.replace(" ", "")) for item in items}
    return len(items) == 2 and len(unsigned) == 1 and "±" in unsigned.pop()


def _labels(items: Sequence[str]) -> list[str]:
    """The `x` and `y` of `x = 1, y = 2`, if every item has one."""
    return [item.partition("=")[0].strip() for item in items] if all("=" in item for item in items) else []


def _both_signs(item: str) -> list[str]:
    if "±" not in item:
        return [item]
    return [item.translate(str.maketrans("±∓", signs)) for signs in ("+-", "-+")]
