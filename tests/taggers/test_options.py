import pytest

import postag
from postag.errors import OptionError
from postag.taggers.options import parse_options


def test_options_from_text():
    texts = {"order": "1", "smoother": "laplace", "smoother.alpha": "1e-3", "decoder": "viterbi"}
    assert parse_options(postag.HMMTagger, texts | {"decoder.beam": "none"}) == {
        "order": 1,
        "smoother": postag.LaplaceSmoother(0.001),
        "decoder": postag.ViterbiDecoder(None),
    }


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ({"ordre": "1"}, "no option 'ordre'; choose from order"),
        ({"order": "one"}, "whole number"),
        ({"smoother": "kneser"}, "choose from deleted-interpolation"),
        ({"smoother.alpha": "1"}, "set smoother=NAME"),
        ({"smoother": "mle", "smoother.alpha": "1"}, "it has none"),
    ],
)
def test_bad_options(texts, message):
    with pytest.raises(OptionError, match=message):
        parse_options(postag.HMMTagger, texts)


def test_train_names_the_choices(toy):
    with pytest.raises(OptionError, match="choose from dev, passes"):
        postag.train("crf", toy, epochs=3)
