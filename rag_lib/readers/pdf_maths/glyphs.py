"""A page's upright text as atoms, in the order in which it is drawn."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import pymupdf

from rag_lib.documents import Box
from rag_lib.formulas.symbols import ACCENTS, FUNCTIONS, LARGE_OPERATORS, latex, pairs
from rag_lib.readers.pdf_maths import fonts
from rag_lib.readers.pdf_maths.atoms import AXIS, Atom, Role, combined, union
from rag_lib.text.words import clean, word_count

OPENING, CLOSING = "([{⟨⌊⌈|‖", ")]}⟩⌋⌉|‖"

_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_ACCURATE_BBOXES
_PROSE_TOKEN = re.compile(r"[^\W\d_Α-ϵµˆˇ²³¹]+|[Α-ϵ]{4,}|[0-9]+|\S")
_MATHS_TOKEN = re.compile(r"[A-Za-z]+|[0-9]+|\S")
_SYMBOL_TOKEN = re.compile(r"\S")
_STRESSED = re.compile(r"[^\W\d_]{3}|\b(st|nd|rd|th)\b|\w\.\w\.")
_ONE_ALPHABET = re.compile(r"MI|SY|EX|MS[AB]M|Italic|Symbol|Extension|[tp]x|EU|rsfs")
_SPACING_ACCENTS = dict(
    zip(
        "ˆ˜¯ˉ˙¨ˇ´`" + fonts.VECTOR,
        "\u0302\u0303\u0304\u0304\u0307\u0308\u030c\u0301\u0300\u20d7",
        strict=True,
    )
)
_BRACKET_PIECES = dict(zip("⎛⎜⎝⎞⎟⎠⎡⎢⎣⎤⎥⎦⎧⎨⎩⎫⎬⎭∣∥", "((()))[[[]]]{{{}}}|‖", strict=True))
_BRACKET_PIECES |= dict(
    zip(map(chr, range(0xF8EB, 0xF8FF)), "((([[[{{{⎪∫)))]]]}}}", strict=True)
)  # Adobe's own codes.
# TeX builds these from two glyphs that overlap.
_OVERLAPS = pairs("−→ ⟶ ←− ⟵ ←→ ⟷ =⇒ ⟹ ⇐= ⟸ ⇐⇒ ⟺ ↦→ ↦ ↦− ↦ −− − ⟵− ⟵ ⟵→ ⟷ ∼= ≅ /∈ ∉ ∈/ ∉")

Place = tuple[str, float, float]


def page_atoms(
    page: pymupdf.Page, names: fonts.GlyphNames, turn: pymupdf.Matrix | None
) -> tuple[list[Atom], list[Box]]:
    """With the boxes of the lines and arrows that LaTeX draws from a font."""
    blocks, meanings, heights = _extracted(page, names)
    atoms: list[Atom] = []
    strokes: list[Box] = []
    for number, block in enumerate(blocks):
        for line in block["lines"]:
            spaced = False
            for span in line["spans"] if is_upright(line, turn) else ():
                if fonts.DRAWING_FONT.search(span["font"]):
                    strokes.append(span["bbox"])
                elif not is_placeholder(span):
                    atoms += _atoms(span, number, meanings, heights, turn, spaced)
                spaced = span["chars"][-1]["c"].isspace()
    return _accented(_assembled(atoms)), strokes


def printed_words(page: pymupdf.Page) -> Iterator[tuple[float, float, float, float, str, int, int, int]]:
    """As PyMuPDF's own words, but with each glyph read as the blocks have it, so that a quote can be found."""
    blocks, meanings, _ = _extracted(page, fonts.GlyphNames(page.parent))
    for number, block in enumerate(blocks):
        for index, line in enumerate(block["lines"]):
            for span in line["spans"]:
                text, glyphs = _characters(span["chars"], span["font"], meanings)
                for word in re.finditer(r"\S+", text):
                    left, top, right, bottom = _ink(glyphs[word.start() : word.end()])
                    edge = 0.15 * span["size"]
                    yield left, top - edge, right, bottom + edge, word[0], number, index, 0


def _extracted(
    page: pymupdf.Page, names: fonts.GlyphNames
) -> tuple[list[dict[str, Any]], dict[Place, str], dict[Place, float]]:
    pymupdf.TOOLS.set_subset_fontnames(True)  # A figure may bring its own subset of the page's font.
    pymupdf.TOOLS.unset_quad_corrections(True)  # They would replace a glyph's ink by its font's height.
    try:
        blocks = page.get_text("rawdict", flags=_FLAGS)["blocks"]
        meanings, heights = _traced(page, names)
    finally:
        pymupdf.TOOLS.set_subset_fontnames(False)
        pymupdf.TOOLS.unset_quad_corrections(False)
    return blocks, meanings, heights


def _ink(glyphs: list[dict[str, Any]]) -> Box:
    return glyphs[0]["bbox"] if len(glyphs) == 1 else union([glyph["bbox"] for glyph in glyphs])


def is_placeholder(span: dict[str, Any]) -> bool:
    """XeTeX leaves an invisible dot wherever a drawing changes colour."""
    if span["alpha"]:
        return False
    return not (span.get("text") or "".join(glyph["c"] for glyph in span.get("chars", ()))).strip(". ")


def is_upright(line: dict[str, Any], turn: pymupdf.Matrix | None, least: float = 0.99) -> bool:
    across, down = line["dir"]
    return (across if turn is None else across * turn.a + down * turn.c) > least


def _traced(page: pymupdf.Page, names: fonts.GlyphNames) -> tuple[dict[Place, str], dict[Place, float]]:
    """What each wrongly mapped glyph means, and how far above it a bracket's further pieces reach."""
    meanings, heights = {}, {}
    named = names.fonts(page)
    for span in page.get_texttrace():
        font = fonts.spelling(span["font"])
        maths = fonts.is_maths(font)
        if font not in named and not maths:
            continue
        first: Place = ("", -1, -1)
        for code, glyph, (x, y), _ in span["chars"]:
            if code < 128 and not maths:
                continue
            place = chr(code), round(x, 1), round(y, 1)
            if font in named and glyph > 0:
                meaning = names.meaning(named[font], font, glyph)
                if meaning and meaning != place[0] and not (len(meaning) > 1 and place[0] in "fﬀﬁﬂﬃﬄ"):
                    meanings[place] = meaning
            if place[1] == first[1] and y < first[2]:
                heights["", *first[1:]] = first[2] - y
            else:
                first = place
    return meanings, heights


def _atoms(
    span: dict[str, Any],
    block: int,
    meanings: dict[Place, str],
    heights: dict[Place, float],
    turn: pymupdf.Matrix | None,
    spaced: bool,
) -> Iterator[Atom]:
    font, size = fonts.spelling(span["font"]).rpartition("+")[2], max(span["size"], 0.1)
    maths = fonts.is_maths(font)
    text, glyphs = _characters(span["chars"], font, meanings)
    bold = fonts.is_bold(font, span["flags"])
    variables = not maths and fonts.is_italic(font, span["flags"]) and not _has_words(text)
    alone = bold and len(text.strip()) == 1
    token = _PROSE_TOKEN if not maths else _SYMBOL_TOKEN if _ONE_ALPHABET.search(font) else _MATHS_TOKEN
    for match in (_SYMBOL_TOKEN if variables else token).finditer(text):
        own = glyphs[match.start() : match.end()]
        box, (x, y) = _ink(own), own[0]["origin"]
        if heights and match[0] in OPENING + CLOSING and abs(box[3] - y) < 0.05 * size:
            reach = heights.get(("", round(x, 1), round(y, 1)), 0)
            box = box[0], box[1] - reach, box[2], box[3]
        if turn is not None:
            box, y = tuple(pymupdf.Rect(box) * turn), (pymupdf.Point(x, y) * turn).y
        shown, tex, role = _read(match[0], font, maths=maths, variable=variables, bold_letter=alone)
        atom = Atom(shown, tex, role, *box, y - AXIS * size, size, block, bold, not maths or bool(tex))
        atom.spaced = text[match.start() - 1].isspace() if match.start() else spaced
        if maths and _is_centred(atom, font):
            atom.axis, atom.centred = (atom.top + atom.bottom) / 2, True
        if shown:
            yield atom


def _has_words(italics: str) -> bool:
    """Otherwise its letters are variables, as beamer and word processors set them."""
    return len(italics.strip()) > 1 and bool(word_count(italics) or _STRESSED.search(italics))


def _characters(
    glyphs: list[dict[str, Any]], font: str, meanings: dict[Place, str]
) -> tuple[str, list[dict[str, Any]]]:
    """The span's text, and the glyph of each of its characters."""
    text = "".join([glyph["c"] for glyph in glyphs])
    if text.isascii() and not (meanings and fonts.is_maths(font)):
        return text, glyphs
    text, kept = "", []
    for glyph in glyphs:
        character, (x, y) = glyph["c"], glyph["origin"]
        doubled = (
            character >= "\U0001d400"
            and text.endswith(character)
            and glyph["bbox"][2] - glyph["bbox"][0] < 0.1
        )
        if not doubled:  # As Word maps the letters of its equations.
            meaning = meanings.get((character, round(x, 1), round(y, 1))) or fonts.from_office_font(
                character, font
            )
            text += meaning
            kept += [glyph] * len(meaning)
    return text, kept


@lru_cache(maxsize=20_000)
def _read(token: str, font: str, *, maths: bool, variable: bool, bold_letter: bool) -> tuple[str, str, Role]:
    """A token as text and as LaTeX, and what it belongs to."""
    token = _BRACKET_PIECES.get(token, token)
    shown = clean(token)
    if token in FUNCTIONS:
        return shown, f"\\{token}", "maths" if maths else "sign"
    if token.isascii() and token.isdigit():
        return shown, token, "maths" if maths else "sign"
    if len(token) == 1 and token.isascii() and token.isalpha():
        if alphabet := fonts.alphabet(font) or "mathbf" * (bold_letter and not maths):
            return shown, f"\\{alphabet}{{{token}}}", "maths" if maths else "sign"
        if variable or (maths and _ONE_ALPHABET.search(font)):
            return shown, token, "maths"
    if token.isalpha() and (token.isascii() or len(token) > 1 or not (maths or latex(token))):
        return shown, f"\\text{{{shown}}}", "maths" if maths else "word"
    if token in "-“”‘" and not maths:
        return shown, f"\\text{{{token}}}", "word"
    return shown, latex(token), "maths" if maths else "sign"


def _is_centred(atom: Atom, font: str) -> bool:
    tall = atom.text in OPENING + CLOSING and atom.height > 1.1 * atom.size
    return tall or atom.text in LARGE_OPERATORS or bool(fonts.EXTENSION_FONT.search(font))


def _assembled(atoms: list[Atom]) -> list[Atom]:
    """A tall bracket's pieces as one bracket, and a long arrow's as one arrow."""
    whole: list[Atom] = []
    for atom in atoms:
        last = whole[-1] if whole else None
        if last is None or "maths" not in (last.role, atom.role) or atom.left > last.right - 0.05 * atom.size:
            whole.append(atom)
        elif _is_next_piece(last, atom):
            sign = atom if last.text == "⎪" else last
            whole[-1] = joined = combined([last, atom], sign.text, sign.tex, last)
            joined.axis, joined.centred, joined.sure = (joined.top + joined.bottom) / 2, True, bool(sign.tex)
        elif (text := _OVERLAPS.get(last.text + atom.text)) and abs(last.axis - atom.axis) < 0.4 * atom.size:
            whole[-1] = combined([last, atom], text, latex(text), atom)
        else:
            whole.append(atom)
    return whole


def _is_next_piece(last: Atom, atom: Atom) -> bool:
    alike = last.text == atom.text or "⎪" in (last.text, atom.text)
    touching = max(atom.top - last.bottom, last.top - atom.bottom) < 0.03 * atom.size
    return alike and touching and atom.text in OPENING + CLOSING + "⎪√" and abs(atom.left - last.left) < 0.3


def _accented(atoms: list[Atom]) -> list[Atom]:
    """TeX draws an accent or a stroke before its letter, and Unicode's own come after it."""
    found: list[Atom] = []
    pending: Atom | None = None
    for index, atom in enumerate(atoms):
        mark = _SPACING_ACCENTS.get(atom.text, atom.text)
        if pending is not None:
            found.append(_with_accent(atom, pending))
            pending = None
        elif len(mark) > 1 or not unicodedata.combining(mark):
            found.append(atom)
        elif index + 1 < len(atoms) and _leads(atom, atoms[index + 1], found[-1] if found else None):
            pending = replace(atom, text=mark)
        elif found and (mark == atom.text or found[-1].left < atom.middle < found[-1].right):
            found[-1] = _with_accent(found[-1], replace(atom, text=mark), last=True)
        else:
            found.append(atom)
    return found


def _leads(accent: Atom, following: Atom, previous: Atom | None) -> bool:
    if abs(accent.axis - following.axis) > accent.size:
        return False
    if accent.text == fonts.VECTOR:  # MuPDF moves it to where the glyph before it ends.
        return True
    if accent.text in _SPACING_ACCENTS:
        return following.left - 0.1 * accent.size < accent.middle < following.right + 0.2 * accent.size
    if accent.text == "\u0338":
        return previous is None or unicodedata.category(previous.text[0]) != "Sm" or previous.text == "|"
    return False


def _with_accent(base: Atom, accent: Atom, *, last: bool = False) -> Atom:
    at = len(base.text) if last else 1
    text = unicodedata.normalize("NFC", base.text[:at] + accent.text + base.text[at:])
    if accent.text == "\u0338":
        return replace(
            base, text=text, tex=latex(text) if len(text) == 1 else "", role="maths", sure=len(text) == 1
        )
    if base.role == "word":
        return replace(
            base, text=text.replace("ı\u0301", "í").replace("ı\u0308", "ï"), tex=f"\\text{{{text}}}"
        )
    tex = f"\\{ACCENTS[accent.text]}{{{base.tex}}}" if accent.text in ACCENTS else ""
    narrow = accent.right - accent.left < base.right - base.left + 0.5 * base.size
    top = min(base.top, max(accent.top, base.top - 0.4 * base.size))
    return replace(base, text=text, tex=tex, role="maths", top=top, sure=base.sure and narrow and bool(tex))
