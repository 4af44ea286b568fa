"""The command line's entry point."""

import io
import sys
from typing import NoReturn

import click

from glucoscope.cli.autocorrelation import autocorrelation
from glucoscope.cli.backtest import backtest
from glucoscope.cli.backup import backup
from glucoscope.cli.change import change
from glucoscope.cli.compare import compare
from glucoscope.cli.connect import connect
from glucoscope.cli.console import warn
from glucoscope.cli.convert import convert
from glucoscope.cli.disconnect import disconnect
from glucoscope.cli.distractions import distractions
from glucoscope.cli.endpoints import endpoints
from glucoscope.cli.fhir import fhir
from glucoscope.cli.flags import flags
from glucoscope.cli.importing import import_files
from glucoscope.cli.log import log
from glucoscope.cli.meals import meals
from glucoscope.cli.nights import nights
from glucoscope.cli.nights_after import nights_after
from glucoscope.cli.refresh import refresh
from glucoscope.cli.report import report
from glucoscope.cli.reproduce import reproduce
from glucoscope.cli.restore import restore
from glucoscope.cli.roster import roster
from glucoscope.cli.serve import serve
from glucoscope.cli.share import share
from glucoscope.cli.summary import summary
from glucoscope.cli.train import train
from glucoscope.cli.triage import triage
from glucoscope.cli.users import users
from glucoscope.core.errors import GlucoscopeError, OpenQuestionError, describe_fault
from glucoscope.threads import collect_seldom, one_allocator, one_thread_a_fit
from glucoscope.version import __version__

FAILED = 1
OPEN_QUESTION = 2

_LIBRARY = (serve, import_files, roster, connect, refresh, disconnect, backup, restore, users, log)
_TABLES = (convert, summary, meals, nights_after, change, autocorrelation, flags, distractions)
_FORECASTS = (backtest, nights, train)
_COHORTS = (triage, endpoints, compare, reproduce, share)


@click.group(
    commands=[*_LIBRARY, *_TABLES, *_FORECASTS, *_COHORTS, report, fhir],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__)
@click.pass_context
def glucoscope(context: click.Context) -> None:
    """Review glucose data, compare forecasts on it and inspect its outliers.

    A PATH is a file, a zip or a folder, read in place. With no PATH, a command works on the simulated demo.
    With no command, the dashboard opens.
    """
    if context.invoked_subcommand is None:
        context.invoke(serve)


def main() -> None:
    one_thread_a_fit()
    one_allocator()
    collect_seldom()
    _write_utf8()
    try:
        glucoscope()
    except GlucoscopeError as refusal:
        from glucoscope.presentation.messages.refusals import explain

        _fail(explain(refusal), OPEN_QUESTION if isinstance(refusal, OpenQuestionError) else FAILED)
    except OSError as error:
        cause = error.strerror or str(error)
        _fail(f"{cause}: {error.filename}" if error.filename else cause)
    except Exception as error:  # its message and traceback could quote health data
        _fail(f"Glucoscope failed unexpectedly ({describe_fault(error)}). Please report this.")


def _write_utf8() -> None:
    """Redirected output on Windows has a code page, which cannot hold every name."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def _fail(message: str, status: int = FAILED) -> NoReturn:
    warn(f"Error: {message}")
    sys.exit(status)
