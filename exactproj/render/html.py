"""One self-contained HTML file, with MathML straight from the boxes."""

from base64 import b64encode
from functools import partial
from html import escape

from exactproj.notation.blocks import (
    Block,
    Content,
    Display,
    Heading,
    Items,
    PageBreak,
    Paragraph,
    Picture,
    punctuated,
    say,
)
from exactproj.render import boxes
from exactproj.render.boxes import Box, Glyph, is_tall
from exactproj.render.breaking import Page
from exactproj.render.compose import spell_runs
from exactproj.render.metrics import typeset_page

_WIDTH = 36  # well under the column's width, since some systems' mathematical fonts are wide
_INLINE_SHARE = 0.42  # of that width, so that a formula in prose fits a phone
_MARKS = {"bar": "‾", "hat": "ˆ"}
_SPACES = {"thin": "0.17em", "quad": "1em", "gap": "2em"}
_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
{body}
</body>
</html>
"""
_STYLE = """
body { max-width: 46em; margin: 2.5em auto; padding: 0 1em; color: #111; background: #fff; overflow-wrap: anywhere;
  font: 18px/1.45 "Latin Modern Roman", "STIX Two Text", Cambria, Georgia, serif; }
h1 { font-size: 1.5em; line-height: 1.2; }
h2, h3 { margin: 1.3em 0 0.2em; break-after: avoid; }
.part { font-size: 1.25em; }
.step { font-size: 1.05em; }
p { margin: 0.3em 0; }
math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math; }
.word { font-family: "Latin Modern Roman", "STIX Two Text", Cambria, Georgia, serif; font-style: italic; }
mtd { padding: 0.22em 0.45em; }
mtd:first-child { padding-left: 0.1em; }
mtd:last-child { padding-right: 0.1em; }
mtd.bar { border-left: 1px solid; }
.display { display: grid; grid-template-columns: max-content max-content; justify-content: safe center;
  align-items: baseline; row-gap: 0.5em; padding: 0.5em 0.2em; overflow: auto hidden; }
.display > :nth-child(odd) { justify-self: end; }
figure { margin: 1em 0; text-align: center; font-size: 0.9em; }
img { width: 34em; max-width: 100%; }
hr { margin: 2em 0; break-after: page; }
@media print { body { margin: 0; font-size: 10.5pt; } hr { visibility: hidden; margin: 0; } }
"""


def render_html(content: Content) -> str:
    page = typeset_page(_WIDTH)
    depth = int(content.has_parts)
    parts = [f"<h1>{escape(content.title)}</h1>"] if content.title else []
    parts += [_block(block, page, depth) for block in punctuated(content.blocks)]
    parts += [_block(say(page.note), page, depth)] * bool(page.note)
    return _PAGE.format(title=escape(content.title or "exactproj"), style=_STYLE, body="\n".join(parts))


def data_uri(picture: Picture, kind: str) -> str:
    return f"data:image/{kind}{'+xml' * (kind == 'svg')};base64,{b64encode(picture.draw(kind)).decode()}"


def _block(block: Block, page: Page, depth: int) -> str:
    match block:
        case Heading(text, level):
            tag = f"h{level + depth}"
            return f'<{tag} class="{"part" if level == 1 else "step"}">{escape(text)}</{tag}>'
        case Paragraph():
            return f"<p>{_prose(block, page)}</p>"
        case Display():
            cells = (
                f'<div><math displaystyle="true">{_spell(box)}</math></div>'
                for line in page.lines(block)
                for box in line
            )
            return '<div class="display">\n' + "\n".join(cells) + "\n</div>"
        case Items(items):
            return "<ul>\n" + "".join(f"<li>{_prose(item, page)}</li>\n" for item in items) + "</ul>"
        case Picture(_, caption):
            image = f'<img alt="The projection" src="{data_uri(block, "svg")}">'
            return f"<figure>{image}<figcaption>{_prose(caption, page)}</figcaption></figure>"
        case PageBreak():
            return "<hr>"


def _prose(paragraph: Paragraph, page: Page) -> str:
    def math(box: Box) -> str:
        return "<wbr>".join(f"<math>{_spell(piece)}</math>" for piece in page.inline(box, _INLINE_SHARE))

    return spell_runs(paragraph, partial(escape, quote=False), "<strong>%s</strong>", math)


def _spell(box: Box) -> str:
    match box:
        case Glyph():
            return _glyph(box)
        case boxes.Row(items):
            return f"<mrow>{''.join(map(_spell, items))}</mrow>"
        case boxes.Accent(base, mark):
            return f'<mover accent="true">{_glyph(base)}<mo stretchy="false">{_MARKS[mark]}</mo></mover>'
        case boxes.Script(base, below, above):
            tag = "m" + "sub" * bool(below) + "sup" * bool(above)
            return f"<{tag}>{''.join(_spell(part) for part in (base, below, above) if part)}</{tag}>"
        case boxes.Fenced(inner, brackets):
            return _fenced(_spell(inner), brackets, is_tall(inner))
        case boxes.Fraction(top, bottom):
            return f"<mfrac>{_spell(top)}{_spell(bottom)}</mfrac>"
        case boxes.Root(inner):
            return f"<msqrt>{_spell(inner)}</msqrt>"
        case boxes.Table([cells], 0):
            return _fenced(_spell(boxes.joined(cells, boxes.QUAD)), "()", any(map(is_tall, cells)))
        case boxes.Table(rows, bar):
            tags = ['<mtd class="bar">' if j == bar > 0 else "<mtd>" for j in range(len(rows[0]))]
            body = "".join(f"<mtr>{''.join(f'{t}{_spell(c)}</mtd>' for t, c in zip(tags, row))}</mtr>" for row in rows)
            return _fenced(f'<mtable displaystyle="true">{body}</mtable>', "()", True)
        case boxes.BigOperator(symbol, count):
            return (
                f"<munderover><mo>{symbol}</mo><mrow><mi>i</mi><mo>=</mo><mn>1</mn></mrow>{_spell(count)}</munderover>"
            )


def _fenced(inner: str, brackets: str, stretches: bool) -> str:
    left, right = (f'<mo stretchy="{str(stretches).lower()}" lspace="0" rspace="0">{mark}</mo>' for mark in brackets)
    return f"<mrow>{left}{inner}{right}</mrow>"


def _glyph(glyph: Glyph) -> str:
    text = escape(glyph.text)
    match glyph.kind:
        case "digits":
            return f"<mn>{text}</mn>"
        case "letter" if not "Α" <= text <= "Ω":
            return f"<mi>{text}</mi>"
        case "letter" | "upright" | "symbol":
            return f'<mi mathvariant="normal">{text}</mi>'
        case "word":
            return f'<mi class="word">{text}</mi>'
        case "space":
            return f'<mspace width="{_SPACES[text]}"/>'
        case "relation" | "plus" | "comma":
            return f'<mo form="infix">{text}</mo>'
        case "times" if glyph == boxes.DOT:
            return '<mo form="infix">⋅</mo>'
    return text and f'<mo stretchy="false" lspace="0" rspace="0">{text}</mo>'
