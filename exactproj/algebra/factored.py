"""Rational functions as a textbook prints them: factored, with natural signs, (13 − 4ρ)/(5 − 2ρ)."""

from itertools import combinations
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpz

from exactproj.algebra.ring import Generator, Poly, Ring
from exactproj.algebra.scalar import Ratio, Scalar

# Past these sizes factoring costs more than the solve, and nobody would read the factors.
_FACTORED_TERMS = 100
_FACTORED_DEGREE = 24

Factors = list[tuple[Poly, int]]


class Factored(NamedTuple):
    """coefficient · top / bottom, each side a list of polynomials with their exponents."""

    coefficient: fmpq
    top: Factors
    bottom: Factors


def factorise(poly: Poly, ring: Ring) -> tuple[fmpz, Factors]:
    """A signed content, and factors with positive leading coefficients; irreducible unless they are very large."""
    monomial = poly.term_content() * (1 if poly.leading_coefficient() > 0 else -1)
    rest = poly if monomial.is_one() else poly / monomial
    factors = [(ring.context.gen(i), int(k)) for i, k in enumerate(monomial.degrees()) if k]
    if len(rest) > _FACTORED_TERMS or rest.total_degree() > _FACTORED_DEGREE or rest.total_degree() == 1:
        factors.append((rest, 1))
    elif not rest.is_one():
        # fmpz_mpoly.factor overflows on large coefficients; the rational one does not.
        rational = fmpq_mpoly(rest, fmpq_mpoly_ctx.from_context(ring.context))
        for factor, k in rational.factor()[1]:
            factors.append((ring.context.from_dict({m: c.p for m, c in zip(factor.monoms(), factor.coeffs())}), int(k)))
    return monomial.leading_coefficient(), factors


def factored(value: Ratio) -> Factored:
    (above, top), (below, bottom) = factorise(value.num, value.ring), factorise(value.den, value.ring)
    coefficient, top, bottom = fmpq(above, below), _merged(top), _merged(bottom)
    for side in (top, bottom):
        for i, (factor, k) in enumerate(side):
            # 5 − 2ρ and 1 − ρ² are the positive quantities; their negatives are not what a reader expects.
            lowest = factor.coefficient(len(factor) - 1) if len(factor) > 1 else 1
            if lowest < 0 and _reads_upwards(factor, value.ring, below=side is bottom):
                side[i], coefficient = (-factor, k), coefficient * (-1) ** k
    if coefficient < 0:
        for i, (factor, k) in enumerate(top):
            if k % 2 and any(c < 0 for c in factor.coeffs()):
                top[i], coefficient = (-factor, k), -coefficient
                break
    return Factored(coefficient, top, bottom)


def _reads_upwards(factor: Poly, ring: Ring, below: bool) -> bool:
    degrees = {sum(factor.monomial(i)) for i in (0, len(factor) - 1)}
    return len(degrees) == 2 and (below or (0 in degrees and len(factor) == 2 and max(degrees) > 1))


def _merged(factors: Factors) -> Factors:
    """Keep 1 − ρ² whole: it is shorter than its two factors."""
    for (first, k), (second, m) in combinations(factors, 2):
        if k == m and len(first) == 2 and len(second) > 1 and len(product := first * second) == 2:
            return _merged([*(pair for pair in factors if pair[0] not in (first, second)), (product, k)])
    return factors


def ordered_terms(poly: Poly, ring: Ring) -> list[tuple[fmpz, list[tuple[Generator, int]]]]:
    """Terms by falling degree, rearranged where that would open with a minus sign."""
    terms = ring.terms(poly)
    if len(ring.used(poly)) == 1 and terms[0][0] < 0 < terms[-1][0]:
        return terms[::-1]
    start = next((i for i, term in enumerate(terms) if term[0] > 0), 0)
    end = next((i for i in range(start, len(terms)) if terms[i][0] < 0), len(terms))
    if end == len(terms) > start + 1 and poly.total_degree() == 1 and not terms[-1][1]:
        end -= 1  # the constant stays last
    return terms[start:end] + terms[:start] + terms[end:]


def python_text(value: Scalar) -> str:
    """A scalar in Python syntax."""
    if isinstance(value, fmpq):
        return str(value)
    coefficient, top, bottom = factored(value)
    if coefficient == 1 and not bottom and [k for _, k in top] == [1]:
        return polynomial_text(top[0][0], value.ring)
    above, below = (
        [str(number)] * (number != 1) + [_power_text(factor, k, value.ring) for factor, k in side]
        for number, side in ((abs(coefficient.p), top), (coefficient.q, bottom))
    )
    text = "-" * (coefficient < 0) + ("*".join(above) or "1")
    return f"{text}/({'*'.join(below)})" if len(below) > 1 else "/".join([text, *below])


def _power_text(factor: Poly, k: int, ring: Ring) -> str:
    text = polynomial_text(factor, ring)
    return (f"({text})" if len(factor) > 1 else text) + f"**{k}" * (k > 1)


def polynomial_text(poly: Poly, ring: Ring) -> str:
    if poly.leading_coefficient() > 0 or len(poly) > _FACTORED_TERMS:
        return ring.text(poly)
    text = ""
    for coefficient, powers in ordered_terms(poly, ring):
        pieces = [str(abs(coefficient))] * (abs(coefficient) != 1 or not powers)
        pieces += [generator.name + f"**{k}" * (k > 1) for generator, k in powers]
        text += (" - " if coefficient < 0 else " + ") + "*".join(pieces)
    return text[3:] if text[1] == "+" else "-" + text[3:]
