"""The characters of mathematics, and what LaTeX calls them."""

import unicodedata


def pairs(listing: str) -> dict[str, str]:
    words = listing.split()
    return dict(zip(words[::2], words[1::2], strict=True))


COMMANDS = pairs(r"""
    α alpha β beta γ gamma δ delta ϵ epsilon ε varepsilon ζ zeta η eta θ theta ϑ vartheta ι iota κ kappa
    λ lambda µ mu μ mu ν nu ξ xi π pi ϖ varpi ρ rho ϱ varrho σ sigma ς varsigma τ tau υ upsilon ϕ phi
    φ varphi χ chi ψ psi ω omega Γ Gamma ∆ Delta Δ Delta Θ Theta Λ Lambda Ξ Xi Π Pi Σ Sigma Υ Upsilon
    Φ Phi Ψ Psi Ω Omega ∑ sum ∏ prod ∫ int ∬ iint ∮ oint ⋃ bigcup ⋂ bigcap ∞ infty ∂ partial ∇ nabla
    ± pm ∓ mp × times ÷ div ⋅ cdot · cdot ∘ circ • bullet ⋆ star ⊕ oplus ⊗ otimes ⊙ odot † dagger
    ∪ cup ∩ cap ∧ wedge ∨ vee ∖ setminus ∀ forall ∃ exists ∅ emptyset ∠ angle ℓ ell ℏ hbar
    ≤ leq ≥ geq ≠ neq ≈ approx ≡ equiv ∼ sim ≃ simeq ≅ cong ∝ propto ≪ ll ≫ gg ≺ prec ≻ succ ⪯ preceq
    ⪰ succeq ∈ in ∉ notin ∋ ni ⊂ subset ⊃ supset ⊆ subseteq ⊇ supseteq ⊥ perp ⊤ top ℵ aleph
    → to ← leftarrow ↔ leftrightarrow ⇒ Rightarrow ⇐ Leftarrow ⇔ Leftrightarrow ↦ mapsto ↑ uparrow
    ↓ downarrow ⟶ longrightarrow ⟵ longleftarrow ⟷ longleftrightarrow ⟹ Longrightarrow ⟸ Longleftarrow
    ⟺ Longleftrightarrow ⟨ langle ⟩ rangle ⌊ lfloor ⌋ rfloor ⌈ lceil ⌉ rceil … ldots ⋯ cdots ⋮ vdots ⋱ ddots
    ♦ diamond ◊ diamond ⋄ diamond △ bigtriangleup
""")
ACCENTS = pairs(
    "\u0302 hat \u0303 tilde \u0304 bar \u0305 bar \u0307 dot \u0308 ddot \u030c check \u20d7 vec"
)
FUNCTIONS = frozenset(
    "sin cos tan arcsin arccos arctan sinh cosh tanh exp log ln lim limsup liminf max min sup inf".split()  # noqa: SIM905
)
RELATIONS = frozenset("=<>≤≥≠≈≡∼≃≅∝≪≫∈⊂⊆≜→←↔⇒⇐⇔↦⟶⟵⟷⟹⟸⟺")
LARGE_OPERATORS = frozenset("∑∏∫∬∮⋃⋂")

_PLAIN = pairs(r"""
    − - – - ∗ * ∣ | ∥ \| ‖ \| ′ ' ″ '' ’ ' ∶ : ∕ / ◦ \circ ° ^\circ { \{ } \} % \% # \# & \& _ \_ \ \setminus ~ \sim
    ℜ ℜ ℑ ℑ
""")
_ALPHABETS = {"DOUBLE-STRUCK": "mathbb", "SCRIPT": "mathcal", "FRAKTUR": "mathfrak", "BOLD": "mathbf"}


def latex(character: str) -> str:
    """Empty for a character that has no place in a formula, which is how a wrongly mapped glyph shows."""
    if character in _PLAIN:
        return _PLAIN[character]
    if character in COMMANDS:
        return "\\" + COMMANDS[character]
    if character.isascii():
        return character if character.isprintable() and character not in '$^"`' else ""
    plain = unicodedata.normalize("NFKC", character)
    if len(plain) == 1 and plain != character:
        name = unicodedata.name(character)
        alphabet = next((command for word, command in _ALPHABETS.items() if word in name.split()), "")
        if "SYMBOL" in name and (variant := _variant(name)):
            return latex(variant)
        if "SUPERSCRIPT" in name or "SUBSCRIPT" in name:
            return ("^" if "SUPER" in name else "_") + latex(plain)
        return f"\\{alphabet}{{{plain}}}" if alphabet and plain.isascii() else latex(plain)
    return character if unicodedata.category(character) == "Sm" and not "⎛" <= character <= "⎳" else ""


def _variant(name: str) -> str:
    """NFKC folds the two forms of these letters into one."""
    forms = {"EPSILON": "ϵ", "THETA": "ϑ", "PHI": "ϕ", "RHO": "ϱ", "PI": "ϖ"}
    return forms.get(name.split()[-2], "")
