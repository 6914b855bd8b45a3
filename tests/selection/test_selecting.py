"""postag.select: what it picks, what it passes over, and what it refuses."""

from pathlib import Path

import pytest

import postag
from postag.errors import InputError, InputTypeError, OptionError

DATA = Path(__file__).parents[2] / "data"


@pytest.fixture(scope="module")
def model(sample):
    return postag.train("crf", sample[:20])


@pytest.fixture(scope="module")
def pool(sample, held_out):
    return (sample[20:] + held_out).words()


@pytest.mark.parametrize("words", [8, 30, 100, 333])
def test_the_budget_is_nearly_filled_and_never_exceeded(pool, model, words):
    picked = postag.select(pool, model, words)
    assert words - 6 <= picked.corpus.n_tokens <= words
    assert picked.indices == sorted(set(picked.indices))
    assert picked.corpus.words() == [pool[index] for index in picked.indices]
    assert picked.indices == postag.select(iter(pool), model, words).indices


def test_the_sentences_have_the_models_tags_and_not_the_pools(sample, model):
    picked = postag.select(sample, model, 60).corpus
    assert [[tag for _, tag in s] for s in picked] == model.tag_many(picked.words())
    assert "xpos" not in picked.layers
    first = model.marginals(picked.words()[0])[0][picked[0][0][1]]
    assert float(picked.layer("confidence").tolist()[0]) == pytest.approx(first, abs=1e-4)
    assert picked.words() == postag.select(sample.words(), model, 60).corpus.words()


def test_empty_sentences_keep_their_numbers():
    picked = postag.select([[], ["dogs", "bark"], []], words=10**30)
    assert picked.indices == [1]
    assert picked.corpus.layer("source").tolist() == ["sentence 2", None]
    assert list(picked.corpus) == [[("dogs", None), ("bark", None)]]


def test_what_the_model_knows_comes_last(sample, held_out):
    """The known sentences are half of each pool or more, and share words with the others."""
    is_known = []
    for known in (sample[:size] for size in (20, 25, 30, 35, 40)):
        picked = postag.select(known + held_out, postag.train("crf", known), 60)
        is_known += [index < len(known) for index in picked.indices]
    assert sum(is_known) <= len(is_known) / 20


def test_a_frequent_unknown_word_is_picked_but_not_again_and_again(sample, pool, model):
    others = [[*words[:2], "thrend", *words[2:]] for words in sample[:20].words()]
    picked = postag.select(pool + others, model, 100).corpus.words()
    assert 1 <= sum("thrend" in words for words in picked) <= 3


def test_copies_and_near_copies_are_picked_once():
    sentence = "your order number 17 was sent to {} on the same day ."
    pool = [sentence.format(name).split() for name in ("Ann", "Bob", "Cy", "ANN")]
    pool += [["Thanks"], ["thanks", "!"], ["page", "1"], ["page", "22"], ["ma1"], ["ma3"]]
    assert postag.select(pool).indices[1:] == [4, 6, 8, 9]


def test_symbols_and_another_language_are_passed_over(pool, model):
    french = postag.read_corpus(DATA / "french.conllu").words()
    passage = [first + second for first, second in zip(french[:8], french[8:], strict=False)]
    junk = [list("*=*=*"), ["|", "12", "|", "3.5", "|", "kg"], ["-" * 40, "end"], ["😀"]]
    junk += [["Это", "совсем", "другой", "язык", "."]]
    assert max(postag.select(pool + junk, model, 10_000).indices) < len(pool)
    picked = postag.select(pool + passage, model, 100)
    assert sum(index >= len(pool) for index in picked.indices) <= 1


@pytest.mark.parametrize("has_model", [True, False])
def test_rounds_with_exclusions_never_repeat_a_sentence(pool, model, has_model):
    tagger = model if has_model else None
    first = postag.select(pool, tagger, 100)
    for exclude in first.corpus, list(first.corpus), first.corpus.words():
        second = postag.select(pool, tagger, 100, exclude=exclude)
        assert not set(first.indices) & set(second.indices)
        assert second.n_passed_over >= len(first.indices)


def test_an_excluded_sentence_is_known_after_its_splitting_was_corrected():
    long = ["it", "rained", "all", "day", "long", "we", "stayed", "in", "the", "house"]
    pool = [["I", "don't", "go"], long, ["Dogs", "bark"]]
    corrected = [["I", "do", "n't", "go"], long[:5], long[5:]]
    assert postag.select(pool, exclude=corrected).indices == [2]


def test_without_a_model_the_excluded_words_count_as_known():
    pool = [["cats", "purr"], ["purr", "cats"], ["dogs", "bark"]]
    assert postag.select(pool, words=2).indices == [0]
    assert postag.select(pool, words=2, exclude=[["all", "cats", "do", "purr"]]).indices == [2]


@pytest.mark.parametrize("words", [0, -5, 2.5, "10", None, True])
def test_a_bad_budget_is_refused(pool, words):
    with pytest.raises(OptionError, match="whole number of words"):
        postag.select(pool, words=words)


def test_other_refusals_say_why(toy):
    with pytest.raises(OptionError, match="the shortest has 3"):
        postag.select(toy, words=2)
    with pytest.raises(OptionError, match="MostFrequentTagger gives tags without scores"):
        postag.select(toy, postag.train("most-frequent", toy))
    for empty in [], [[]]:
        with pytest.raises(InputError, match="the pool has no words"):
            postag.select(empty)
    with pytest.raises(InputError, match="every sentence of the pool is excluded"):
        postag.select(toy, exclude=toy)
    with pytest.raises(InputError, match="nearly the same as an excluded one"):
        postag.select([list("abcdefgh")], exclude=[list("abcdefgz")])
    with pytest.raises(InputTypeError, match="if this is raw text"):
        postag.select("The dog runs away.")
    with pytest.raises(InputTypeError, match="not int"):
        postag.select(5)


def test_picked_words_beat_many_more_random_ones(shared):
    from benchmarks.selection import at_random, by_select, simulate

    folder = shared / "corpora" / "ud" / "french_sequoia"
    pool, dev = (postag.read_corpus(folder / f"{split}.conllu") for split in ("train", "dev"))
    picked = simulate(pool, by_select, 3, at_random(pool, 1000, 0))
    ours, chance = (
        postag.evaluate(postag.train("crf", pool.take(sentences)), dev).accuracy
        for sentences in (picked, at_random(pool, 10_000, 0))
    )
    assert pool.take(picked).n_tokens <= 7000
    assert ours >= chance
