"""The worked solution of one problem, at each depth."""

from collections.abc import Iterator, Sequence

from exactproj.algebra.matrix import Matrix
from exactproj.algebra.scalar import size
from exactproj.errors import ProblemError, listed
from exactproj.explain import arguments, consequences
from exactproj.explain.arguments import Blocks, Step
from exactproj.explain.inversion import inversion
from exactproj.explain.provisos import assumptions, provisos
from exactproj.explain.setting import describe_samples, dropped_rows, sample_mean, setting
from exactproj.explain.symbols import DELTA, DISTANCE, LAM, MU_C, MU_HAT, XBAR, A, B, G, K
from exactproj.explain.working import Working
from exactproj.explain.writer import SHOWN, Writer
from exactproj.model.problem import Problem
from exactproj.notation.blocks import Claim, Content, Equation, Heading, abreast, equal, say, series, show
from exactproj.notation.expressions import Expr, call

DETAILS = ("answer", "steps", "full")


def solution(problem: Problem, detail: str = "steps", covariance: bool = False, figure: bool = False) -> Content:
    if detail not in DETAILS:
        raise ProblemError(f"{detail!r} is none of {listed(DETAILS)}.", "detail")
    writer = Writer(problem)
    blocks = solution_blocks(writer, detail, covariance)
    if figure:
        from exactproj.explain.figure import picture

        blocks.append(picture(problem))
    restricted = " under a linear restriction" if problem.r == 1 else " under linear restrictions" * bool(problem.r)
    return writer.content(problem.statement.title or f"The maximum-likelihood mean{restricted}", blocks)


def solution_blocks(writer: Writer, detail: str, covariance: bool = False) -> Blocks:
    problem = writer.problem
    if detail == "answer":
        samples = problem.statement.samples
        given = [describe_samples(samples)] if samples else []
        given += [assumptions(writer)] if assumptions(writer).runs else []
        extra = consequences.covariance(writer) if covariance else []
        return [*given, *dropped_rows(writer), *_answer(writer, is_alone=True), *extra]
    steps = list(_restricted_steps(writer, detail == "full")) if problem.r else _unrestricted_steps(writer)
    if covariance:
        steps.append(("Find the standard errors", consequences.covariance(writer)))
    blocks: Blocks = [Heading("Problem."), *setting(writer)]
    for number, (heading, step) in enumerate(steps, 1):
        blocks += [Heading(f"{number}. {heading}."), *step]
    return [*blocks, Heading("Answer."), *_answer(writer, is_alone=False)]


def _unrestricted_steps(writer: Writer) -> list[Step]:
    steps = arguments.sample_mean_steps()
    steps[-1][1].append(show(sample_mean(writer, MU_HAT)))
    return steps


def _restricted_steps(writer: Writer, in_detail: bool) -> Iterator[Step]:
    working = Working(writer, writer.problem.projection, in_detail)
    yield "Reduce the likelihood to a distance", arguments.reduction(with_proof=in_detail)
    yield "Form the Lagrangian", arguments.lagrangian(with_conventions=in_detail)
    yield "Set the gradient to zero", arguments.stationarity()
    yield "Solve for the multiplier" + "s" * (working.r > 1), _multiplier(working)
    corrected = [working.chain("correction")] * in_detail + [working.chain("mu")]
    yield "Correct the sample mean", [say("The correction {} is subtracted from {}:", K * LAM, XBAR), show(*corrected)]
    yield "Check the restriction" + "s" * (working.r > 1), _check(writer)
    if in_detail:
        yield "Show that the minimum is unique", [*arguments.uniqueness(), *arguments.pythagoras()]
        yield "Count the cost", consequences.cost(working)
        yield "Compare with the Euclidean projection", consequences.euclidean_comparison(writer)
    else:
        yield "Confirm the minimum and count its cost", _joined(arguments.uniqueness(), consequences.cost(working))
    if writer.problem.n is not None:
        yield "Test the restriction" + "s" * (working.r > 1), consequences.likelihood_ratio_test(writer)


def _joined(first: Blocks, second: Blocks) -> Blocks:
    return [*first[:-1], first[-1] + second[0], *second[1:]]  # type: ignore[operator]


def _multiplier(working: Working) -> Blocks:
    s = working.projection
    blocks = [*arguments.multiplier_equation(), show(*map(working.chain, ("discrepancy", "direction", "gram")))]
    if entries := working.entrywise(K, s.sigma, s.A.T) + working.entrywise(G, s.A, s.direction):
        blocks += [
            say("Each entry of a product is a row of its first factor times a column of its second:"),
            abreast(*entries),
        ]
    if working.in_detail:
        blocks += [*arguments.invertibility(), *inversion(working)]
    named = shared_denominator(working.writer)
    return [*blocks, *named, say("Hence"), show(working.chain("lam"))]


def shared_denominator(writer: Writer, with_gram: bool = False) -> Blocks:
    if writer.denominator is None or (writer.denominator[0] == G and not with_gram):
        return []
    name, value = writer.denominator
    determinant = [call("det", G)] if name == DELTA and value == writer.problem.projection.gram.det() else []
    if not writer.is_printable(value):
        return [
            say(
                "The shared denominator {} has {} terms.",
                equal(name, *determinant) if determinant else name,
                f"{size(value):,}",
            )
        ]
    return [say("The results share the denominator"), show(equal(name, *determinant, writer.speller.scalar(value)))]


def _check(writer: Writer) -> Blocks:
    problem = writer.problem
    mu = problem.projection.mu
    reached = problem.A @ mu
    is_met = reached.equals(problem.b)
    if mu.ring and not writer.is_short(mu):
        return [say("By the choice of {},", LAM), show(arguments.feasibility())]
    if problem.r > SHOWN or not writer.is_short(mu, problem.A):
        chain = equal(A * MU_C, writer.matrix(reached), B, is_ticked=is_met)
        return [say("Multiplying out in exact arithmetic,"), show(chain)]
    checks = []
    for row, value in zip(problem.A.rows, reached.entries):
        left = writer.combination((a, writer.estimate(j)) for j, a in enumerate(row))
        put = writer.combination(zip(row, map(writer.scalar, mu.entries)))
        checks.append(equal(left, put, writer.scalar(value), claim=Claim.SOLUTION, is_ticked=is_met))
    return [say("The estimate gives"), show(*checks)]


def _answer(writer: Writer, is_alone: bool) -> Blocks:
    problem = writer.problem
    s = problem.projection
    multipliers = [LAM.sub(i) for i in range(problem.r)] if problem.r > 1 else [LAM]
    estimates = _in_full(writer, list(map(writer.estimate, range(problem.p))), s.mu)
    blocks: Blocks = [say("The maximum-likelihood estimate is"), *estimates]
    if problem.r:
        names, values = multipliers, s.lam
        if is_alone or not writer.is_short(s.distance):
            names, values = [*names, DISTANCE], Matrix.column([*s.lam.entries, s.distance[0, 0]])
        if problem.p <= 3 and problem.r == 1 and s.mu.ring is None and writer.is_short(s.mu, values):
            blocks = [
                say("The maximum-likelihood estimate, with its multiplier{}, is", " and squared distance" * is_alone)
            ]
            blocks += _in_full(
                writer,
                [*map(writer.estimate, range(problem.p)), *names],
                Matrix.column([*s.mu.entries, *values.entries]),
            )
        else:
            label = "multiplier" + "s" * (problem.r > 1) + " and squared distance" * (DISTANCE in names)
            blocks += [say("with {}", label), *_in_full(writer, names, values)]
    if is_alone and s.mu.ring and problem.r:
        form = Working(writer, s).chain("mu")
        blocks += [
            say("As a correction to the sample mean,"),
            show(Equation(form.first, form.links[:2], form.claim)),
        ] * (len(form.links) > 2)
        blocks += shared_denominator(writer, with_gram=True)
    return blocks + provisos(writer)


def _in_full(writer: Writer, names: Sequence[Expr], values: Matrix) -> Blocks:
    pairs = list(zip(names, values.entries))
    lines = [
        equal(name, claim=Claim.SOLUTION).extended(writer.in_full(v)) for name, v in pairs if writer.is_printable(v)
    ]
    blocks: Blocks = [abreast(*lines)] if lines else []
    if long := [name for name, value in pairs if not writer.is_printable(value)]:
        blocks.append(say("too long to print for {}: the JSON output has the formulas in full.", series(long[:SHOWN])))
    return blocks
