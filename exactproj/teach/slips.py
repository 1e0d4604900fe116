"""Slips of the pen in one wrong step: a sign, a swap, a decimal point, a careless rounding."""

from flint import fmpq

from exactproj.algebra.decimals import TEN, magnitude
from exactproj.errors import listed
from exactproj.explain.writer import Writer
from exactproj.notation.blocks import Paragraph, say
from exactproj.teach.answers import DIFFERENT, compare
from exactproj.teach.findings import Finding

_DECIMAL_SHIFT = 6


def wrong_places(finding: Finding) -> str:
    wrong, (height, width) = finding.wrong_entries, finding.answer.matrix.shape
    if not wrong:
        return "Working in which everything has become zero earns no follow-through."
    if len(wrong) == height * width:
        return {1: "", 2: "Both entries are wrong."}.get(len(wrong), "Every entry is wrong.")
    places = listed(f"({k // width + 1}, {k % width + 1})" if width > 1 else k + 1 for k in wrong)
    return f"Only entry {places} is wrong." if len(wrong) == 1 else f"Entries {places} are wrong."


def simple_slip(writer: Writer, finding: Finding) -> Paragraph | None:
    """Each of these gives the right value away."""
    answer, wrong = finding.answer, finding.wrong_entries
    values, targets = answer.matrix.entries, [finding.factor * entry for entry in finding.expected.entries]

    def fits(k: int, source: int, scale: fmpq | int = 1) -> bool:
        return compare(values[k], targets[source] * scale, answer.slack[k]) != DIFFERENT

    def is_cut_off(k: int) -> bool:
        places = answer.decimals[k].partition(".")[2]
        return places.isdigit() and compare(values[k], targets[k], TEN ** -len(places)) != DIFFERENT

    if not wrong:
        return None
    if all(fits(k, k, -1) for k in wrong):
        return say("The sign is reversed." if len(wrong) == 1 else "The signs are reversed.")
    first, last = wrong[0], wrong[-1]
    if len(wrong) == 2 and fits(first, last) and fits(last, first):
        return say("They are swapped.")
    ratio = values[first] / targets[first] if len(wrong) == 1 and targets[first] else None
    shift = magnitude(2 * ratio) if isinstance(ratio, fmpq) and ratio > 0 else 0
    if 0 < abs(shift) <= _DECIMAL_SHIFT and fits(first, first, TEN**shift):
        is_exact, right = (
            writer.rounded(targets[first])
            if isinstance(targets[first], fmpq)
            else (True, writer.scalar(targets[first]))
        )
        size = f"{10 ** abs(shift):,} times too {'large' if shift > 0 else 'small'}"
        return say(
            "It is {}, as when a decimal point slips, and should be {}{}.", size, "about " * (not is_exact), right
        )
    if all(map(is_cut_off, wrong)):
        return say("That is near, but a decimal needs two significant digits and a correctly rounded last one.")
    return None
