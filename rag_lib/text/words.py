"""Extracted text made searchable, and prose told from the debris of formulas and scans."""

import re
import unicodedata

SOFT_HYPHEN = "\u00ad"
BULLET = re.compile(r"^[•◦▪▫■□▶▷►▸‣●○∙·⋆✓➢\uf0a7\uf0b7\uf0d8]\s*|^[-–—*]\s+")
ENUMERATOR = re.compile(r"^(\(?(\d{1,2}|[a-z]|[ivx]{1,4})\)|(\d{1,2}|[a-z])\.)(\s|$)")
SENTENCE_END = re.compile(r"[.?!…。][\"'”’)\]]*$")

_TYPOGRAPHIC = re.compile("[\ufb00-\ufb06\u210e\U0001d400-\U0001d7ff]")  # Ligatures and maths italics.
_TEX_FF = re.compile(r"(?<=[A-Za-z])↵(?=[a-z])|(?<=[a-z]{2})↵|(?<=\bo)↵")  # As TeX's fonts may extract it.
_INVISIBLE = re.compile("[\u200b-\u200f\u2060-\u2064\ufe00-\ufe0f\ufeff]")
_CONTROL = re.compile("[\x00-\x08\x0b\x0e-\x1f\ud800-\udfff]")
_TOKEN = re.compile(r"[^\W_]+")
_WORD = re.compile(
    r"(?<!\S)[\"'“‘(«]*(?:[^\W\d_](?:[^\W\d_]|[-–'’/]){2,}|(?i:an?|as|at|b[ey]|do|he|i[fnst]?|no|o[fnr]|so|to|us|we))"
    r"[\"'”’)».,;:?!]*(?!\S)"
)


def clean(text: str) -> str:
    """Ligatures undone and invisible characters dropped. Full NFKC would also turn x² into x2."""
    if text.isascii() and text.isprintable():
        return text
    text = _TEX_FF.sub("ff", text)
    text = _TYPOGRAPHIC.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return unicodedata.normalize("NFC", _CONTROL.sub("\ufffd", _INVISIBLE.sub("", text)))


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.casefold())


def letters(text: str) -> str:
    """What two spellings of one passage share, whatever their spacing, hyphens, case, accents and exponents."""
    return "".join(tokens(unicodedata.normalize("NFKD", clean(text).replace("ˆ", ""))))


def word_count(text: str) -> int:
    """How many of the pieces between spaces are words, and not symbols or variable names."""
    return len(_WORD.findall(text))


def wordiness(text: str) -> float:
    return word_count(text) / max(1, len(text.split()))
