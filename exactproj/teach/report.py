"""The checker's findings as a tutor would put them to the learner."""

from collections.abc import Iterator

from flint import fmpq

from exactproj.algebra.decimals import TEN, magnitude
from exactproj.algebra.matrix import Matrix
from exactproj.algebra.scalar import Scalar, parameters
from exactproj.errors import listed
from exactproj.explain.arguments import Blocks
from exactproj.explain.provisos import provisos
from exactproj.explain.solution import shared_denominator
from exactproj.explain.symbols import FORMULAS, LAM, LETTERS, MU, SIGMA, XBAR, A, B, D, G, K, N, form
from exactproj.explain.working import Working
from exactproj.explain.writer import SHOWN, Writer
from exactproj.notation.blocks import Content, Equation, Heading, Items, Paragraph, Strong, quoted, say, series, show
from exactproj.notation.expressions import Expr, integer
from exactproj.teach.answers import DIFFERENT, Answer, compare
from exactproj.teach.findings import CORRECT, FOLLOWS, ROUNDED, Finding, Findings
from exactproj.teach.mistakes import BY_ID, ROUNDED_EARLY

STEP_NAMES = {
    "discrepancy": "discrepancy",
    "direction": "direction",
    "gram": "Gram matrix",
    "gram_inverse": "inverse",
    "lam": "multiplier",
    "correction": "correction",
    "mu": "estimate",
    "distance": "squared distance",
}


def report(findings: Findings, hints_only: bool, title: str = "Check of your calculation") -> Content:
    writer = Writer(findings.problem)
    return writer.content(title, _Report(writer, findings, hints_only).blocks())


class _Report:
    def __init__(self, writer: Writer, findings: Findings, hints_only: bool) -> None:
        self.writer, self.findings, self.hints_only = writer, findings, hints_only

    def blocks(self) -> Blocks:
        findings = self.findings
        blocks: Blocks = [self._opening()]
        for step in findings.errors:
            blocks += [Heading(f"The {STEP_NAMES[step]}"), *self._error(step, findings.steps[step])]
        if len(findings.steps) > 1:
            verdicts = (say("{}: {}.", self._named(step, True), self._verdict(f)) for step, f in findings.steps.items())
            blocks += [Heading("Step by step"), Items(tuple(verdicts))]
        blocks += self._remarks()
        if findings.errors and not self.hints_only:
            blocks += [*shared_denominator(self.writer, with_gram=True), *provisos(self.writer)]
        return blocks

    def _named(self, step: str, capitalised: bool = False) -> Paragraph:
        name = STEP_NAMES[step]
        return say("{} {}", name[0].upper() + name[1:] if capitalised else name, LETTERS[step])

    def _opening(self) -> Paragraph:
        findings = self.findings
        if findings.errors:
            first = findings.errors[0]
            lead = "The first wrong step is" if len(findings.steps) > 1 else "There is an error in"
            return say("{} {} the {}.", Strong("Wrong."), lead, self._named(first))
        subject = (
            say("Every step") if len(findings.steps) > 1 else say("The {}", self._named(next(iter(findings.steps))))
        )
        if findings.verdict == CORRECT:
            return say("{} {} is exactly right.", Strong("Correct."), subject)
        if ROUNDED_EARLY in findings.mistakes:
            return say(
                "{} A value was rounded early and carried on, so the last digits are off.", Strong("Right method.")
            )
        return say("{} {} is right to the digits given.", Strong("Correct, rounded."), subject)

    def _verdict(self, finding: Finding) -> str:
        if finding.verdict == FOLLOWS:
            cause = "the value you rounded" if finding.mistakes == [ROUNDED_EARLY] else "the earlier slip"
            return f"follows from {cause}"
        return "correct to the digits given" if finding.verdict == ROUNDED else finding.verdict

    def _error(self, step: str, finding: Finding) -> Blocks:
        is_carried = not finding.expected.equals(self.findings.truth[step])
        where = self._where(finding, is_carried)
        blocks: Blocks = [say("You have"), show(quoted(LETTERS[step], self._as_typed(finding.answer)))]
        blocks.append(where + self._diagnosis(step, finding))
        if step == "mu" and self.findings.problem.r:
            blocks += self._consequence(finding.answer)
        if self.hints_only:
            formula = FORMULAS.get(step)
            return blocks + ([say("Work through {} again.", quoted(LETTERS[step], formula))] if formula else [])
        if not self.findings.problem.r:
            return [
                *blocks,
                say("With no restriction the estimate is"),
                show(Equation(XBAR, tuple(self.writer.result(finding.expected, True)))),
            ]
        working = Working(self.writer, self.findings.truth)
        lead = "The right value is" if finding.factor == 1 else "In the convention used here, the right value is"
        chain = working.chain(step)
        return blocks + ([say(lead), show(chain)] if chain.links else [])

    def _as_typed(self, answer: Answer) -> Expr:
        typed = {repr(value): text for value, text in zip(answer.matrix.entries, answer.decimals)}

        def write(value: Scalar) -> Expr:
            text = typed.get(repr(value), "")
            return integer(text) if text.lstrip("-").replace(".", "").isdigit() else self.writer.speller.scalar(value)

        return self.writer.grid(answer.matrix, write)

    def _where(self, finding: Finding, is_carried: bool) -> Paragraph:
        """Which entries are wrong and, unless that would give the value away, in what simple way."""
        answer = finding.answer
        values, width = answer.matrix.entries, answer.matrix.shape[1]
        targets = [finding.factor * entry for entry in finding.expected.entries]
        wrong = [k for k, mark in enumerate(answer.marks(finding.expected, finding.factor)) if mark == DIFFERENT]
        places = [f"({k // width + 1}, {k % width + 1})" if width > 1 else str(k + 1) for k in wrong]
        text = "This does not follow from your earlier values. " * is_carried
        if not wrong:
            return say("Working in which everything has become zero earns no follow-through.")
        if len(wrong) < len(values):
            text += f"Only entry {places[0]} is wrong." if len(wrong) == 1 else f"Entries {listed(places)} are wrong."
        elif len(values) > 1:
            text += "Both entries are wrong." if len(values) == 2 else "Every entry is wrong."

        def fits(k: int, target: Scalar, scale: fmpq = fmpq(1)) -> bool:  # noqa: B008
            return compare(values[k], target * scale, answer.slack[k]) != DIFFERENT

        if self.hints_only:
            pass
        elif all(fits(k, -targets[k]) for k in wrong):
            text += " The sign is reversed." if len(wrong) == 1 else " The signs are reversed."
        elif len(wrong) == 2 and fits(wrong[0], targets[wrong[1]]) and fits(wrong[1], targets[wrong[0]]):
            text += " They are swapped."
        elif (
            len(wrong) == 1
            and (shift := _decimal_shift(values[wrong[0]], targets[wrong[0]]))
            and fits(wrong[0], targets[wrong[0]], TEN**shift)
        ):
            way = f"{10 ** abs(shift):,} times too {'large' if shift > 0 else 'small'}"
            right = self.writer.rounded(targets[wrong[0]])
            return say(
                "{} It is {}: the decimal point has slipped in {}{}.",
                text.strip(),
                way,
                "about " * (not right[0]),
                right[1],
            )
        elif all(_is_coarse(values[k], targets[k], answer.decimals[k]) for k in wrong):
            text += " It is near, but a decimal needs two significant digits and a correctly rounded last one."
        return say("{}", text.strip())

    def _diagnosis(self, step: str, finding: Finding) -> Paragraph:
        if finding.mistakes == [ROUNDED_EARLY]:
            return say(
                "This is consistent with the right method, but with {} rounded early and carried on. Keep "
                "fractions until the end.",
                LAM,
            )
        if not finding.mistakes:
            unexplained = say("No known wrong method gives this value, so look for a slip in the arithmetic.")
            if (
                step in ("discrepancy", "gram", "lam")
                and len(self.findings.steps.keys() & {"discrepancy", "direction", "gram", "lam"}) == 1
            ):
                unexplained += say("If you rescaled a restriction, give more of {} to show it.", series([D, K, G, LAM]))
            return unexplained
        first, *others = (BY_ID[mistake] for mistake in finding.mistakes)
        text = say("This is consistent with {}.", first.summary) + first.hint + self._evidence(step, first.id)
        for mistake in others:
            text += say("It is also consistent with {}.", mistake.summary) + mistake.hint
        return text

    def _evidence(self, step: str, mistake_id: str) -> Paragraph:
        """Where the wrong method first leaves the right one, in this problem's numbers."""
        mistake, truth = BY_ID[mistake_id], self.findings.truth
        working = next(mistake.workings(truth), None)
        origin = "lam" if mistake.step == "gram_inverse" and truth.A.shape[0] == 1 else mistake.step
        if self.hints_only or working is None or origin == step:
            return say("")
        wrong, right = working[origin], truth[origin]
        if len(right.entries) > SHOWN or not self.writer.is_short(wrong, right) or wrong.equals(right):
            return say("")
        return say(
            "Here that makes {} come to {} in place of {}.", LETTERS[origin], self._inline(wrong), self._inline(right)
        )

    def _inline(self, matrix: Matrix) -> Paragraph:
        if matrix.shape == (1, 1):
            return say("{}", self.writer.scalar(matrix[0, 0]))
        rows = (matrix.T if matrix.shape[1] == 1 else matrix).rows
        template = "; ".join(", ".join(["{}"] * len(row)) for row in rows)
        return say(f"({template})", *(self.writer.scalar(entry) for row in rows for entry in row))

    def _consequence(self, answer: Answer) -> Blocks:
        """The restrictions that a wrong estimate breaks or, if none, the distance that it wastes."""
        problem, writer = self.findings.problem, self.writer
        s = problem.projection
        reached = s.A @ answer.matrix
        broken = [i for i in range(problem.r) if not _is_met(s.A.take([i]).entries, reached[i, 0] - s.b[i, 0], answer)]
        if broken and self.hints_only:
            return [
                say(
                    "It does not meet {}. Putting an estimate back in is always worth doing.",
                    self._restrictions(broken),
                )
            ]
        if broken:
            misses = []
            for i in broken[:SHOWN]:
                left = (
                    writer.combination(zip(s.A.take([i]).entries, writer.components)) if problem.p <= SHOWN else A * MU
                )
                gap = self._number(reached[i, 0] - s.b[i, 0], answer)
                misses.append(
                    say(
                        "{} comes to {} and not {}, off by {}",
                        left,
                        self._number(reached[i, 0], answer),
                        writer.scalar(s.b[i, 0]),
                        gap,
                    )
                )
            return [say("It breaks {}: {}.", self._restrictions(broken), say("; ".join(["{}"] * len(misses)), *misses))]
        meets = say("It meets the restriction{}, but is not the nearest point that does.", "s" * (problem.r > 1))
        if self.hints_only:
            return [meets]
        excess = writer.result(s.squared_length(answer.matrix - s.mu), with_decimals=True)
        lead = say("With {} for your estimate, its squared distance from {} exceeds the minimum by", MU, XBAR)
        chain = quoted(form(MU - LETTERS["mu"])).extended(excess[-1:] if any(answer.decimals) else excess)
        return [meets + lead, show(chain)] if excess else [meets]

    def _number(self, value: Scalar, answer: Answer) -> Paragraph:
        if parameters(value) or (not any(answer.decimals) and self.writer.is_short(value)):
            return say("{}", self.writer.scalar(value) if self.writer.is_printable(value) else "a long formula")
        is_exact, digits = self.writer.rounded(value)
        return say("{}{}", "about " * (not is_exact), digits)

    def _restrictions(self, rows: list[int]) -> str:
        problem = self.findings.problem
        if problem.statement.A.shape[0] == 1:
            return "the restriction"
        return f"restriction{'s' * (len(rows) > 1)} {listed(problem.kept[i] + 1 for i in rows)}"

    def _remarks(self) -> Iterator[Paragraph]:
        findings, frame = self.findings, self.findings.frame
        if any(j != i for i, (j, _) in enumerate(frame.rows)):
            yield say("You took the restrictions in the order {}, which is fine.", listed(j + 1 for j, _ in frame.rows))
        if any(scale != 1 for _, scale in frame.rows):
            scales = series(self.writer.scalar(scale) for _, scale in frame.rows[:SHOWN])
            yield say(
                "You multiplied the restriction{} by {}, which leaves the estimate as it is.",
                "s" * (len(frame.rows) > 1),
                scales,
            )
        if frame.is_over_n:
            yield say("You used {} throughout, which leaves the estimate as it is.", SIGMA / N)
        if frame.is_milli:
            yield say("Your working is in thousandths of the problem's unit, which is fine.")
        for step, finding in findings.steps.items():
            factor = finding.factor / (1000 if frame.is_milli else 1)
            if step == "lam" and factor != 1:
                yield say(
                    "Your multiplier is {} in the convention used here. That is another Lagrangian, and just as good.",
                    self.writer.combination([(factor, LAM)]),
                )
            elif step == "discrepancy" and factor != 1:
                yield say("You took the discrepancy as {}, which is fine.", B - A * XBAR)
            elif step == "correction" and factor != 1:
                yield say("You gave the correction as {}, the amount added to {}, which is fine.", -(K * LAM), XBAR)
            if finding.look_alikes:
                yield say(
                    "At this precision, {} gives the same digits. More are needed to tell.",
                    BY_ID[finding.look_alikes[0]].summary,
                )
        if ROUNDED_EARLY in findings.mistakes and not findings.errors:
            step = next(step for step, finding in findings.steps.items() if finding.verdict == FOLLOWS)
            source = [other for other, finding in findings.steps.items() if finding.verdict == ROUNDED][-1:] or [step]
            yield say(
                "You rounded the {} and carried it into the {}. Keep fractions, or more digits, until the end.",
                self._named(source[0]),
                self._named(step),
            )
            yield from () if self.hints_only else [show(Working(self.writer, findings.truth).chain(step))]  # type: ignore[misc]


def _decimal_shift(value: Scalar, target: Scalar) -> int:
    if isinstance(value, fmpq) and isinstance(target, fmpq) and value * target > 0:
        shift = magnitude(2 * value / target)
        return shift if abs(shift) <= 6 else 0
    return 0


def _is_coarse(value: Scalar, target: Scalar, decimal: str) -> bool:
    """Whether a decimal is within one unit of its last place, as when it is cut off and not rounded."""
    places = len(decimal.partition(".")[2])
    return bool(decimal) and decimal[-1].isdigit() and compare(value, target, TEN**-places) != DIFFERENT


def _is_met(row: list[Scalar], gap: Scalar, answer: Answer) -> bool:
    """Whether a restriction holds as far as the rounding of the entries lets one tell."""
    slack = sum((abs(a) * half for a, half in zip(row, answer.slack) if half and isinstance(a, fmpq)), fmpq(0))
    return compare(fmpq(0), gap, slack or None) != DIFFERENT
