"""`postag compile`."""

import sys
from functools import partial
from typing import cast

import click

from postag.cli.printing import counted


@click.command("compile")
@click.pass_context
def command(context: click.Context) -> None:
    """Compile every kernel into the cache, so that no later command or query has to.

    NUMBA_CACHE_DIR chooses the folder. Set NUMBA_CPU_NAME=generic, both now and later, if the cache
    is for a computer with another processor.
    """
    from postag._jit import cache_contents, on_first_compilation
    from postag.cli.warm_up import warm_up

    # The warm-up silences its commands, and with them the usual notice.
    on_first_compilation(partial(print, "postag: compiling every kernel", file=sys.stderr))
    warm_up(cast(click.Group, context.find_root().command))
    for folder, count in cache_contents().items():
        print(f"{counted(count, 'compiled kernel')} in {folder}")
