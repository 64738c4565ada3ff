"""Which fonts set maths, and what their glyphs mean. A PDF's own map to Unicode is often wrong for them."""

import re
from functools import cache
from string import ascii_lowercase, ascii_uppercase

import pymupdf
from pymupdf import mupdf

from rag_lib.formulas.symbols import pairs

UNKNOWN = "\ufffd"
BRACE_TIP = "⏟"
VECTOR = "⥬"  # Stands for TeX's arrow accent until it has met its letter.

_MATHS_FONT = re.compile(
    r"CM(MI|B?SY|EX)|MS[AB]M|Math|Symbol|MT-?(MI|SY|EX)|[tp]xb?(mi|sy|ex)|EU[FSRE][MBX]|rsfs|esint",
    re.IGNORECASE,
)
DRAWING_FONT = re.compile(r"\b(LINE|LCIRCLE)W?\d")
EXTENSION_FONT = re.compile(r"CMEX|MathExtension|MTEX|[tp]xex|EUEX|esint", re.IGNORECASE)
_TEX_FONT = re.compile(r"\bCM[A-Z]+\d", re.IGNORECASE)
_BOLD_FONT = re.compile(r"bold|black|cmbx|ssbx|sfbx|-medi\b", re.IGNORECASE)
_ITALIC_FONT = re.compile(r"ital|obli|CM(TI|SSI)|SF(TI|SI)", re.IGNORECASE)
_ALPHABETS = {
    "mathcal": re.compile(r"CMB?SY|MathSymbols|[tp]xsy$|rsfs|EUSM"),
    "mathbb": re.compile(r"MSBM|[tp]xsyb"),
    "mathfrak": re.compile(r"EUF[MB]"),
    "mathbf": re.compile(r"CMMIB|MathItalic\d*-Bold"),
}
_SIZED = re.compile(r"([bB]igg?|text|display|tp|bt|mid|ex|wide(r|st)?)$")
# The names in TeX's fonts that Adobe's list lacks, or gives another meaning.
_TEX_NAMES = pairs("""
    epsilon1 ϵ epsilon ε phi ϕ phi1 φ theta1 ϑ pi1 ϖ rho1 ϱ sigma1 ς mu μ Delta Δ Omega Ω lscript ℓ star ⋆
    vector ⥬ negationslash \u0338 mapsto ↦ prime ′ bardbl ‖ angbracketleft ⟨ angbracketright ⟩ owner ∋
    floorleft ⌊ floorright ⌋ ceilingleft ⌈ ceilingright ⌉ lessmuch ≪ greatermuch ≫ similarequal ≃ follows ≻
    precedesequal ⪯ followsequal ⪰ minusplus ∓ circledot ⊙ openbullet ∘ Rfractur ℜ Ifractur ℑ latticetop ⊤
    triangle △ square □ squaresolid ■ trianglerightsld ▶ defines ≜ lessorequalslant ≤ greaterorequalslant ≥
    ff ff fi fi fl fl ffi ffi ffl ffl dotlessj j
""")
_EXTENSION_NAMES = pairs("""
    summation ∑ product ∏ integral ∫ contintegral ∮ union ⋃ intersection ⋂ radical √ radicalvert √ hat ˆ tilde ˜
    vextendsingle | vextenddouble ‖ brace ⎪ bracehtipupleft ⏟ bracehtipupright ⏟ bracehtipdownleft ⏟
    bracehtipdownright ⏟
""")
# Office gives the sized forms of these their glyph numbers. A real sigma has a code of its own, as an italic.
_CAMBRIA_MATH = {"σ": "∑", "\u0dcd": "∑"}
# Word leaves the Symbol font's own codes, moved to the private use area.
_SYMBOL_FONT = {
    chr(0xF000 + ord(code)): meaning
    for code, meaning in [
        *zip(ascii_lowercase, "αβχδεϕγηιφκλμνοπθρστυϖωξψζ", strict=True),
        *zip(ascii_uppercase, "ABXΔEΦΓHIϑKΛMNOΠΘPΣTYςΩΞΨZ", strict=True),
        *zip('-*"$£¥«¬®°±³´¶¸¹º»¢µÎÇÈÑÕÖ×ÛÞåò', "−∗∀∃≤∞↔←→°±≥×∂÷≠≡≈′∝∈∩∪∇∏√⋅⇔⇒∑∫", strict=True),
        *((code, code) for code in "0123456789+=<>()[]{}|/,.:;! "),
    ]
}


@cache
def spelling(font: str) -> str:
    """One name for a font of TeX's, which converters write as CMMI10, Cmmi10 or cmmi10 Regular."""
    return font.upper().split()[0] if _TEX_FONT.search(font) else font


@cache
def is_maths(font: str) -> bool:
    return bool(_MATHS_FONT.search(font))


@cache
def is_bold(font: str, flags: int) -> bool:
    return bool(flags & pymupdf.TEXT_FONT_BOLD or _BOLD_FONT.search(font))


@cache
def is_italic(font: str, flags: int) -> bool:
    return bool(flags & pymupdf.TEXT_FONT_ITALIC or _ITALIC_FONT.search(font))


@cache
def alphabet(font: str) -> str:
    """The LaTeX command for the letters of a font that has only one unusual alphabet."""
    return next((command for command, name in _ALPHABETS.items() if name.search(font)), "")


def from_office_font(character: str, font: str) -> str:
    if "Cambria" in font and "Math" in font:
        return _CAMBRIA_MATH.get(character, character)
    return _SYMBOL_FONT.get(character, character) if "Symbol" in font else character


class GlyphNames:
    """The fonts that TeX embeds name each glyph, and the name is right whatever rewrote the file since."""

    def __init__(self, pdf: pymupdf.Document) -> None:
        self._pdf = pdf
        self._fonts: dict[int, pymupdf.Font | None] = {}
        self._meanings: dict[tuple[int, int], str] = {}

    def fonts(self, page: pymupdf.Page) -> dict[str, int]:
        return {
            spelling(name): xref
            for xref, extension, _, name, *_ in page.get_fonts()
            if extension != "n/a" and (is_maths(name) or _TEX_FONT.search(name))
        }

    def meaning(self, xref: int, font: str, glyph: int) -> str:
        """Empty where the name does not tell."""
        if (xref, glyph) not in self._meanings:
            if xref not in self._fonts:
                self._fonts[xref] = self._load(xref)
            face = self._fonts[xref]
            name = mupdf.fz_get_glyph_name2(face.this, glyph) if face else ""
            self._meanings[xref, glyph] = _named(name, extension=bool(EXTENSION_FONT.search(font)))
        return self._meanings[xref, glyph]

    def _load(self, xref: int) -> pymupdf.Font | None:
        try:
            return pymupdf.Font(fontbuffer=self._pdf.extract_font(xref)[3])
        except mupdf.FzErrorBase:  # A damaged font costs its names, and not the file.
            return None


def _named(name: str, *, extension: bool) -> str:
    if not name[:1].isalpha():
        return ""
    if extension:
        name = name if name in _EXTENSION_NAMES else _SIZED.sub("", name)
        if name in _EXTENSION_NAMES:
            return _EXTENSION_NAMES[name]
    if name in _TEX_NAMES:
        return _TEX_NAMES[name]
    character = chr(mupdf.fz_unicode_from_glyph_name_strict(name))
    return character if character not in ("\0", UNKNOWN) else UNKNOWN * extension
