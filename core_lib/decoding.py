"""The one place where a user's file becomes text."""

import re

import chardet

from core_lib.errors import UserError

# What editors and spreadsheets save in. Rarer encodings would only be mistaken for these.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "big5", "gb18030", "mac-roman"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1259))),
)
LEAD = 0.16  # Over every other guess. Prose has it, and names that lack it are often misjudged.
CLOSE = 0.012  # Windows-1252 is taken unless another beats it by more than this.
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")
# What other code pages turn into when they are read as Windows-1252, and Western words seldom have.
_NOT_WESTERN = re.compile(
    r"[^\0-\x7f]{4}|[ðýþÐÝÞ¨¤¦¯¸¬]|[a-z][ˆ‰Š‹ŒŽ‘Ã]|[ƒ‡šŸ£³¹¼¾ì][a-z]"
    r"|[a-z]{2}’[ao] |ñ[^aeiouáéíóú]|ã[^oes ]|i[æè] "
)


class UnknownEncodingError(UserError):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is in a text encoding that cannot be told for sure. Save it as UTF-8.")


def decode_text(data: bytes, name: str = "The file", encoding: str | None = None) -> str:
    """Unicode, Windows-1252, or an encoding that is stated or beyond doubt. Any other is refused."""
    try:
        return data.decode(encoding or _encoding_of(data)).removeprefix("\ufeff")
    except UnicodeError:
        raise UnknownEncodingError(name) from None


def _encoding_of(data: bytes) -> str:
    # Headings and addresses in ASCII would drown the few words that tell. UTF-16 has NULs, and no such words.
    telling = data if b"\0" in data else b"".join(w + b" " for w in _WORD.findall(data) if not w.isascii())
    guesses = chardet.detect_all(telling, ignore_threshold=True, include_encodings=ENCODINGS)
    best, *others = guesses
    lead = 2 * LEAD if best["encoding"] == "CP949" else LEAD  # Chinese names pass for Korean.
    if not telling or all(best["confidence"] - each["confidence"] >= lead for each in others):
        return best["encoding"] or "utf-8"
    close = (each["encoding"] for each in guesses if each["confidence"] >= best["confidence"] - CLOSE)
    western = any(telling.decode(each or "ascii", "replace") == telling.decode("cp1252") for each in close)
    if not western or _NOT_WESTERN.search(telling.decode("cp1252")):
        raise UnicodeError
    return "cp1252"
