"""One entry, typed or passed as a Python value, as an exact scalar."""

import numbers
import re
import sys
from typing import Any

from flint import fmpq, fmpz

from exactproj.algebra.functions import simplified
from exactproj.algebra.scalar import Ratio, Scalar
from exactproj.errors import ProblemError, Span, blame, shortened
from exactproj.reading.grammar import parse_entry
from exactproj.reading.scope import Scope, is_missing, missing
from exactproj.reading.tokens import NUMBER, number

_FLOAT_DIGITS = 15
_LITERAL = re.compile(rf"([-+]?{NUMBER})(?:/([1-9][0-9]{{0,99}}))?")


def is_sympy(value: object) -> bool:
    """Tested without importing SymPy: if nobody has loaded it, this cannot be one of its objects."""
    sympy = sys.modules.get("sympy")
    return sympy is not None and isinstance(value, sympy.Basic | sympy.MatrixBase)


def read_entry(value: Any, scope: Scope) -> Scalar:
    if isinstance(value, str | Span):
        return _typed(Span.whole(value) if isinstance(value, str) else value, scope)
    if type(value) is int or isinstance(value, fmpz):
        return fmpq(value)
    if isinstance(value, fmpq | Ratio):
        return value
    if is_sympy(value):
        from exactproj.algebra.bridge import from_sympy

        def leaf(atom: Any) -> Scalar:
            return scope.adopt(atom) if atom.is_Symbol else _decimal(_sympy_float(atom), scope, is_float=True)

        return simplified(from_sympy(value, leaf, scope.require))
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return fmpq(int(value.numerator), int(value.denominator))
    if is_inexact(value):
        return _decimal(str(value), scope, is_float=isinstance(value, numbers.Real))
    if is_missing(str(value)):
        raise missing(value)
    raise ProblemError(f"{shortened(repr(value))} is not a real number.")


def is_inexact(value: object) -> bool:
    """Whether this is a float of Python or NumPy, or a Decimal (which is a Number and nothing more specific)."""
    if isinstance(value, numbers.Real):
        return not isinstance(value, numbers.Rational)
    return isinstance(value, numbers.Number) and not isinstance(value, numbers.Complex)


def _typed(span: Span, scope: Scope) -> Scalar:
    text = span.text.strip()
    if len(text) < 100 and "e" not in text.lower() and (literal := _LITERAL.fullmatch(text)):
        scope.in_decimals |= "." in text
        return number(literal[1]) / int(literal[2] or 1)
    with blame(span=span.stripped()):
        if is_missing(text) and text not in scope.parameters:
            raise missing(text)
        if not text:
            raise ProblemError("an entry is empty. Write 0 if that is meant.")
    return parse_entry(span, scope)


def _sympy_float(value: Any) -> str:
    short = repr(float(value))
    return short if value._prec <= 53 and "inf" not in short and (float(value) or not value) else str(value)


def _decimal(text: str, scope: Scope, is_float: bool) -> fmpq:
    if not _LITERAL.fullmatch(text):
        raise missing(text)
    if is_float and len(text) > _FLOAT_DIGITS and len(re.sub(r"[eE].*|\D", "", text).strip("0")) > _FLOAT_DIGITS:
        raise ProblemError(
            f"the float {text} looks left over from float arithmetic, and its last digits could change a rank. "
            f'Say what is meant: a string such as "1/3" or "{text}", a Fraction, a sympy.Rational, or round it.'
        )
    value = number(text)
    scope.in_decimals |= value.q != 1
    return value
