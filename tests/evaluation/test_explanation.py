import json
import math
from xml.etree import ElementTree

import pytest

import postag
from postag.errors import InputError, LimitError
from postag.evaluation import explain

SVG = "{http://www.w3.org/2000/svg}"


def texts_of(svg):
    return [text.text for text in ElementTree.fromstring(svg.encode()).iter(f"{SVG}text")]


def test_the_textbook_trellis():
    model = postag.HMMTagger.of_probabilities(
        {"hot": 0.8, "cold": 0.2},
        {"hot": {"hot": 0.6, "cold": 0.4}, "cold": {"hot": 0.5, "cold": 0.5}},
        {"hot": {"1": 0.2, "2": 0.4, "3": 0.4}, "cold": {"1": 0.5, "2": 0.4, "3": 0.1}},
    )
    trellis = explain(model, ["3", "1", "3"])
    assert trellis.tags == ["hot", "cold", "hot"]
    assert math.exp(trellis.score) == pytest.approx(0.0128)
    scores = [math.exp(cells[tag].score) for cells in trellis.cells for tag in ("hot", "cold")]
    assert scores == pytest.approx([0.32, 0.02, 0.0384, 0.064, 0.0128, 0.0032])
    assert [cells["hot"].previous for cells in trellis.cells] == [None, "hot", "cold"]
    assert trellis.cells[1]["cold"].probability == pytest.approx(0.069 * 0.25 / 0.028562)
    assert trellis.table(top=1).rows[2][:5] == ["1", "*", "cold", "-2.75", "hot"]
    assert "-2.7" in texts_of(trellis._repr_svg_())


def test_an_impossible_sentence(toy):
    trellis = explain(postag.train("hmm-mle", toy), ["runs", "fox", "the"])
    assert json.loads(json.dumps(trellis.as_dict(), allow_nan=False))["score"] is None
    assert "-∞" in texts_of(trellis.svg())


def test_400_tags_are_cut_to_the_likeliest_and_the_path():
    corpus = [[(f"w{i}", f"T{i}"), (f"w{i + 1}", f"T{i + 1}")] for i in range(399)]
    trellis = explain(postag.train("hmm-laplace", corpus), ["w398", "w399"])
    assert {"T398", "T399", "380 less probable tags are not shown."} <= {*texts_of(trellis.svg())}
    assert "(395 more)" in str(trellis)


def test_words_and_tags_stay_text():
    words = ["<script>", "]]>&", "\x1b[31m\ud800"]
    trellis = explain(postag.train("hmm", [[(word, '<b a="">') for word in words]]), words)
    shown = {"<script>", "]]>&", r"\x1b[31m\ud800", '<b a="">'}
    assert shown <= set(texts_of(trellis.svg()))
    assert "\x1b" not in str(trellis)


def test_too_few_and_too_many_words(toy):
    tagger = postag.train("hmm", toy)
    with pytest.raises(InputError, match="no words"):
        explain(tagger, [])
    with pytest.raises(LimitError, match="1,000 words"):
        explain(tagger, ["dog"] * 1001)
