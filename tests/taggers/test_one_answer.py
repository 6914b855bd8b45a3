"""A sentence's tags depend on the model, its own words and its own limits, and on nothing else."""

import random
from itertools import pairwise

import attrs
import numpy as np
import pytest
from click.testing import CliRunner

import postag
from postag.api import BUILT_IN_MODELS
from postag.cli import cli
from postag.errors import OptionError
from postag.taggers.streaming import Tagging

TRAINED = {
    "crf": ("crf", {}),
    "crf, posterior": ("crf", {"decoder": "posterior"}),
    "crf, beam": ("crf", {"decoder": postag.ViterbiDecoder(beam=1)}),
    "crf, lexicon": ("crf", {"lexicon": {"the": "DET", "a": ["DET", "NOUN"]}}),
    "hmm": ("hmm", {}),
    "hmm, posterior": ("hmm", {"decoder": "posterior"}),
    "hmm-laplace": ("hmm-laplace", {}),
    "hmm-mle": ("hmm-mle", {}),
}
ABSENT = "zyzzyva"


@pytest.fixture(scope="module", params=[*BUILT_IN_MODELS, *TRAINED])
def tagger(request, sample):
    if request.param in BUILT_IN_MODELS:
        return postag.load(request.param)
    name, options = TRAINED[request.param]
    return postag.train(name, sample, **options)


@pytest.fixture(scope="module")
def sentences(sample, held_out):
    """Words in no order, which leave a model in so much doubt that any change in pruning shows."""
    chance, words = random.Random(0), sorted({*sample.batch.words(), *held_out.batch.words()})
    words += ["".join(chance.choices("abdegilnorstyé-A1", k=5)) for _ in range(50)]
    return [chance.choices(words, k=chance.randrange(20)) for _ in range(2000)]


def test_every_call_gives_the_same_tags(tagger, sentences):
    expected = tagger.tag_many(sentences)
    for lexicon in None, {ABSENT: tagger.tagset[0]}:
        assert [tagger.tag(words, lexicon=lexicon) for words in sentences] == expected
        for workers in 1, 2:
            assert tagger.tag_many(sentences, workers, lexicon=lexicon) == expected
            assert list(tagger.tag_stream(iter(sentences), workers, lexicon=lexicon)) == expected


@pytest.mark.parametrize("seed", range(3))
def test_any_chunking_gives_the_same_tags(tagger, sentences, seed, monkeypatch):
    chance, lexicon = random.Random(seed), {"of": tagger.tagset[:2], "is": tagger.tagset[2]}
    cuts = [0, *sorted(chance.choices(range(len(sentences)), k=50)), len(sentences)]
    parts = [sentences[first:last] for first, last in pairwise(cuts)]
    expected = [tagger.tag_many(sentences, lexicon=listed) for listed in (None, lexicon)]
    monkeypatch.setattr(postag.Tagger, "chunk_size", chance.randrange(1, 300))
    for listed, tags in zip((None, lexicon), expected, strict=True):
        assert [t for part in parts for t in tagger.tag_many(part, lexicon=listed)] == tags


def test_the_command_line_gives_the_same_tags(tagger, sentences, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tagger.save("m.postag")
    (tmp_path / "lexicon.txt").write_text(f"{ABSENT}\t{tagger.tagset[0]}\n")
    text = "".join(" ".join(words) + "\n" for words in sentences)
    for more in "", "--lexicon lexicon.txt --workers 2":
        result = CliRunner().invoke(cli, f"tag -m m.postag --format tokens {more}", text)
        lines = result.stdout.splitlines()
        tags = [[token.rpartition("/")[2] for token in line.split()] for line in lines]
        assert tags == tagger.tag_many(sentences)


def test_limits_reach_only_their_own_sentences(tagger, sentences):
    plain, tag = tagger.tag_many(sentences), tagger.tagset[0]
    mixed = [s for words in sentences for s in (words, ["so", ABSENT])]
    listed = tagger.tag_many(mixed, lexicon={ABSENT: tag})
    assert listed[::2] == plain
    assert listed[1::2] == [tagger.tag(["so", ABSENT], fixed={1: tag})] * len(plain)

    partly = postag.Corpus.of([[(w, tag if w == ABSENT else None) for w in s] for s in mixed])
    kept = Tagging(tagger, keep_tags=True)(partly)
    assert [tagger.tagset[tag] for tag in kept.tags] == [tag for tags in listed for tag in tags]


@pytest.mark.parametrize("name", BUILT_IN_MODELS)
def test_a_stored_lexicon_reaches_only_its_own_sentences(name, sentences):
    model = postag.load(name).tagger
    limited = attrs.evolve(model, lexicon={ABSENT: model.tagset[0]})
    tags = limited.tag_many([s for words in sentences for s in (words, [ABSENT])])
    assert tags[::2] == model.tag_many(sentences)
    assert tags[1::2] == [[model.tagset[0]]] * len(sentences)


def test_a_lexicon_does_not_bypass_a_subclass(toy):
    class Nouns(postag.HMMTagger):
        def predict(self, batch):
            return np.full(batch.n_tokens, self.tagset.index("N"))

    assert Nouns.train(toy).tag(["the", "dog"], lexicon={ABSENT: "V"}) == ["N", "N"]


def test_a_tagger_without_scores_is_consistent_and_refuses_any_lexicon(sample, sentences):
    baseline = postag.train("most-frequent", sample)
    assert list(baseline.tag_stream(iter(sentences))) == baseline.tag_many(sentences, 2)
    with pytest.raises(OptionError, match="LatticeTagger"):
        baseline.tag(["dog"], lexicon={ABSENT: "NOUN"})
