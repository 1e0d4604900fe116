"""Right work that looks different: other Lagrangians and signs, Σ/n, and restrictions rescaled or reordered."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from flint import fmpq

from exactproj.algebra.functions import formal_root
from exactproj.algebra.matrix import Matrix
from exactproj.algebra.scalar import ONE, Scalar
from exactproj.model.projection import Projection
from exactproj.teach.answers import DIFFERENT, Answer, compare

_BEAM = 6  # partial matchings of rows that are kept, for when several fit equally well
_MINUS = fmpq(-1)
_THOUSAND = fmpq(1000)
_FRAME_STEPS = ("discrepancy", "direction", "gram", "gram_inverse", "lam")

Rows = tuple[tuple[int, Scalar], ...]  # for each of the learner's restrictions, which of ours it is and its scale


class Frame(NamedTuple):
    """The problem as the learner may have set it up."""

    rows: Rows = ()  # empty if as given
    is_over_n: bool = False  # Σ/n for Σ
    is_milli: bool = False  # the working in thousandths, as surveyors do with millimetres

    def applied(self, s: Projection, n: Scalar) -> Projection:
        if self.rows:
            order = len(self.rows)
            change = Matrix.sparse(order, order, {(i, j): scale for i, (j, scale) in enumerate(self.rows)})
            s = s.replacing(A=change @ s.A, b=change @ s.b)
        return s.replacing(sigma=s.sigma / n) if self.is_over_n else s

    def factors(self, step: str, n: Scalar) -> list[Scalar]:
        """The multiples of our value that are right for a step, the usual one first."""
        factors: list[Scalar] = [ONE]
        if step in ("discrepancy", "correction"):
            factors = [ONE, _MINUS]
        elif step == "lam":
            factors = [ONE, _MINUS, fmpq(2), fmpq(-2), fmpq(1, 2), fmpq(-1, 2)]
            factors += [] if self.is_over_n or n == 1 else [n * factor for factor in factors]
        elif step == "distance" and self.is_over_n:
            factors = [ONE, 1 / n]
        if self.is_milli and step in ("discrepancy", "lam", "correction", "distance"):
            return [factor * _THOUSAND ** (2 if step == "distance" else 1) for factor in factors]
        return factors


def likely_frames(s: Projection, answers: Mapping[str, Answer], n: Scalar, in_decimals: bool) -> Iterator[Frame]:
    """The frames for which the answers give some evidence, the simplest first."""
    yield Frame()
    if in_decimals and {"discrepancy", "lam"} <= answers.keys():
        yield Frame(is_milli=True)
    bases = [Frame(), Frame(is_over_n=True)] if n != 1 else [Frame()]
    over_n = bases[-1].applied(s, n) if isinstance(n, fmpq) or any(a.matrix.ring for a in answers.values()) else None
    if over_n is None:
        bases = bases[:1]
    elif n != 1 and any(
        answers[k].fits(over_n[k]) for k in ("direction", "gram", "gram_inverse", "distance") if k in answers
    ):
        yield bases[1]
    if answers.keys() & set(_FRAME_STEPS):
        for base, projection in zip(bases, (s, over_n or s)):
            for rows in _matchings(projection, answers, base.factors("lam", n)):
                yield base._replace(rows=rows)


def is_confirmed(frame: Frame, right_steps: set[str]) -> bool:
    """Any one number is some multiple of the right one, so a new scale needs a second step to bear it out."""
    witnesses = {"gram" if step == "gram_inverse" else step for step in right_steps if step in _FRAME_STEPS}
    if frame.is_milli:
        return {"discrepancy", "lam"} <= witnesses
    return all(scale == 1 for _, scale in frame.rows) or len(witnesses) >= 2 or "direction" in witnesses


def _matchings(s: Projection, answers: Mapping[str, Answer], lam_factors: list[Scalar]) -> Iterator[Rows]:
    """Ways to match the learner's restrictions with ours, row by row, that explain the most entries."""
    r = s.A.shape[0]
    seen: list[Rows] = [tuple((i, ONE) for i in range(r))]
    has_anchor = bool(answers.keys() & {"discrepancy", "direction"})
    for factor in lam_factors if "lam" in answers and (r > 1 or not has_anchor) else [ONE]:
        beam: list[tuple[int, Rows]] = [(0, ())]
        for i in range(r):
            options = {j: list(_scales(s, answers, i, j, factor)) for j in range(r)}
            grown = [
                (score + _explained(s, answers, (*rows, (j, scale)), factor), (*rows, (j, scale)))
                for score, rows in beam
                for j in sorted(options.keys() - {k for k, _ in rows}, key=lambda j: j != i)
                for scale in options[j]
            ]
            beam = sorted(grown, key=lambda entry: -entry[0])[:_BEAM]
        for score, rows in beam:
            if score >= r and score >= beam[0][0] - r * (r == 1) and rows not in seen:
                seen.append(rows)
                yield rows
        if has_anchor and len(answers.keys() & set(_FRAME_STEPS)) > 2:
            return  # the other steps settle the rows, whatever the convention for λ


def _scales(s: Projection, answers: Mapping[str, Answer], i: int, j: int, factor: Scalar) -> Iterator[Scalar]:
    """The scales by which our row j might have become the learner's row i."""
    found: list[Scalar] = [ONE]

    def quotient(step: str, theirs: tuple[int, int], ours: tuple[int, int]) -> Scalar | None:
        if step not in answers or not (value := answers[step].matrix[theirs]) or not (target := s[step][ours]):
            return None
        ratio = value / target
        is_rounded = answers[step].slack[theirs[0] * answers[step].matrix.shape[1] + theirs[1]] is not None
        return _simple_fraction(ratio) if is_rounded and isinstance(ratio, fmpq) else ratio

    top = next(k for k in range(s.A.shape[1]) if s.direction[k, j])
    candidates = [quotient("direction", (top, i), (top, j)), quotient("discrepancy", (i, 0), (j, 0))]
    if squared := quotient("gram", (i, i), (j, j)):
        candidates.append(formal_root(squared))
    elif squared := quotient("gram_inverse", (i, i), (j, j)):
        candidates.append(formal_root(1 / squared))
    if not any(candidates) and (ratio := quotient("lam", (i, 0), (j, 0))):
        candidates.append(factor / ratio)
    for scale in filter(None, candidates):
        found += [signed for signed in (scale, -scale) if signed not in found]
    return iter(found)


def _simple_fraction(value: fmpq) -> fmpq:
    """The scale behind a quotient of rounded numbers."""
    for denominator in (*range(1, 13), 100, 1000):
        near = fmpq(round(value * denominator), denominator)
        if abs(near - value) < abs(value) / 500:
            return near
    return value


def _explained(s: Projection, answers: Mapping[str, Answer], rows: Rows, factor: Scalar) -> int:
    """How many facts about the last of these rows agree with the learner's."""
    i, (j, scale) = len(rows) - 1, rows[-1]

    def agrees(step: str, place: tuple[int, int], target: Scalar) -> bool:
        answer = answers[step]
        index = place[0] * answer.matrix.shape[1] + place[1]
        return compare(answer.matrix.entries[index], target, answer.slack[index]) != DIFFERENT

    score = 0
    if "discrepancy" in answers:
        score += agrees("discrepancy", (i, 0), scale * s.discrepancy[j, 0])
    if "direction" in answers:
        score += all(agrees("direction", (k, i), scale * s.direction[k, j]) for k in range(s.A.shape[1]))
    if "lam" in answers:
        score += agrees("lam", (i, 0), factor * s.lam[j, 0] / scale)
    for k, (other, other_scale) in enumerate(rows):
        if "gram" in answers:
            score += agrees("gram", (i, k), scale * other_scale * s.gram[j, other])
        if "gram_inverse" in answers:
            score += agrees("gram_inverse", (i, k), s.gram_inverse[j, other] / (scale * other_scale))
    return score
