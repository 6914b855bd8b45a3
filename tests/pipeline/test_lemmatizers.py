import re

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import postag
from postag import storage
from postag.errors import InputError, OptionError, PluginError
from postag.pipeline.lemmatizers import edit_rules
from postag.pipeline.lemmatizers.base import Lemmatizer, lemmatizers
from postag.pipeline.lemmatizers.casing import forms_of, lowered
from postag.pipeline.lemmatizers.derivation import Edit, commonest_edits
from postag.pipeline.lemmatizers.dictionary import LemmaDictionary
from postag.pipeline.lemmatizers.edit_rules import EditRuleLemmatizer
from postag.pipeline.lemmatizers.known_lemmas import KnownLemmas
from postag.pipeline.lemmatizers.proposals import BY_STEM, propose
from postag.pipeline.lemmatizers.ranking import MARGIN, Choices, best_proposals, learn
from postag.pipeline.lemmatizers.rules import EditRules
from postag.testing import ConformanceError, check_lemmatizer
from postag.text.corpus import Corpus
from postag.text.strings import Strings


def corpus_of(text):
    """Words are written as word/tag/lemma/feats, and what is left out is blank."""
    words = [[*token.split("/"), "", "", ""] for token in text.split()]
    corpus = Corpus.of([[(word[0], word[1] or None) for word in words]])
    for column, name in enumerate(("lemma", "feats"), 2):
        corpus = corpus.with_layer(name, [word[column] or None for word in words])
    return corpus


def lemmas(training, text):
    model = EditRuleLemmatizer.train(corpus_of(training))
    return " ".join(model.lemmatize(corpus_of(text)).tolist())


@pytest.fixture(scope="module")
def stemmed(sample):
    """The sample has no lemmas, so crude stems stand in for them."""
    words = sample.batch.words()
    return sample.with_layer("lemma", [re.sub("(?<=..)(s|ed|ing)$", "", w.lower()) for w in words])


@pytest.fixture(scope="module")
def trained(stemmed):
    return EditRuleLemmatizer.train(stemmed)


@attrs.frozen
class LookUp(Lemmatizer):
    table: dict[str, object]

    @classmethod
    def train(cls, corpus):
        pairs = zip(corpus.batch.words(), corpus.layer("lemma").tolist(), strict=True)
        return cls({word: lemma for word, lemma in pairs if lemma})

    def lemma(self, word, tag):
        return self.table.get(word, word)


def test_the_default_and_a_short_plug_in_conform(trained):
    for lemmatizer in lemmatizers["edit-rules"], trained, LookUp:
        check_lemmatizer(lemmatizer)


@pytest.mark.parametrize("wrong", ["", None, 3, "a\tb", "a\n", "a\u2028b"])
def test_a_wrong_lemma_is_blamed_on_its_plug_in(wrong):
    with pytest.raises(PluginError, match=r"LookUp gave the lemma .* for 'dogs'"):
        LookUp({"dogs": wrong}).lemmatize(corpus_of("the/D dogs/N"))
    with pytest.raises(ConformanceError, match="LookUp must give one valid lemma"):
        check_lemmatizer(LookUp({"dogs": wrong}))


def test_the_check_finds_a_lemmatizer_with_a_memory():
    class Counting(LookUp):
        def lemma(self, word, tag):
            self.table[word] = self.table.get(word, "") + "x"
            return self.table[word]

    with pytest.raises(ConformanceError, match="Counting must give the same lemma"):
        check_lemmatizer(Counting({}))


def test_a_plug_in_cannot_be_continued_unless_it_says_how():
    with pytest.raises(OptionError, match="LookUp cannot go on"):
        LookUp({}).continued(corpus_of("a/D/a"))


def test_a_seen_word_is_looked_up_by_as_many_tags_as_match():
    training = "saw/N/saw saw/V/see/Past saw/V/see/Past saw/V/saw/Pres"
    assert (
        lemmas(training, "saw/N saw/V//Pres saw/V//Past saw/V//Fut saw/V") == "saw saw see see see"
    )
    assert EditRuleLemmatizer.train(corpus_of(training)).lemma("saw", "V") == "see"


@pytest.mark.parametrize(
    ("training", "word", "lemma"),
    [
        ("cats/N/cat dogs/N/dog cities/N/city bodies/N/body", "parties/N", "party"),
        ("gemacht/V/machen gesagt/V/sagen gelernt/V/lernen", "gekauft/V", "kaufen"),
        ("aufgemacht/V/aufmachen abgesagt/V/absagen", "eingekauft/V", "einkaufen"),
        ("Häuser/N/Haus Wälder/N/Wald Männer/N/Mann", "Dächer/N", "Dach"),
        ("vitabu/N/kitabu viti/N/kiti visu/N/kisu", "viatu/N", "kiatu"),
        ("학교에서/N/학교+에서 집에서/N/집+에서", "도서관에서/N", "도서관+에서"),
        ("Dogs/N/dog Cats/N/cat Rome/P/Rome Oslo/P/Oslo", "Éclairs/N", "éclair"),
        ("Dogs/N/dog Cats/N/cat Athens/P/Athens Wales/P/Wales", "Paris/P", "Paris"),
        ("ROME/P/Rome OSLO/P/Oslo", "ΑΘΗΝΑ/P", "Αθηνα"),
        ("İller/N/il Evler/N/ev", "İşler/N", "iş"),
        ("evde/N/ev evlerimiz/N/ev ellerinden/N/el ellerimize/N/el", "evlerimizden/N", "ev"),
        ("cats/N/cat dogs/N/dog", "किताब/N", "किताब"),
        ("cats/N/cat dogs/N/dog", "s/N", "s"),
    ],
)
def test_an_unseen_word_follows_the_pattern(training, word, lemma):
    assert lemmas(training, word) == lemma


def test_words_without_a_lemma_teach_nothing():
    assert lemmas("cats/N/cat dogs/N/dog " + "dogs/N hats/N " * 9, "dogs/N hats/N") == "dog hat"
    with pytest.raises(InputError, match="no word has a lemma"):
        EditRuleLemmatizer.train(corpus_of("dogs/N"))


def test_continuing_learns_what_training_on_both_would():
    old = EditRuleLemmatizer.train(corpus_of("cats/N/cat dogs/N/dog data/N/data"))
    new = old.continued(corpus_of("walked/V/walk talked/V/talk data/N/datum"))
    test = corpus_of("hats/N jumped/V data/N")
    assert new.lemmatize(test).tolist() == ["hat", "jump", "datum"]
    assert old.lemmatize(test).tolist() == ["hat", "jumped", "data"]


def test_odd_words_get_valid_lemmas():
    long = "ab" * 500_000
    model = EditRuleLemmatizer.train(corpus_of(f"cats/N/cat dogs/N/dog {long}x/N/y{long}"))
    corpus = Corpus.of([[(word, "N") for word in ("", "_", "a\tb\n", "a\0s", long + "s")]])
    assert model.lemmatize(corpus).tolist() == ["_", "_", "a b ", "a\0", long]
    assert model.lemmatize(Corpus.of([])).tolist() == []


def test_chunks_change_nothing_and_training_repeats(stemmed, held_out, trained, monkeypatch):
    whole = trained.lemmatize(held_out).tolist()
    monkeypatch.setattr(edit_rules, "CHUNK", 3)
    assert trained.lemmatize(held_out).tolist() == whole
    assert storage.saved_bytes(EditRuleLemmatizer.train(stemmed)) == storage.saved_bytes(trained)


@pytest.mark.parametrize(
    ("part", "field"),
    [("rules", "table"), ("dictionary", "word_ids"), ("dictionary", "lemma_ids")],
)
@pytest.mark.parametrize("damage", [lambda a: a + 9999, lambda a: a - 9, lambda a: a[1:]])
def test_damaged_arrays_are_refused(trained, part, field, damage):
    sound = getattr(trained, part)
    with pytest.raises(ValueError, match=r"must lie|needs|no rule"):
        attrs.evolve(sound, **{field: damage(getattr(sound, field))})


@pytest.mark.parametrize("weights", [[], [0.0] * 3, [np.nan] * 4])
def test_damaged_weights_are_refused(trained, weights):
    with pytest.raises(ValueError, match="weight"):
        attrs.evolve(trained, weights=weights)


@pytest.mark.parametrize(("treebank", "floor"), [("hungarian_szeged", 96), ("turkish_imst", 95)])
def test_accuracy_given_the_right_tags(shared, treebank, floor):
    folder = shared / "corpora" / "ud" / treebank
    train, dev = (postag.read_corpus(folder / f"{part}.conllu") for part in ("train", "dev"))
    model = EditRuleLemmatizer.train(train)
    for corpus in dev, Corpus.of(list(dev)):  # The second has the main layer alone.
        found = model.lemmatize(corpus).tolist()
        assert 100 * np.equal(found, dev.layer("lemma").tolist()).mean() >= floor


def edited(word, edit):
    """The slow, obvious way to apply an edit. None if it does not fit."""
    if word.endswith(edit.old_suffix):
        word = word.removesuffix(edit.old_suffix)
        if word.startswith(edit.old_prefix) and edit.old_infix in word[len(edit.old_prefix) :]:
            stem = word.removeprefix(edit.old_prefix)
            place = stem.rfind(edit.old_infix)
            stem = stem[:place] + edit.new_infix + stem[place + len(edit.old_infix) :]
            return edit.new_prefix + stem + edit.new_suffix
    return None


def forms(word):
    return (
        [word] if word == lowered(word) else [*dict.fromkeys([lowered(word), word, word.title()])]
    )


WORDS = st.text("abéÉ語", max_size=7)
EDITS = st.builds(Edit, *[st.sampled_from(["", "", "a", "é", "ab", "語"])] * 6)


@given(st.lists(st.tuples(WORDS, WORDS), max_size=8))
def test_the_edits_give_every_lemma(pairs):
    edits = [Edit(), *commonest_edits([word for word, _ in pairs], [lemma for _, lemma in pairs])]
    for word, lemma in pairs:
        assert lemma in {edited(form, edit) for form in forms(word) for edit in edits}


@given(st.lists(WORDS, max_size=4), st.lists(EDITS, max_size=60))
def test_proposals_agree_with_string_methods(words, edits):
    edits = list(dict.fromkeys([Edit(), *edits, Edit(new_suffix="x" * 30)]))
    known = KnownLemmas.of(LemmaDictionary.of(corpus_of("Ab/N/語é"), ["tag"]))
    stems = {"ab": "語é", "語é": "語é"}
    found = propose(EditRules.of(edits).index, known, forms_of(Strings.of(words)))
    for number, word in enumerate(words):
        expected = [(BY_STEM, stems[lowered(word)[:2]])] if lowered(word)[:-1][:2] in stems else []
        for rule, edit in enumerate(edits):
            results = (edited(form, edit) for form in forms(word))
            expected += [(rule, lemma) for lemma in results if lemma or not rule]
        places = range(*found.starts[number : number + 2])
        assert {(found.rules[p], found.lemmas.at(p)) for p in places} == set(expected)


@given(st.integers(0, 999), st.integers(1, 5))
def test_ranking_and_its_step_agree_with_numpy(seed, size):
    rng = np.random.default_rng(seed)
    weights, rules = rng.normal(0, 0.3, 64).astype(np.float32), np.arange(size, dtype=np.int32) - 1
    own = (40 + np.arange(size, dtype=np.uint64))[:, None]
    choices = Choices(np.array([0, size]), rules, np.array([[64, 64 + 20]], np.uint64), own)
    places = np.stack([rules, 20 + rules, own[:, 0].astype(int)])
    scores, is_right = weights[places].sum(axis=0), np.arange(size) % 3 == 0
    assert best_proposals(weights, choices).tolist() == [scores.argmax()]
    odds = np.exp(scores - MARGIN * is_right)
    gradient = odds * is_right / odds[is_right].sum() - odds / odds.sum()
    expected = weights.copy()
    expected[places] += 0.5 * gradient / np.sqrt(1 + gradient**2)
    learn(weights, np.ones(64, np.float32), choices, is_right, np.array([0]), 0.5)
    assert weights == pytest.approx(expected, abs=0.006)
