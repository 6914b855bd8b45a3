"""`postag compile` leaves nothing to compile."""

import ast
import json
import os
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from numba.extending import is_jitted

import postag

PACKAGE = Path(postag.__file__).parent
COMPILED = ("kernel", "helper")

WARM_UP = """
import json, sys
from numba.extending import is_jitted
from postag.cli import cli

cli.main(["compile"], standalone_mode=False)
modules = [module for name, module in sys.modules.items() if name.startswith("postag.")]
kernels = [value for module in modules for value in vars(module).values() if is_jitted(value)]
print(json.dumps([f"{k.__module__}.{k.__name__}" for k in kernels if k.signatures]))
"""

# Other data and options than the warm-up's, in a process that refuses to compile.
USE = """
import os, pickle, shlex
from numba.core import event
import postag
from postag import course
from postag.cli import cli

class Refusal(event.Listener):
    def on_start(self, event):
        os.write(2, f"compiles {event.data['dispatcher']} for {event.data['args']}".encode())
        os._exit(1)
    on_end = on_start

event.register("numba:compile", Refusal())
for line in [
    "train data/train.conllu -o crf.postag --column upos+feats --set passes=1",
    "train data/train.conllu -o hmm.postag --tagger hmm --set order=1 --set unseen=seen-once",
    "tag data/raw.txt -m en-penn --to conllu --confidence --workers 2",
    "tag data/test.conllu -m crf.postag -o out.csv",
    "tag data/tagged.txt -m hmm.postag --n-best 3 --to jsonl",
    "convert data/trees.mrg --to word_TAG",
    "evaluate data/test.conllu --json",
    "compare --train data/train.conllu --test data/test.conllu --tagger hmm-mle -m en",
    "audit data/test.conllu --tagger hmm",
    "select data/train.conllu data/raw.txt -m en --exclude data/test.conllu --words 50",
    "explain Hello",
    "grammar data/trees.mrg -o grammar.postag --tagger hmm",
    "parse data/raw.txt -g grammar.postag --exact --to details",
    "parse -g data/grammar.pcfg --text 'she saw her duck'",
    "pmi data/train.conllu --score llr",
    "train data/french.conllu -o french.postag",
    "tag data/raw.txt data/french.conllu -m french.postag --to conllu",
    "evaluate data/french.conllu -m french.postag --raw",
    "info en",
]:
    assert not cli.main(shlex.split(line), standalone_mode=False), line

corpus = postag.read_corpus("data/train.conllu")
words = ["Cafe\\u0301s", "fly", "", "\\0"]
by_hand = postag.HMMTagger.of_probabilities(
    start={"VERB": 1}, transitions={"VERB": {"VERB": 1}}, emissions={"VERB": {"fly": 1}}
)
by_hand.reestimated([["fly"]]).log_likelihood(["fly"])
hmm = postag.train("hmm", corpus[::2] + corpus[:1], decoder="posterior")
for tagger in [postag.load("en"), by_hand, pickle.loads(pickle.dumps(hmm)).continued(corpus[:3])]:
    tagger.tag(words[:2]), tagger.tag([]), list(tagger.tag_stream(iter([words]), workers=2))
    tagger.n_best(words, 2, fixed={1: "VERB"}), tagger.marginals(words, lexicon={"fly": "VERB"})
    postag.tag("It flies.", tagger), postag.evaluate(tagger, list(corpus[:3]))
corpus = pickle.loads(pickle.dumps(corpus))
postag.evaluate(postag.train("crf", corpus, passes=1), corpus), postag.write_corpus(corpus, "c.tsv")
counts = pickle.loads(pickle.dumps(postag.collocations.Cooccurrences.of(corpus.words())))
counts.top_pairs(), counts.partners("the")
(counts + counts).partners("the"), counts.score("the", "a", "npmi"), counts.count("the", "a")
course.viterbi([["a"]], list(corpus)), course.PMI("data/raw.txt").getVocabulary(1)
postag.testing.check_decoder(postag.ViterbiDecoder)
"""


@pytest.fixture(scope="module")
def warm_up():
    """What a second run prints, and the kernels that it loads: only those that Python calls."""
    subprocess.run([sys.executable, "-m", "postag", "compile"], check=True)
    output = subprocess.check_output([sys.executable, "-c", WARM_UP], text=True)
    *report, names = output.splitlines()
    return report, set(json.loads(names))


def decorator_of(node):
    names = [ast.unparse(decorator) for decorator in getattr(node, "decorator_list", ())]
    return next((name for name in names if name in COMPILED), None)


def names_in_python_code(node):
    if isinstance(node, ast.Name | ast.Attribute):
        yield ast.unparse(node)
    for child in ast.iter_child_nodes(node):
        if not decorator_of(child):
            yield from names_in_python_code(child)


def kernels_called_from_python():
    """The others are compiled as parts of their callers. A kernel that nothing calls counts too."""
    defined, used, called = set(), set(), set()
    for path in PACKAGE.rglob("*.py"):
        tree = ast.parse(path.read_text("utf-8"))
        name = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        name = name.removesuffix(".__init__")
        defined |= {f"{name}.{node.name}" for node in tree.body if decorator_of(node) == "kernel"}
        if name.startswith(("postag.integrations", "postag.taggers.transformer", "postag.__main")):
            continue  # These cannot be imported here.
        try:
            module = import_module(name)
        except ImportError:  # The module needs an extra.
            continue
        mentioned = [ast.unparse(n) for n in ast.walk(tree) if isinstance(n, ast.Name)]
        used |= kernels_among(mentioned, module)
        called |= kernels_among(names_in_python_code(tree), module)
    return defined & called | defined - used


def kernels_among(names, module):
    found = set()
    for name in set(names):
        value = module
        for part in name.split("."):
            value = getattr(value, "__dict__", {}).get(part)
        if is_jitted(value):
            found.add(f"{value.__module__}.{value.__name__}")
    return found


def test_the_warm_up_reaches_every_kernel(warm_up):
    kernels = kernels_called_from_python()
    assert "postag.lattice.viterbi.best_paths" in kernels
    missed = sorted(kernels - warm_up[1])
    assert not missed, f"add a use of each to postag/cli/warm_up.py: {', '.join(missed)}"


def test_nothing_compiles_afterwards(warm_up, tmp_path):
    shutil.copytree(PACKAGE.parent / "data", tmp_path / "data")
    environment = os.environ | {"PYTHONPATH": str(PACKAGE.parent)}
    result = subprocess.run(
        [sys.executable, "-c", USE], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr


def test_it_says_where_the_kernels_are(warm_up):
    count, folder = warm_up[0][0].split(" compiled kernels in ")
    assert 0 < int(count) <= len(list(Path(folder).glob("*.nbc")))
