import pytest

import postag
from postag.taggers.crf.student import train_student
from postag.taggers.crf.titles import in_titles
from postag.text.characters import character_table


@pytest.mark.parametrize(
    ("sentence", "is_title"),
    [
        ("Town Eyes Plan for a Ring Road", True),
        ("Union Warns Firms against Cuts", True),
        ("NO PARKING HERE .", True),
        ("Новый Мост Открыт", True),
        ("Best Wishes", False),
        ("Yesterday Anne Smith visited several friends .", False),
        ("", False),
    ],
)
def test_which_sentences_are_titles(sentence, is_title):
    batch = postag.Batch.of([["plain", ""], sentence.split(), ["plain"]])
    found = in_titles(character_table(), batch.strings, batch.sentence_starts)
    assert found.tolist() == [False, False, *[is_title] * len(sentence.split()), False]


def test_a_title_has_weights_of_its_own_in_every_call(tmp_path):
    """The first five words are the same, so only the case of the whole can tell them apart."""
    start = [(word, "X") for word in ["Big", "Old"]]
    middle = [(word, "X") for word in ["In", "It"]]
    title = [*start, ("Marks", "VERB"), *middle, ("Today", "X"), ("Again", "X")]
    prose = [*start, ("Marks", "NAME"), *middle, ("appeared", "X"), ("yesterday", "X")]
    corpus = postag.Corpus.of([title, prose] * 20)
    train_student(corpus, corpus, corpus, 1, title_case=True).save(tmp_path / "m")
    model, words = postag.load(tmp_path / "m"), corpus[:2].words()
    for tagger in model, model.continued(corpus):
        assert [tags[2] for tags in tagger.tag_many(words)] == ["VERB", "NAME"]
        assert [tagger.tag(sentence)[2] for sentence in words] == ["VERB", "NAME"]
