"""The five commands."""

from pathlib import Path
from typing import Any

import click

import exactproj
from exactproj.cli import options
from exactproj.cli.output import Destination, echo
from exactproj.errors import ProblemError, counted
from exactproj.model.projection import STEPS
from exactproj.render.formats import SUFFIXES

_FOUND_AN_ERROR, _REFUSED = 1, 2


class _Program(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ProblemError as error:
            echo(f"Error: {error}\n", err=True)
            ctx.exit(_REFUSED)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_Program, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="exactproj")
def main() -> None:
    """The exact maximum-likelihood mean of a Gaussian with known covariance, under linear restrictions.

    \b
    Try:  exactproj solve --sigma "4 1; 1 2" --xbar "3 1" -c "mu1 + mu2 = 2"

    Exit status: 0 done, 1 check found an error, 2 the input was refused.
    """


def _solve(file: Path | None, fields: dict[str, Any]) -> "exactproj.Solution":
    if file is None and not any(fields.values()):
        raise ProblemError(
            'give a problem file, or options such as --sigma "4 1; 1 2" --xbar "3 1" -c "mu1 + mu2 = 2".'
        )
    return exactproj.load(file, **fields) if file else exactproj.solve(**fields)


@main.command()
@options.problem
@click.option(
    "--detail",
    type=click.Choice(["answer", "steps", "full"]),
    default="steps",
    show_default=True,
    help="The key, the worked solution, or that with all arithmetic and proofs.",
)
@click.option("--covariance", is_flag=True, help="Add the covariance and standard errors of the estimate.")
@click.option("--figure", is_flag=True, help="Add a picture (needs the extra 'plot').")
@options.output(*SUFFIXES, "json")
def solve(file: Path | None, detail: str, covariance: bool, figure: bool, **fields: Any) -> None:
    """Solve a problem and print its derivation.

    FILE is a TOML problem file whose keys are the options below, which override it.
    Entries may be fractions, decimals, symbols or formulas such as sqrt(2).

    \b
      exactproj solve --sigma "4 1; 1 2" --xbar "3 1" -c "mu1 + mu2 = 2"
      exactproj solve problem.toml --detail full -o solution.tex
    """
    destination = Destination.take(fields)
    if figure and destination.format == "json":
        raise ProblemError("JSON has no place for a picture. Choose another format.", "figure")
    solution = _solve(file, fields)
    if destination.format == "json":
        destination.send_json(solution.json(detail, covariance), solution.files)
    else:
        destination.send(solution.derivation(detail, covariance, figure))


@main.command()
@options.problem
@options.value("--mu", metavar="VECTOR", help="Your estimate.")
@options.value("--discrepancy", metavar="VECTOR", help="Your d = A xbar - b.")
@options.value("--direction", metavar="MATRIX", help="Your K = Sigma A'.")
@options.value("--gram", metavar="MATRIX", help="Your G = A Sigma A'.")
@options.value("--gram-inverse", metavar="MATRIX", help="Your inverse of G.")
@options.value("--lambda", "lam", metavar="VECTOR", help="Your multipliers, in any usual convention.")
@options.value("--correction", metavar="VECTOR", help="Your K lambda.")
@options.value("--distance", metavar="NUMBER", help="Your squared distance D.")
@click.option(
    "--hints-only", "--hint-only", "--hint", is_flag=True, help="Say where to look, without the right values."
)
@options.output(*SUFFIXES, "json")
def check(file: Path | None, hints_only: bool, **fields: Any) -> None:
    """Find the first wrong step of a hand calculation.

    State the problem as for solve, then give your estimate, any of the steps before it, or both.

    \b
      exactproj check --sigma "4 1; 1 2" --xbar "3 1" -c "mu1 + mu2 = 2" --mu "2, 0"
    """
    destination = Destination.take(fields)
    steps = {step: fields.pop(step) for step in STEPS}
    solution = _solve(file, fields)
    report = solution.check(hints_only=hints_only, **steps)
    if destination.format == "json":
        destination.send_json(report.json(), solution.files)
    else:
        destination.send(report)
    if report.first_error:
        raise SystemExit(_FOUND_AN_ERROR)


@main.command()
@click.argument("topic", required=False)
@options.output(*SUFFIXES)
def theory(topic: str | None, **output: Any) -> None:
    """Derive the general results, as lecture notes.

    TOPIC is one of sample-mean, reduction, invertibility, lagrange, pythagoras, cost and pitfalls.
    Without it you get them all, and concept questions with their answers.
    """
    Destination.take(output).send(exactproj.theory(topic))


@main.command()
@click.option(
    "-o", "--output", "directory", type=options.PATH, metavar="DIR", required=True, help="The folder to write."
)
@click.option("--count", default=30, show_default=True, help="Number of exercises.")
@click.option("--dimension", default=2, show_default=True, help="Components of the mean, 2 to 5.")
@click.option("--restrictions", default=1, show_default=True, help="Restrictions in each exercise, 1 to 3.")
@click.option("--seed", default=0, show_default=True, help="The same seed gives the same sheet.")
@click.option("--diagonal/--correlated", help="The kind of covariance.  [default: correlated]")
@click.option("--integers", is_flag=True, help="Make every answer a whole number.")
@click.option("--per-page", is_flag=True, help="One page for each variant, in place of one list.")
@click.option("--title", help="A heading for the sheet.")
@click.option(
    "--format", "-f", type=click.Choice(list(SUFFIXES), case_sensitive=False), default="latex", show_default=True
)
@click.option(
    "--force", is_flag=True, help="Replace the worksheet in DIR. Filled-in answers are kept under a new name."
)
def worksheet(directory: Path, **settings: Any) -> None:
    """Write exercises with a key and worked solutions.

    DIR gets sheet, key and solutions, each exercise as problems/01.toml and so on, and an empty answers.csv for mark.
    """
    problems = exactproj.worksheet(directory, **settings)
    documents = ", ".join(name + SUFFIXES[settings["format"]] for name in ("sheet", "key", "solutions"))
    echo(f"Wrote {counted(len(problems), 'exercise')} to {directory}: {documents}, answers.csv and problems/.\n")


@main.command()
@click.argument("source", metavar="FILE_OR_WORKSHEET_DIR", type=options.PATH)
@click.argument("answers", type=options.PATH)
@click.option("-o", "--output", type=options.PATH, metavar="FILE", help="Write the marks table, as CSV.")
@click.option("--feedback", type=options.PATH, metavar="DIR", help="Write each learner's report into this folder.")
@click.option(
    "--format",
    "-f",
    type=click.Choice(list(SUFFIXES), case_sensitive=False),
    default="html",
    show_default=True,
    help="Of the reports.",
)
@click.option(
    "--weights",
    "--weight",
    metavar="STEP=MARKS",
    multiple=True,
    callback=options.assignments,
    help='Such as "mu=3, gram=2".  [default: 1 each]',
)
@click.option("--hints-only", is_flag=True, help="Leave the right values out of the reports.")
def mark(**settings: Any) -> None:
    """Mark a class's answers, with follow-through.

    ANSWERS is a CSV file or spreadsheet with the columns student, variant (for a worksheet) and any of discrepancy,
    direction, gram, gram_inverse, lambda, correction, mu and distance.
    """
    Destination("text").send(exactproj.mark(**settings))
    if settings["output"] is None:
        echo("\nAdd -o marks.csv to write each learner's mark.\n", err=True)
