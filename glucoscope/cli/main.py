"""The command line. Only Click is imported here, so that --help is instant."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from glucoscope import __version__
from glucoscope.model.errors import GlucoscopeError, OpenQuestionError, describe_fault
from glucoscope.threads import one_thread_a_fit

Command = Callable[..., Any]


def _options(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


reads_files = _options(
    click.argument("paths", nargs=-1, type=Path, metavar="[PATH]..."),
    click.option(
        "--day-first", "date_order", flag_value="day-first", help="Read 03/04 as 3 April, where a file does not say."
    ),
    click.option(
        "--month-first",
        "date_order",
        flag_value="month-first",
        help="Read 03/04 as 4 March, where a file does not say.",
    ),
    click.option("--timezone", metavar="ZONE", help="Where the person lives, for files in UTC: Europe/London, say."),
    click.option("--unit", help="mg/dL or mmol/L (s or ms for response times), where a file does not say."),
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="ROLE=NAME",
        help="Which column is the time, glucose, response, participant, group, test or score.",
    ),
)
chooses_people = _options(
    reads_files,
    click.option(
        "--person", "names", multiple=True, metavar="NAME", help="Someone from the library, in place of a PATH."
    ),
    click.option(
        "--ignore-exclusions", is_flag=True, help="Use the readings that were excluded on the Outliers page too."
    ),
)
runs_on_cohorts = _options(
    chooses_people,
    click.option("--jobs", type=click.IntRange(1), help="How many people to work on at once.  [default: all cores]"),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, which is then sent the data."),
)


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
@click.pass_context
def glucoscope(context: click.Context) -> None:
    """Review glucose data, compare forecasts on it and inspect its outliers.

    A PATH is a file, a zip or a folder, read in place. With no PATH, a command works on the simulated demo.
    With no command, the dashboard opens.
    """
    if context.invoked_subcommand is None:
        context.invoke(serve)


@glucoscope.command()
@reads_files
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 8050, or a free one]")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def serve(port: int | None, no_browser: bool, **source: Any) -> None:
    """Open the dashboard, on this computer only."""
    from glucoscope.cli import serve, sources

    serve.run(sources.Source(**source), port, not no_browser)


@glucoscope.command("import")
@reads_files
@click.option("--to", default="", metavar="NAME", help="Add the files to this person, new or existing.")
def import_(to: str, **source: Any) -> None:
    """Add files to the library, and print their receipts."""
    from glucoscope.cli import importing, sources

    importing.run(sources.Source(**source), to)


@glucoscope.command()
@chooses_people
def convert(**source: Any) -> None:
    """Print the plain table: person, time, kind, value, unit."""
    from glucoscope.cli import sources, tables

    tables.convert(sources.Source(**source))


@glucoscope.command()
@runs_on_cohorts
@click.option("--json", "as_json", is_flag=True, help="A JSON list, with one object a person.")
def summary(as_json: bool, **source: Any) -> None:
    """Print the clinical metrics of each whole record."""
    from glucoscope.cli import sources, summary

    summary.run(sources.Source(**source), as_json)


@glucoscope.command()
@chooses_people
@click.option("--series", type=click.Choice(["levels", "logs", "changes"]), default="levels", show_default=True)
def autocorrelation(series: str, **source: Any) -> None:
    """Print lag_min, r and pairs for one person."""
    from glucoscope.cli import sources, tables

    tables.autocorrelation_curve(sources.Source(**source), series)


@glucoscope.command()
@runs_on_cohorts
@click.option(
    "--model", "models", multiple=True, metavar="NAME", help="A model, or a regressor's import path.  [default: all]"
)
@click.option(
    "--test-from", metavar="TIME", help="Where the test part starts.  [default: after two thirds of the readings]"
)
@click.option("--predictions", type=Path, metavar="FILE", help="Write every forecast to this CSV file.")
def backtest(models: tuple[str, ...], test_from: str | None, predictions: Path | None, **source: Any) -> None:
    """Score forecasts on data that they were not fitted to."""
    from glucoscope.cli import backtest, sources

    backtest.run(sources.Source(**source), models, test_from, predictions)


@glucoscope.command()
@runs_on_cohorts
def flags(**source: Any) -> None:
    """Print each flagged reading with its reason."""
    from glucoscope.cli import sources, tables

    tables.flags(sources.Source(**source))


@glucoscope.command()
@chooses_people
@click.option(
    "-k", type=click.FloatRange(0, min_open=True), default=2.0, show_default=True, help="How many SDs wide the band is."
)
@click.option(
    "--spread", type=click.Choice(["group", "everyone", "test"]), default="group", show_default=True, help="Whose SD."
)
@click.option("--robust", is_flag=True, help="Use the median and MAD of log times.")
def distractions(k: float, spread: str, robust: bool, **source: Any) -> None:
    """Print each trial of a response-time study, and whether it is a distraction point."""
    from glucoscope.cli import sources, tables

    tables.distractions(sources.Source(**source), k, spread, robust)


@glucoscope.command()
@chooses_people
@click.option("-o", "--output", type=Path, required=True, metavar="FILE.html")
@click.option("--days", type=click.IntRange(1), default=14, show_default=True, help="The last so many days of data.")
@click.option("--target", type=click.Choice(["standard", "older", "pregnancy"]), help="[default: the person's own]")
@click.option(
    "--show-in", type=click.Choice(["mg/dL", "mmol/L"], case_sensitive=False), help="[default: the file's unit]"
)
def report(output: Path, days: int, target: str | None, show_in: str | None, **source: Any) -> None:
    """Write the one-page visit report, as one HTML file that works offline."""
    from glucoscope.cli import report, sources

    report.run(sources.Source(**source), output, days, target, show_in)


@glucoscope.command()
@chooses_people
@click.option(
    "-o", "--output", type=Path, metavar="FILE.npz", help="[default: population.npz]", default="population.npz"
)
@click.option(
    "--hold-out",
    multiple=True,
    type=Path,
    metavar="PATH",
    help="More people, whose last third and last 15 days are kept out for testing.",
)
@click.option("--quick", is_flag=True, help="A tenth of the training, to try a cohort out.")
def train(output: Path, hold_out: tuple[Path, ...], quick: bool, **source: Any) -> None:
    """Rebuild the population model from a cohort. Set GLUCOSCOPE_MODEL to the file to use it."""
    from glucoscope.cli import sources, train

    train.run(sources.Source(**source), hold_out, output, quick)


def main() -> None:
    one_thread_a_fit()
    try:
        glucoscope()
    except GlucoscopeError as error:
        from glucoscope.text.refusals import explain

        click.echo(f"Error: {explain(error)}", err=True)
        sys.exit(2 if isinstance(error, OpenQuestionError) else 1)
    except OSError as error:
        click.echo(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}", err=True)
        sys.exit(1)
    except Exception as error:  # its message and traceback could quote health data
        click.echo(f"Error: Glucoscope failed unexpectedly ({describe_fault(error)}). Please report this.", err=True)
        sys.exit(1)
