import json
import string
from pathlib import Path

import attrs
import pytest

import postag
from postag.errors import OptionError
from postag.testing import check_tagger

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
tokenizers = pytest.importorskip("tokenizers")


@pytest.fixture(scope="module")
def encoder(tmp_path_factory, sample):
    """A folder with a BERT of one small layer, whose window holds 24 pieces."""
    folder, letters = tmp_path_factory.mktemp("encoder"), string.ascii_letters
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *sample.batch.words(), *letters]
    pieces = list(dict.fromkeys(words + [f"##{letter}" for letter in letters]))
    splitter = tokenizers.Tokenizer(
        tokenizers.models.WordPiece({p: i for i, p in enumerate(pieces)})
    )
    splitter.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    splitter.post_processor = tokenizers.processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    transformers.PreTrainedTokenizerFast(tokenizer_object=splitter).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=24,
        initializer_range=0.2,
        hidden_dropout_prob=0.0,
    )
    torch.manual_seed(0)
    model = transformers.BertModel(config)
    model.embeddings.position_embeddings.weight.data.zero_()  # Untrained, they are only noise.
    model.save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def tagger(encoder, sample):
    return postag.train("transformer", sample, encoder=encoder, passes=60, rate=0.01)


def test_it_learns(tagger, sample):
    assert postag.evaluate(tagger, sample).accuracy > 0.85


def test_it_conforms(encoder):
    check_tagger(postag.TransformerTagger, encoder=encoder, passes=30, rate=0.01)


def test_a_sentence_longer_than_the_window_is_tagged_whole(encoder, sample):
    joined = [[token for sentence in sample for token in sentence]]
    tagger = postag.train("transformer", joined, encoder=encoder, passes=60, rate=0.01)
    assert postag.evaluate(tagger, joined).accuracy > 0.85
    assert len(tagger.tag(["", " ", "\ud800", "x" * 10**6, "[SEP]", "\u200b"])) == 6


def test_queries_and_other_decoders(tagger, sample):
    words = sample.words()[0]
    assert tagger.n_best(words, 3)[0][0] == tagger.tag(words)
    assert tagger.tag(words, fixed={0: "PUNCT"})[0] == "PUNCT"
    assert attrs.evolve(tagger, decoder=postag.PosteriorDecoder()).tag(words) == tagger.tag(words)


def test_a_saved_model_needs_no_encoder_folder(tagger, held_out, tmp_path):
    attrs.evolve(tagger, encoder="gone").save(tmp_path / "m.postag")
    loaded = postag.load(tmp_path / "m.postag")
    assert loaded.tag_many(held_out.words()) == tagger.tag_many(held_out.words())


def test_a_model_of_format_1_opens():
    for version in "12":
        path = Path(__file__).parents[2] / "storage" / "models" / version / "transformer.postag"
        assert postag.load(path).tag(["the", "dog", "runs"]) == ["D", "N", "V"]


def test_rounding_that_depends_on_the_batch_changes_no_tag(tagger, held_out, monkeypatch):
    network = type(tagger._network)
    exact = network.logits

    def rounded(self, group):
        tokens, logits = exact(self, group)
        logits = logits.round()  # This makes many ties, and the size of the group decides them.
        logits[:, len(group) % 2 :: 2] += 0.05
        return tokens, logits

    monkeypatch.setattr(network, "logits", rounded)
    sentences = held_out.words()
    assert tagger.tag_many(sentences) == list(map(tagger.tag, sentences))


@pytest.mark.parametrize("change", [{"vocab_size": 10**10}, {"num_hidden_layers": 10**9}])
def test_sizes_that_the_weights_do_not_bear_out_are_refused(tagger, change):
    with pytest.raises(ValueError, match=r"do not fit|too many"):
        attrs.evolve(tagger, config=json.dumps(json.loads(tagger.config) | change))


def test_a_folder_without_an_encoder(toy, tmp_path):
    with pytest.raises(OptionError, match="cannot use the encoder"):
        postag.train("transformer", toy, encoder=tmp_path)
