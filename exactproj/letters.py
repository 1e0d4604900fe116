"""Greek letters and other symbols, which may be typed and printed as they are or spelled out."""

_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi "
    "psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
GREEK = dict(zip(_NAMES.split(), "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", strict=True))
SPELLED = {letter: name for name, letter in GREEK.items()}

DIGITS = "0123456789"
SUBSCRIPT_DIGITS = "₀₁₂₃₄₅₆₇₈₉"
SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"

_PLAIN = str.maketrans({**SPELLED, "\N{MICRO SIGN}": "mu", **dict(zip(SUBSCRIPT_DIGITS, DIGITS))})


def plain(name: str) -> str:
    """One spelling for σ₁, sigma1 and LaTeX's \\sigma1."""
    return name.translate(_PLAIN).replace("\\", "").replace("{", "").replace("}", "")


_IN_ASCII = str.maketrans(
    SPELLED
    | {
        "−": "-",
        "·": "*",
        "≈": "~=",
        "≠": "!=",
        "≥": ">=",
        "≤": "<=",
        "→": "->",
        "✓": "(ok)",
        "×": "x",
        "‘": "'",
        "’": "'",
    }
    | {"⋯": "...", "⋮": ":", "⋱": ".", "∇": "grad", "ℓ": "l", "∑": "sum", "∏": "prod", "ᵀ": "^T ", "⁻": "^-", "¹": "1"}
)


def in_ascii(text: str) -> str:
    """Our own symbols spelled out. Users' letters stay as they are."""
    return text.translate(_IN_ASCII)


def can_show_unicode(stream: object) -> bool:
    return "utf" in (getattr(stream, "encoding", None) or "utf-8").lower()
