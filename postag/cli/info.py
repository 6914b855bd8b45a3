"""`postag info`."""

import click

from postag.cli.printing import print_table


@click.command("info")
@click.argument("model")
def command(model: str) -> None:
    """Show a model's class, options, tagset and training size."""
    import postag
    from postag.taggers.base import taggers
    from postag.taggers.layered import layers_of, tokenizer_of

    whole = postag.load(model)
    tagger = whole.tagger if isinstance(whole, postag.Pipeline) else whole
    rows = [("tagger", f"{taggers.name_of(type(tagger))} ({type(tagger).__name__})")]
    rows += _options_of(tagger)
    rows.append(("layers", " ".join(layers_of(whole))))
    rows.append(("tokenizer", str(postag.registries.tokenizers.name_of(type(tokenizer_of(whole))))))
    if isinstance(whole, postag.Pipeline) and whole.lemmatizer:
        rows.append(
            ("lemmatizer", str(postag.registries.lemmatizers.name_of(type(whole.lemmatizer))))
        )
    if isinstance(whole, postag.Pipeline) and whole.credit:
        rows.append(("data", whole.credit))
    seen = tagger.word_counts
    if seen is not None:
        rows.append(("trained on", f"{seen.total:,.0f} words, {len(seen.vocabulary):,} different"))
    rows.append((f"{len(tagger.tagset):,} tags", " ".join(sorted(tagger.tagset))))
    print_table(None, rows)


def _options_of(instance: object, prefix: str = "") -> list[tuple[str, str]]:
    """The arguments that are plain values or plug-ins, as `--set` names them."""
    import attrs

    from postag.registry import Registry, parts

    plugins = [registry for registry in Registry.by_kind.values() if registry is not parts]
    rows = []
    cls = type(instance)
    fields = attrs.fields(cls) if attrs.has(cls) else ()
    for field in (field for field in fields if field.init and field.repr):
        name, value = field.alias, getattr(instance, field.name)
        if isinstance(value, bool | int | float | str):
            rows.append((prefix + name, str(value)[:200]))
        for item in value if isinstance(value, tuple | list) else [value]:
            for registry in (registry for registry in plugins if isinstance(item, registry.base)):
                rows.append((prefix + name, registry.name_of(type(item)) or type(item).__name__))
                rows += _options_of(item, f"{prefix}{name}.")
    return rows
