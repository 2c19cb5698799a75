"""The `pyragym` command. Each command imports its machinery only when it runs."""

import io
import os
import sys
import warnings

import typer

import pyragym
from pyragym.cli import learning, measuring, playing
from pyragym.cli.output import complain, print_agent_failure, say_stopped, show_warning
from pyragym.envs.signals import exit_soon_after_ctrl_c

app = typer.Typer(
    help="Train and measure players of Pyramid, TriPeaks and its relatives, and a drinking game.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("games")(measuring.games_command)
app.command("train", cls=learning.WithSettings)(learning.train_command)
app.command("eval")(measuring.eval_command)
app.command("benchmark")(measuring.benchmark_command)
app.command("tips")(measuring.tips_command)
app.command("tune")(learning.tune_command)
app.command("blunders")(measuring.blunders_command)
app.command("explain")(measuring.explain_command)
app.command("exploit")(measuring.exploit_command)
app.command("solve")(playing.solve_command)
app.command("rate")(playing.rate_command)
app.command("advise")(playing.advise_command)
app.command("play")(playing.play_command)
app.command("replay")(playing.replay_command)
app.command("web")(playing.web_command)
app.command("report")(learning.report_command)
app.command("sweep")(learning.sweep_command)
app.command("export")(learning.export_command)
app.command("positions")(learning.positions_command)


def run(arguments: list[str]) -> int:
    """Run a command line, and return its exit status."""
    if arguments == ["--version"]:
        print(f"pyragym {pyragym.__version__}")
        return 0
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may not fit its encoding
    try:
        with warnings.catch_warnings():
            warnings.showwarning = show_warning
            return int(app(arguments or ["--help"], "pyragym", standalone_mode=False) or 0)
    except typer.TyperException as error:
        return complain(error.format_message(), error.exit_code)
    except pyragym.UserError as error:
        return complain(str(error), 2)
    except pyragym.AgentFailure as failure:
        print_agent_failure(failure)
        return 2
    except BrokenPipeError:
        return 1
    except OSError as error:
        return complain(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)


def main() -> None:
    exit_soon_after_ctrl_c(say_stopped)
    status = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError as error:
        if status == 0 and not isinstance(error, BrokenPipeError):
            status = complain(f"standard output: {error.strerror}", 1)
        # Or Python would try again as it exits, and print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
