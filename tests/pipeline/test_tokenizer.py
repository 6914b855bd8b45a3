import pickle
import random
import re
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import attrs
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import postag
from postag import storage
from postag.errors import InputError
from postag.pipeline.tokenizer import LearnedTokenizer
from postag.pipeline.tokenizer.counts import KeyCounts
from postag.text.corpus import Corpus, Structure
from postag.text.folding import INVISIBLE_MARKS
from postag.text.outline import PARAGRAPH, Outline
from postag.tokenizers.base import tokenizers

# In these treebanks `|` parts tokens that touch, `_` is a space inside a word, and `du=de+le` is a
# token of two words. The sentences mix languages, so that one model has every kind of token.
MIXED = [
    "Il parle du=de+le village|.",
    "Elle va au=à+le marché|, puis l'|homme dort|.",
    "Il parle des=de+les enfants|.",
    "Elle mange des pommes|.",
    "Tôi là sinh_viên ở Hà_Nội|.",
    "我们|喜欢|北京|。|",
    "北京|大学|很|大|。|",
    "I don't=do+n't know|, and he isn't=is+n't sure|.",
    "We can't=ca+n't go to Dr. Lee|.",
    'She said "|yes|" (|twice|)|!',
]
STEMS = ["bayt", "kitab", "qalam", "bab", "nahr", "jabal", "bahr", "najm", "dars", "shams"]
CLITICS = [f"Qala wa{s}ha=wa+{s}+ha fil {s}iha={s}i+ha wa{s}u=wa+{s}u|." for s in STEMS]


@pytest.fixture(scope="module")
def treebank(tmp_path_factory):
    def read(sentences):
        lines = []
        for sentence in sentences:
            tokens = re.findall(r"([^ |]+)(\|?)", sentence.replace("_", "\0"))
            lines.append(
                "# text = " + "".join(t.split("=")[0] + " " * (not bar) for t, bar in tokens)
            )
            number = 1
            for token, bar in tokens:
                form, _, split = token.partition("=")
                words, misc = split.split("+") if split else [], "SpaceAfter=No" if bar else "_"
                span = f"{number}-{number + len(words) - 1}" if words else number
                lines.append(f"{span}\t{form}" + "\t_" * 7 + f"\t{misc}")
                lines += [f"{n}\t{word}" + "\t_" * 8 for n, word in enumerate(words, number)]
                number += len(words) or 1
            lines.append("")
        path = tmp_path_factory.mktemp("treebank") / "train.conllu"
        path.write_text("\n".join(lines).replace("\0", " ") + "\n", "utf-8")
        return postag.read_corpus(path)

    return read


@pytest.fixture(scope="module")
def mixed(treebank):
    return treebank(random.Random(0).sample(MIXED * 8, len(MIXED) * 8) + CLITICS)


@pytest.fixture(scope="module")
def tokenizer(mixed):
    return LearnedTokenizer.train(mixed)


def cut(tokenizer, text):
    return " // ".join(map("|".join, tokenizer.batch(text).sentences()))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Elle va au village. Il dort.", "Elle|va|à|le|village|. // Il|dort|."),
        ("Il parle des enfants.", "Il|parle|de|les|enfants|."),
        ("Elle mange des pommes.", "Elle|mange|des|pommes|."),
        ("Au marché, l’homme dort.", "À|le|marché|,|l’|homme|dort|."),
        ("Le bateau est perdu.", "Le|bateau|est|perdu|."),
        ("I DON’T know Dr. Lee", "I|DO|N’T|know|Dr.|Lee"),
        ("我们喜欢大学。北京很大。", "我们|喜欢|大学|。 // 北京|很|大|。"),
        ("北京http://a.org/b?c=1很大", "北京|http://a.org/b?c=1|很|大"),
        ("Write to jo.e@a-b.org, 3.5 times", "Write|to|jo.e@a-b.org|,|3.5|times"),
        ("Tôi là sinh\r\n viên ở Hà\xa0Nội.", "Tôi|là|sinh viên|ở|Hà Nội|."),
        ("sinh\n\nviên", "sinh // viên"),
        ("\ufeffIl dort \u200e 👩‍👩‍👧🇫🇷", "Il|dort|👩‍👩‍👧|🇫🇷"),
        ("Qala waqamarha fil", "Qala|wa|qamar|ha|fil"),
        (" \n\u200b", ""),
    ],
)
def test_text_is_cut_as_the_treebank_was(tokenizer, text, expected):
    assert cut(tokenizer, text) == expected


def test_words_that_are_spelled_out_have_a_span_each_and_others_share_one(tokenizer):
    corpus = tokenizer.corpus("Cafe\u0301 du don't sinh\nviên")
    assert corpus.words() == [["Cafe\u0301", "de", "le", "do", "n't", "sinh viên"]]
    assert corpus.surface.offsets.tolist() == [[0, 5], [6, 8], [6, 8], [9, 11], [11, 14], [15, 24]]
    assert corpus.surface.joined.tolist() == [False, False, True, False, True, False]


PIECES = [
    *["du", "au", "don't", "wa", "ha", "sinh", "viên", "北京", "l'", "Dr.", "www.a.b", "a@b.c"],
    *' \n\r\t\xa0\u2029\u200b\u200d\u0301\u0323\u0338\ufeff\0\ud800."=1A🙂🇫',
    *"한\u0bc7\u0bbe\u0958\u2adc",
]
texts = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=25).map("".join)


def visible(text):
    return re.sub(f"[\\s{INVISIBLE_MARKS}\u034f\ufe00-\ufe0f\U000e0000-\U000effff]", "", text)


@settings(max_examples=300)
@given(texts)
@example("")
def test_every_visible_character_is_in_exactly_one_token(tokenizer, text):
    spans = [span for sentence in tokenizer.spans(text) for span in sentence]
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert visible("".join(text[start:end] for start, end in spans)) == visible(text)
    for start, end in spans:
        assert text[start:end] == text[start:end].strip() != ""
        if start and text[start - 1].isalpha():
            assert not unicodedata.category(text[start]).startswith("M")


@settings(max_examples=200)
@given(texts)
def test_nfc_and_nfd_are_cut_alike(tokenizer, text):
    decomposed = unicodedata.normalize("NFD", text)
    assert cut(tokenizer, decomposed) == cut(tokenizer, text)
    pieces = [[unicodedata.normalize("NFD", p) for p in s] for s in tokenizer.tokenize(text)]
    assert tokenizer.tokenize(decomposed) == pieces


@settings(max_examples=200)
@given(texts, st.sampled_from(["\n\n", "\r\n \r\n", "\u2029"]), texts)
def test_nothing_carries_across_a_blank_line(tokenizer, first, blank_line, second):
    apart = [sentence for text in (first, second) for sentence in tokenizer.batch(text).sentences()]
    assert tokenizer.batch(first + blank_line + second).sentences() == apart


@given(st.lists(st.sampled_from([p for p in PIECES if visible(p)]), max_size=20))
def test_a_line_break_counts_as_a_space_except_after_a_stop(tokenizer, pieces):
    wrapped = re.sub(r"(?<=[.!?])\n", " ", "\n".join(pieces))
    assert cut(tokenizer, wrapped) == cut(tokenizer, " ".join(pieces))
    assert " // " in cut(tokenizer, "chat.\ndu")


@pytest.mark.parametrize("piece", ["a", "wa", "du ", "大", ".", "a.", "a@", "://", "\u0301"])
def test_a_long_run_of_one_pattern(tokenizer, piece):
    text = piece * 100_000
    spans = tokenizer.segment(text).substrings()[0].written
    assert (spans.ends - spans.starts).sum() == len(text.replace(" ", "").encode())


ORDINARY = "It costs 1,000.50 (or so). See www.a.org/b! “Why?” asks Dr. O'Neill.\n\nNo stop"


def test_one_sentence_of_training_leaves_the_rules_in_force(treebank):
    expected = cut(tokenizers["universal"](), ORDINARY)
    assert cut(LearnedTokenizer(), ORDINARY) == expected
    tokenizer = LearnedTokenizer.train(treebank(MIXED[:1]))
    assert cut(tokenizer, ORDINARY) == expected
    assert cut(tokenizer, "Loin du but") == "Loin|de|le|but"


def test_a_treebank_with_spaces_round_its_punctuation_serves_for_ordinary_text(treebank):
    spaced = ['Anh nói : " Cảm_ơn sinh_viên " .', "Tôi ở Hà_Nội ( Việt_Nam ) , anh ở đâu ?"]
    tokenizer = LearnedTokenizer.train(treebank(spaced * 10))
    assert cut(tokenizer, "Anh ở Hà Nội, tôi ở đâu? Anh nói: “Cảm ơn”.") == (
        "Anh|ở|Hà Nội|,|tôi|ở|đâu|? // Anh|nói|:|“|Cảm ơn|”|."
    )


def test_a_treebank_of_one_sentence_a_paragraph_serves_for_longer_paragraphs(treebank):
    corpus = treebank(["Ask Mme. Li and Hr. Wu now|.", "They wait|.", "We go home|."] * 80)
    paragraphs = Outline.of(np.full(len(corpus), PARAGRAPH, np.uint8), [])
    corpus = attrs.evolve(corpus, structure=Structure(corpus.surface, paragraphs))
    assert cut(LearnedTokenizer.train(corpus), "They wait. Ask Mme. Li") == (
        "They|wait|. // Ask|Mme.|Li"
    )


def test_words_that_touch_without_a_range_are_still_split(treebank):
    tokenizer = LearnedTokenizer.train(treebank(["I do|n't know|.", "We can|not go|."] * 5))
    assert cut(tokenizer, "I cannot, we don't") == "I|can|not|,|we|do|n't"


def test_continuing_adds_to_what_was_learned(treebank, tokenizer):
    before = storage.saved_bytes(tokenizer)
    continued = tokenizer.continued(treebank(["Er geht zum=zu+dem Markt|."] * 10))
    assert cut(continued, "zum Markt du village") == "zu|dem|Markt|de|le|village"
    assert cut(continued, "我们喜欢北京。") == "我们|喜欢|北京|。"
    assert storage.saved_bytes(tokenizer) == before


def test_development_data_is_not_learned_from(treebank, mixed):
    dev = treebank([*MIXED, "Er geht zum=zu+dem Markt|."])
    assert cut(LearnedTokenizer.train(mixed, dev=dev), "zum du 北京") == "zum|de|le|北京"


@pytest.mark.parametrize("sentences", [["\u200b"], ["a \u200b b", "\ufeff", "c|d"], ["a|", "b|"]])
def test_odd_tokens_in_training_do_no_harm(treebank, sentences):
    assert cut(LearnedTokenizer.train(treebank(sentences)), "Go now.") == "Go|now|."


def test_a_corpus_without_spacing_is_refused(toy):
    with pytest.raises(InputError, match="where its spaces are"):
        LearnedTokenizer.train(Corpus.of(toy))


def test_saving_pickling_and_threads_change_nothing(tmp_path, mixed, tokenizer):
    assert tokenizers["learned"] is LearnedTokenizer
    storage.save(tokenizer, tmp_path / "t.postag")
    assert (tmp_path / "t.postag").read_bytes() == storage.saved_bytes(
        LearnedTokenizer.train(mixed)
    )
    text = "Il parle du sinh viên. 我们喜欢北京。I don't. " * 50
    copies = (
        storage.load(tmp_path / "t.postag", LearnedTokenizer),
        pickle.loads(pickle.dumps(tokenizer)),
    )
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(cut, copies * 4, [text] * 8)) == {cut(tokenizer, text)}


def test_unsound_parts_are_refused(tokenizer):
    boundaries, multiword = tokenizer.boundary_model, tokenizer.multiword_model
    with pytest.raises(ValueError, match="6 tags"):
        attrs.evolve(boundaries, classifier=multiword.classifier)
    with pytest.raises(ValueError, match="labels of contexts"):
        attrs.evolve(boundaries, contexts=KeyCounts(np.array([3], np.uint64), [1]))
    with pytest.raises(ValueError, match="split or not"):
        attrs.evolve(multiword, classifier=boundaries.classifier)
    with pytest.raises(ValueError, match="malformed"):
        attrs.evolve(multiword, rule_table=[(True, "s", None, 1)])
    with pytest.raises(ValueError, match="counts of keys"):
        attrs.evolve(KeyCounts(), keys=multiword.seen.keys[:1], counts=[0])
