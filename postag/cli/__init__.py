"""The command line: one module a command, with arguments and printing only.

A command's module has a click command named `command`, and imports the rest of postag inside it,
so that `--help` is quick.
"""

import errno
import gc
import io
import os
import sys
import warnings
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import Any, NoReturn

import click

from postag.cli.printing import say
from postag.cli.signals import stopping_on_signals
from postag.errors import PostagError

COMMANDS = {
    "tag": ("postag.cli.tag", "Tag text or files."),
    "train": ("postag.cli.train", "Train a tagger on tagged files."),
    "distill": ("postag.cli.distill", "Teach a fast CRF with a slow tagger."),
    "evaluate": ("postag.cli.evaluate", "Score a model, or another tool's tags."),
    "compare": ("postag.cli.compare", "Compare taggers and settings."),
    "audit": ("postag.cli.audit", "Find the likeliest slips in a corpus."),
    "select": ("postag.cli.select", "Pick the sentences most worth annotating next."),
    "explain": ("postag.cli.explain", "Show the trellis of a sentence."),
    "convert": ("postag.cli.convert", "Write files in another format."),
    "grammar": ("postag.cli.grammar", "Learn a grammar from bracketed trees."),
    "parse": ("postag.cli.parse", "Parse text with a grammar."),
    "pmi": ("postag.cli.pmi", "List the words that go together."),
    "info": ("postag.cli.info", "Describe a model."),
    "list": ("postag.cli.listing", "List the taggers, formats and all else that has a name."),
    "compile": ("postag.cli.compile", "Compile every kernel ahead of time."),
}

FAILED, INTERRUPTED, PIPE_CLOSED = 1, 130, 141

_PROGRAM = "program"
# This is more than start-up makes. Python's own threshold slows the import of Numba by a sixth.
_OBJECTS_BETWEEN_COLLECTIONS = 400_000


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            ctx.fail(f"there is no command {cmd_name!r}; choose from {', '.join(COMMANDS)}")
        command: click.Command = import_module(COMMANDS[cmd_name][0]).command
        if ctx.obj == _PROGRAM:
            command.callback = partial(_run_announcing_compilation, command.callback)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *place: say(f"warning: {message}")
            try:
                result = super().invoke(ctx)
                sys.stdout.flush()
                return result
            except KeyboardInterrupt:
                ctx.exit(INTERRUPTED)
            except BrokenPipeError:
                ctx.exit(PIPE_CLOSED)
            except click.UsageError as error:
                path = (error.ctx or ctx).command_path
                say(f"error: {error.format_message()} (see {path} --help)")
                ctx.exit(error.exit_code)
            except (PostagError, OSError) as error:
                is_closed = isinstance(error, OSError) and error.errno == errno.EBADF
                say(f"error: {'standard output is closed' if is_closed else error}")
            except MemoryError:
                say("error: out of memory")
            ctx.exit(FAILED)


@click.group("postag", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="postag")
def cli() -> None:
    """Part-of-speech tagging, collocations and parsing."""


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run as a program. Tests call `cli` through click's `CliRunner`."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if sys.stdout is None:  # Closed by the shell. Only a command that writes to it should fail.
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    with stopping_on_signals():
        try:
            cli.main(arguments, "postag", obj=_PROGRAM)
        finally:
            try:
                sys.stdout.flush()
            except OSError:  # Python would report it again on its way out.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            gc.freeze()  # Collecting Numba's objects at exit takes longer than tagging a page.


def _run_announcing_compilation(run: Any, /, **arguments: Any) -> Any:
    from postag._jit import on_first_compilation

    on_first_compilation(lambda: say("compiling for this computer, which only a first run does"))
    return run(**arguments)
