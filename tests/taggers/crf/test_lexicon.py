import unicodedata

from postag import CRFTagger

CORPUS = [
    [("the", "D"), ("watch", "N"), ("stops", "V")],
    [("dogs", "N"), ("watch", "V"), ("the", "D"), ("café", "N")],
] * 5


def test_a_word_keeps_the_tags_that_the_corpus_gives_it():
    decomposed = unicodedata.normalize("NFD", "café")
    tagger = CRFTagger.train(CORPUS, lexicon={"watch": "N", decomposed: "A", "fox": "N"})
    assert tagger.tag(["dogs", "watch", "the", "café"]) == ["N", "V", "D", "N"]
    assert tagger.lexicon == {"watch": ("N", "V"), decomposed: ("A", "N"), "fox": ("N",)}


def test_continuing_adds_the_tags_of_the_new_corpus():
    tagger = CRFTagger.train(CORPUS, lexicon={"fox": "N"})
    more = tagger.continued([[("dogs", "N"), ("fox", "V"), ("the", "D"), ("fox", None)]] * 20)
    assert more.tag(["dogs", "fox", "the", "watch"]) == ["N", "V", "D", "N"]
    assert (tagger.lexicon, more.lexicon) == ({"fox": ("N",)}, {"fox": ("N", "V")})


def test_a_lexicon_of_absent_words_trains_the_same_tagger(sample, held_out):
    options = [{}, {"lexicon": {"zyzzyva": "NOUN"}}]
    plain, listed = (CRFTagger.train(sample, dev=held_out, **given) for given in options)
    assert listed.tag_many(held_out.words()) == plain.tag_many(held_out.words())


def test_continuing_may_give_a_listed_word_a_new_tag():
    tagger = CRFTagger.train(CORPUS, lexicon={"wow": "N"})
    more = tagger.continued([[("wow", "I")]] * 20, dev=[[("wow", "I")]], rate=0.2)
    assert more.tag(["wow"]) == ["I"]
