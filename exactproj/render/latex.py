"""LaTeX for plain pdflatex, as a fragment or a whole document."""

import re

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
from exactproj.render.boxes import Box, Glyph, row
from exactproj.render.breaking import Page
from exactproj.render.compose import spell_runs
from exactproj.render.metrics import ems, typeset_page
from exactproj.render.texmath import TexMath
from exactproj.render.textext import escape

# In ems. A fragment fits the standard classes at 10, 11 and 12 points.
_FRAGMENT_WIDTH, _DOCUMENT_WIDTH = 32, 46.5
_LONGEST_WORD = 14
_RAGGED_BREAK = r"\hfil\penalty0\hfilneg"  # between pieces of a long formula, with no space that could stretch
_LINES_IN_A_DISPLAY = 200  # amsmath reads a whole display into memory

_PREAMBLE = r"""\documentclass[10pt,a4paper]{article}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage{amsmath,amssymb}
\usepackage[hmargin=22mm,vmargin=18mm]{geometry}
"""
_LOOK = r"""\setlength{\parindent}{0pt}
\setlength{\parskip}{2pt}
\setlength{\jot}{4pt}

\begin{document}
\setlength{\abovedisplayskip}{5pt plus 2pt minus 2pt}
\setlength{\belowdisplayskip}{5pt plus 2pt minus 2pt}
\setlength{\belowdisplayshortskip}{5pt plus 2pt minus 2pt}
"""


def _prose(text: str) -> str:
    """Escaped, with places to break inside any word that is too long for TeX to place."""
    pieces = []
    for word in re.findall(r"[^\s-]+|.", text, re.S):
        width = ems(Glyph(word, "word"))
        step = len(word) if width < _LONGEST_WORD else max(1, int(len(word) * _LONGEST_WORD / 3 / width))
        pieces.append(r"\allowbreak{}".join(escape(word[k : k + step]) for k in range(0, len(word), step)))
    return re.sub(r"-(?=-)", "-{}", "".join(pieces))


_MATH = TexMath(lambda name: rf"\textit{{{escape(name)}}}".replace("--", "-{}-"), thin=r"\,")


def render_latex(content: Content, standalone: bool, figure: str) -> str:
    page = typeset_page(_DOCUMENT_WIDTH if standalone else _FRAGMENT_WIDTH)
    body = rf"\section*{{\raggedright {_prose(content.title)}}}" + "\n" if content.title else ""
    previous = None
    for block in punctuated(content.blocks):
        # A display belongs to the paragraph around it, so no empty line comes between them.
        is_attached = isinstance(block, Display | Items) or (
            isinstance(previous, Heading | Display) and isinstance(block, Paragraph)
        )
        body += "\n" * (not is_attached) + _block(block, page, figure) + "\n"
        previous = block
    if page.note:
        body += "\n" + _paragraph(say(page.note), page) + "\n"
    has_figure = any(isinstance(block, Picture) for block in content.blocks)
    settings = "\\allowdisplaybreaks\\sloppy\\relpenalty=5000\n"
    if standalone:
        return _PREAMBLE + "\\usepackage{graphicx}\n" * has_figure + _LOOK + settings + f"\n{body}\n\\end{{document}}\n"
    packages = "amsmath,amssymb" + ",graphicx" * has_figure
    return f"% Needs \\usepackage{{{packages}}}\n\\begingroup{settings}\n{body}\n\\endgroup\n"


def _block(block: Block, page: Page, figure: str) -> str:
    match block:
        case Heading(text, 1):
            return rf"\subsection*{{\raggedright {_prose(text)}}}"
        case Heading(text):
            return rf"\paragraph*{{{_prose(text)}.}}"
        case Paragraph():
            return _paragraph(block, page)
        case Display():
            return _display(block, page)
        case Items(items):
            return "\n".join(
                [
                    r"\leavevmode",
                    r"\begin{itemize}",
                    *(rf"  \item {_paragraph(i, page)}" for i in items),
                    r"\end{itemize}",
                ]
            )
        case Picture(_, caption):
            image = rf"\includegraphics[width=0.7\linewidth]{{{figure}}}"
            return "\n".join(
                [r"\begin{center}", rf"  {image}\\*", rf"  \small {_paragraph(caption, page)}", r"\end{center}"]
            )
        case PageBreak():
            return r"\newpage"


def _paragraph(paragraph: Paragraph, page: Page) -> str:
    def math(box: Box) -> str:
        return _RAGGED_BREAK.join(f"${_MATH.spell(piece)}$" for piece in page.inline(box))

    return spell_runs(paragraph, _prose, r"\textbf{%s}", math)


def _display(display: Display, page: Page) -> str:
    lines = page.lines(display)
    if len(lines) == 1:
        return f"\\[\n  {_MATH.spell(row(lines[0]))}\n\\]"
    groups = (lines[i : i + _LINES_IN_A_DISPLAY] for i in range(0, len(lines), _LINES_IN_A_DISPLAY))
    return "\n".join(f"\\begin{{align*}}\n{_MATH.aligned(group)}\n\\end{{align*}}" for group in groups)
