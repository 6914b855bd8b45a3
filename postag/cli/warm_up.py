"""A small run of every feature, which leaves each kernel compiled for each use that it has.

Numba compiles a kernel once for each combination of argument types, and an array that is read-only
or strided has a type of its own. Only real calls show those types. To cover a new kernel, add a
line to `COMMANDS` or a call to `_query`, and any input that it needs to `FILES`.
"""

import os
import shlex
import tempfile
import warnings
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from pathlib import Path

import attrs
import click

import postag
from postag.errors import MissingExtraError
from postag.files import temporary
from postag.lattice.wide_viterbi import FEWEST_TAGS

_WORDS = ["the", "cafe\u0301", "sees", "a", "zebra", "."]

_TREEBANK = """1 Vois voir VERB V Mood=Imp|Person=2 _ _ _ _
2-3 du _ _ _ _ _ _ _ _
2 de de ADP P _ _ _ _ _
3 le le DET D Number=Sing _ _ _ _
4 cafés café NOUN N Number=Plur _ _ _ _
5 chat chat NOUN N Number=Sing _ _ _ SpaceAfter=No
6 . . PUNCT F _ _ _ _ _

"""

FILES = {
    "raw.txt": "The dog doesn't see a cafe\u0301. It runs!\n\nA cat sees the dog.\n",
    "tagged.txt": 3 * "the/D dog/N sees/V a/D cat/N ./P\na/D café/N runs/V ./P\ndog/V it/N ./P\n",
    "texts.jsonl": '{"text": "The café doesn’t open."}\n{"text": ["It", "runs"]}\n',
    "partly.txt": "the/_ dog/N runs/_\n",
    "lexicon.txt": "dog\tN V\nzebra\tN\n",
    "treebank.conllu": 3 * _TREEBANK.replace(" ", "\t"),
    "unspaced.txt": "Vu du cafe\u0301, du chat\u200b. Vois-le au\nloin à l’île!\n\n猫が見る。\n",
    "trees.mrg": 3 * "(S (NP (D the) (N dog)) (VP (V sees) (NP (D a) (N cat))) (P .))\n",
}

_FORMATS = ("conll", "conllu", "csv", "jsonl", "trees", "tsv", "vertical", "word/TAG")
_MODELS = ("crf.postag", "limited.postag", "hmm.postag", "laplace.postag")

# These run in order, in a folder that holds `FILES`. One whose extra is missing is skipped.
COMMANDS = (
    "train tagged.txt -o crf.postag",
    "train tagged.txt -o limited.postag --dev tagged.txt --lexicon lexicon.txt",
    "train tagged.txt -o clustered.postag --untagged tagged.txt --untagged tagged.txt",
    "train tagged.txt partly.txt -o continued.postag --from crf.postag",
    "train tagged.txt -o hmm.postag --tagger hmm --untagged raw.txt --iterations 1",
    "train tagged.txt -o laplace.postag --tagger hmm-laplace",
    "train tagged.txt -o frequent.postag --tagger most-frequent",
    "distill tagged.txt -m hmm.postag --untagged raw.txt -o student.postag",
    "train treebank.conllu -o pipeline.postag --dev treebank.conllu",
    "train treebank.conllu -o more.postag --from pipeline.postag",
    "train treebank.conllu -o ends.postag --tokenizer english-learned",
    "tag raw.txt unspaced.txt -m pipeline.postag --to conllu",
    "tag treebank.conllu -m pipeline.postag --layers lemma",
    "evaluate treebank.conllu -m pipeline.postag",
    "evaluate treebank.conllu -m pipeline.postag --raw",
    "tag --text 'Time flies.'",
    "tag raw.txt --tokenizer universal -m frequent.postag",
    "tag raw.txt --format tokens",
    "tag raw.txt --sentence-per-line --abbreviations lexicon.txt",
    "tag texts.jsonl --text-field text",
    "tag texts.jsonl --text-field text -o texts.parquet",
    "convert raw.txt --to tokens",
    "tag trees.mrg -m hmm.postag",
    *(
        line
        for index, name in enumerate(_FORMATS)
        for line in (
            f"convert tagged.txt --to {name} -o corpus{index}",
            f"tag corpus{index} --format {name} -m hmm.postag",
            f"tag corpus{index} --format {name} -m hmm.postag --keep-tags --confidence --to tsv",
            f"evaluate corpus{index} --format {name} -m hmm.postag",
        )
    ),
    *(
        f"{line} -m {model}"
        for model in _MODELS
        for line in (
            "tag raw.txt --lexicon lexicon.txt --n-best 2",
            "tag partly.txt --keep-tags --confidence",
            "evaluate tagged.txt --html report.html",
            "explain 'the dog runs' --svg trellis.svg",
        )
    ),
    "evaluate tagged.txt --predicted tagged.txt --train tagged.txt",
    "compare --train tagged.txt --folds 2",
    "audit tagged.txt --folds 2",
    "select raw.txt unspaced.txt -m pipeline.postag --exclude tagged.txt --words 9",
    "select tagged.txt -o picked.csv",
    "grammar trees.mrg -o refined.pcfg",
    "grammar trees.mrg -o plain.pcfg --plain",
    "parse raw.txt -g refined.pcfg",
    "parse trees.mrg -g plain.pcfg --score",
    "pmi raw.txt -k 1",
    "pmi raw.txt -k 1 --word dog",
    "pmi raw.txt -k 1 --pair the dog",
    "pmi raw.txt -k 1 --tags DET NOUN",
)


def warm_up(program: click.Group) -> None:
    """Run the commands of `program` and the Python queries, and discard what they print."""
    with (
        temporary(Path(tempfile.mkdtemp(prefix="postag-"))) as folder,
        chdir(folder),
        Path(os.devnull).open("w", encoding="utf-8") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
        warnings.catch_warnings(action="ignore"),
    ):
        for name, text in FILES.items():
            Path(name).write_text(text, "utf-8")
        for line in COMMANDS:
            name, *arguments = shlex.split(line)
            command = program.get_command(click.Context(program), name)
            assert command is not None
            with suppress(MissingExtraError), command.make_context(name, arguments) as context:
                command.invoke(context)
        _query()


def _query() -> None:
    """Make the calls that no command makes."""
    for model in _MODELS:
        tagger = postag.load(model)
        tagger.tag(_WORDS)
        tagger.tag(_WORDS, fixed={0: "D"})
        tagger.tag_many([_WORDS, []])
        tagger.marginals(_WORDS)
        lattice = tagger.query_lattice(postag.Batch.of([_WORDS]))
        lattice.path_scores(lattice.best_path())
        postag.PosteriorDecoder().decode(lattice)
    _query_rarer_models()
    postag.annotate([FILES["unspaced.txt"], None, _WORDS], "pipeline.postag").documents()
    for grammar in ("refined.pcfg", "plain.pcfg"):
        parser = postag.parsing.CKYParser(postag.parsing.Grammar.read(grammar))
        words = ["the", "dog", "sees", "a", "cat", "."]
        parser.count(words)
        parser.inside(words)
        parser.n_best(words, 2)


def _query_rarer_models() -> None:
    """A CRF that knows titles, one with the weights of an older file, and an HMM of many tags."""
    corpus = postag.read_corpus("tagged.txt")
    crf = attrs.evolve(postag.train("crf", corpus), title_case=True).continued(corpus)
    older = attrs.evolve(crf, weights=attrs.evolve(crf.weights, values=crf.weights.values / 3))
    older.tag(_WORDS)
    older.tag_many([_WORDS])
    older.marginals(_WORDS)
    many_tags = [[(f"word{n}", f"T{n % FEWEST_TAGS}") for n in range(4 * FEWEST_TAGS)]]
    postag.train("hmm-laplace", many_tags).tag(_WORDS)
