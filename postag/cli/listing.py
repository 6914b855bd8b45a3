"""`postag list`."""

from importlib import import_module
from typing import Any

import click

from postag.cli.printing import print_table, say
from postag.errors import PostagError
from postag.registry import HOMES, Registry


@click.command("list")
@click.argument("kind", required=False, type=click.Choice([*HOMES, "models"]), metavar="[KIND]")
def command(kind: str | None) -> None:
    """List what is registered, installed plug-ins included, or only one KIND, such as formats."""
    for name in HOMES:
        if kind in (None, name):
            import_module(HOMES[name])
            registry = Registry.by_kind[name]
            if rows := [(n, _summary(registry, n)) for n in registry.names()]:
                print_table(None, rows, title=name)
            elif kind:
                say(f"no {name} are installed")
    if kind in (None, "models"):
        from postag.api import BUILT_IN_MODELS

        print_table(None, [[name] for name in BUILT_IN_MODELS], title="models")


def _summary(registry: Registry[Any], name: str) -> str:
    """The first paragraph of a class's docstring, or why it cannot be loaded."""
    try:
        paragraph = (registry[name].__doc__ or "").split("\n\n")[0]
    except PostagError as error:
        paragraph = str(error)
    return " ".join(paragraph.replace("`", "").split())
