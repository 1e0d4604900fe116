"""Any text, as characters that plain pdflatex sets and never acts on."""

import unicodedata

from exactproj.render.texmath import SYMBOLS

_ESCAPES = {
    **{character: "\\" + character for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "[": "{[}",
    "]": "{]}",
    "`": r"\textasciigrave{}",
    **{character: rf"{{\fontencoding{{T1}}\selectfont {character}}}" for character in 'ąęįųĄĘĮŲðÐþÞŊŋđĐ«»„"'},
    **{character: f"${command}$" for character, command in SYMBOLS.items() if not character.isascii()},
    **{character: rf"\textsubscript{{{digit}}}" for digit, character in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}
# What pdflatex can set in every font encoding, besides ASCII and letters with the common accents.
_SETTABLE = "ßæÆøØœŒłŁı¡¿£¥€§©®°±²³¹µ¼½¾÷–—‘’“”…"
_ACCENTS = set("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327")


def escape(text: str) -> str:
    """A character that pdflatex lacks is shown as its code point."""
    return "".join(
        _ESCAPES.get(c, c if c.isprintable() else " ") if is_settable(c) else f"{{[}}U+{ord(c):04X}{{]}}"
        for c in unicodedata.normalize("NFC", text)
    )


def is_settable(character: str) -> bool:
    if character.isascii() or character in _ESCAPES or character in _SETTABLE or not character.isprintable():
        return True
    parts = unicodedata.normalize("NFD", character)
    return ord(character) < 0x180 and parts[0].isascii() and set(parts[1:]) <= _ACCENTS
