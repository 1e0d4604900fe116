"""Boxes as TeX mathematics, for LaTeX and for Markdown."""

import re
from collections.abc import Callable, Iterable

from exactproj.letters import SPELLED
from exactproj.render import boxes
from exactproj.render.boxes import Box, Glyph, is_tall
from exactproj.render.breaking import Line

SYMBOLS = {letter: f"\\{name}" for letter, name in SPELLED.items()} | {
    "−": "-",
    "·": r"\cdot",
    "×": r"\times",
    "≈": r"\approx",
    "≠": r"\neq",
    "≥": r"\geq",
    "≤": r"\leq",
    "→": r"\rightarrow",
    "←": r"\leftarrow",
    "⋯": r"\cdots",
    "⋮": r"\vdots",
    "⋱": r"\ddots",
    "✓": r"\checkmark",
    "∇": r"\nabla",
    "ℓ": r"\ell",
    "∑": r"\sum",
    "∏": r"\prod",
    "^": r"\wedge",
}
_OPERATORS = {"det", "log", "exp", "sin", "cos", "tan", "sinh", "cosh", "tanh"}
_PMATRIX_COLUMNS = 10  # amsmath's default limit
_COMMAND_END = re.compile(r"\\[A-Za-z]+\Z")


class TexMath:
    """`word` spells a user's name. `thin` is the thin space, whose short form Markdown takes for an escape."""

    def __init__(self, word: Callable[[str], str], thin: str) -> None:
        self._word = word
        self._spaces = {"thin": thin, "quad": r" \quad ", "gap": r" \qquad "}

    def aligned(self, lines: list[Line]) -> str:
        rows = (f"{self.spell(left)} &{self.spell(right)}".strip() for left, right in lines)
        return " \\\\\n".join(f"  {row}" for row in rows)

    def spell(self, box: Box, frac: str = r"\frac") -> str:
        match box:
            case Glyph():
                return self._glyph(box).strip()
            case boxes.Row(items):
                return _concatenated(self._items(items, frac)).strip()
            case boxes.Accent(base, mark):
                return _concatenated([f"\\{mark}", self.spell(base)])
            case boxes.Script(base, below, above):
                return self.spell(base, frac) + self._script("_", below) + self._script("^", above)
            case boxes.Fenced(inner, brackets):
                left, right = (r"\left", r"\right") if is_tall(inner) else ("", "")
                opening, closing = (r"\vert", r"\vert") if brackets == "||" else tuple(brackets)
                return _concatenated([left + opening, self.spell(inner, frac), right + closing])
            case boxes.Fraction(top, bottom):
                return f"{frac}{{{self.spell(top)}}}{{{self.spell(bottom)}}}"
            case boxes.Root(inner):
                return rf"\sqrt{{{self.spell(inner, frac)}}}"
            case boxes.Table():
                return self._table(box)
            case boxes.BigOperator(symbol, count):
                return f"{SYMBOLS[symbol]}_{{i=1}}{self._script('^', count)}"

    def _items(self, items: list[Box], frac: str) -> Iterable[str]:
        for before, item, after in zip([None, *items], items, [*items[1:], None]):
            if item == boxes.THIN and (isinstance(before, boxes.Script) or _is_operator(before) or _is_operator(after)):
                continue  # TeX spaces these itself
            if before == boxes.QUAD and item == Glyph("−", "sign"):
                yield "{-}"  # TeX would space it as a subtraction from the line above
                continue
            yield self._glyph(item) if isinstance(item, Glyph) else self.spell(item, frac)
            if isinstance(item, boxes.BigOperator | boxes.Script | boxes.Table):
                yield " "

    def _glyph(self, glyph: Glyph) -> str:
        text = glyph.text
        if glyph.kind == "word":
            return self._word(text)
        if glyph.kind == "space":
            return self._spaces[text]
        if glyph.kind == "upright":
            if glyph == boxes.TRANSPOSE:
                return r"\top"
            return f"\\{text}" if text in _OPERATORS else rf"\mathrm{{{re.sub('[^A-Za-z0-9]', '', text)}}}"
        text = SYMBOLS.get(text, text)
        if glyph.kind in ("relation", "plus") or glyph == boxes.DOT:
            return f" {text} "
        return text + " " * (glyph.kind == "comma")

    def _script(self, mark: str, box: Box | None) -> str:
        text = self.spell(box) if box else ""
        return text and mark + (text if re.fullmatch(r"\w|\\[A-Za-z]+", text) else f"{{{text}}}")

    def _table(self, table: boxes.Table) -> str:
        is_roomy = any(is_tall(cell) for row in table.rows for cell in row)
        rows = (" & ".join(self.spell(cell, r"\dfrac") for cell in row) for row in table.rows)
        body = (r" \\[2ex] " if is_roomy else r" \\ ").join(rows)
        width = len(table.rows[0])
        if not table.bar and width <= _PMATRIX_COLUMNS:
            return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"
        layout = "c" * table.bar + "|" * bool(table.bar) + "c" * (width - table.bar)
        return rf"\left(\begin{{array}}{{{layout}}} {body} \end{{array}}\right)"


def _is_operator(box: Box | None) -> bool:
    return isinstance(box, Glyph) and box.kind == "upright" and box.text in _OPERATORS


def _concatenated(parts: Iterable[str]) -> str:
    """Joined with a space only where a command would otherwise swallow a letter."""
    text = [""]
    for part in filter(None, parts):
        text.append(" " + part if part[0].isalnum() and _COMMAND_END.search(text[-1][-20:]) else part)
    return re.sub(r" +(?=[ ,.;)])|(?<=[^\\]_\w) (?=\()", "", "".join(text))
