"""The one place where a user's file becomes text."""

import re

import chardet

from core_lib.errors import UserError

# What editors and spreadsheets save in. Rarer encodings would only be mistaken for these.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "big5", "gb18030", "mac-roman"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1259))),
)
SURE = 0.15  # Prose scores above this. A few names score below it, and are then often misjudged.
CLOSE = 0.012  # Windows-1252 is taken unless another beats it by more than this.
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")
# What no Western word has: four accented letters in a row, or a sign such as ‡ or Ÿ after a small letter.
_NOT_WESTERN = re.compile(rb"[\x80-\xff]{4}|[a-z][\x88-\x91\x9f\xc3]")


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
    best = guesses[0]
    if not telling or best["confidence"] >= SURE:
        return best["encoding"] or "utf-8"
    close = (each["encoding"] for each in guesses if each["confidence"] >= best["confidence"] - CLOSE)
    western = any(telling.decode(each or "ascii", "replace") == telling.decode("cp1252") for each in close)
    if not western or _NOT_WESTERN.search(telling):
        raise UnicodeError
    return "cp1252"
