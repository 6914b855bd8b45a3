"""What the ranking model sees of a word, and of each lemma that is proposed for it.

Model files hold weights for these features, so one may be added but never changed.
"""

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Bytes, Keys, Mask
from postag.pipeline.lemmatizers.casing import LOWER_CASE, Forms
from postag.pipeline.lemmatizers.known_lemmas import KnownLemmas
from postag.pipeline.lemmatizers.proposals import Proposals, key_at, n_forms
from postag.pipeline.lemmatizers.ranking import Choices
from postag.pipeline.lemmatizers.rules import IDENTITY, size_of
from postag.text.characters import previous_character, read_character
from postag.text.keys import EMPTY_KEY, extend, find, key_of
from postag.text.strings import Strings

N_SPELLING_FEATURES, N_PROPOSAL_FEATURES = 8, 10
MOST_WORDS = 3  # A lemma that had this many different words is as credible as any.
LONGEST_LENGTH = 24  # In bytes.


@kernel
def choices_of(
    known: KnownLemmas, forms: Forms, tags: Keys, proposals: Proposals, is_own: Mask
) -> Choices:
    """The features of these words and their proposals.

    `is_own` marks each lemma that the dictionary has from the word itself. That count is left out,
    so that a word in training looks as an unseen one will.
    """
    choices = Choices(
        proposals.starts,
        proposals.rules,
        np.empty((len(tags), N_SPELLING_FEATURES + tags.shape[1]), np.uint64),
        np.empty((len(proposals.rules), N_PROPOSAL_FEATURES), np.uint64),
    )
    for word in range(len(tags)):
        _describe_word(forms, tags, word, choices)
        _describe_proposals(known, forms, tags, word, proposals, is_own, choices)
    return choices


@helper
def _describe_word(forms: Forms, tags: Keys, word: int, choices: Choices) -> None:
    words, main, row = forms[LOWER_CASE], tags[word, 0], choices.word_features[word]
    row[0] = _key(0, main, _suffix(words, word, 1))
    row[1] = _key(1, 0, _suffix(words, word, 2))
    row[2] = _key(2, main, _suffix(words, word, 3))
    row[3] = _key(3, 0, _suffix(words, word, 4))
    row[4] = _key(4, 0, _suffix(words, word, 5))
    row[5] = _key(5, 0, _prefix(words.data, words.starts[word], words.ends[word], 2))
    row[6] = _key(6, 0, min(size_of(words, word), LONGEST_LENGTH))
    row[7] = _key(7, 0, n_forms(forms, word))
    for layer in range(tags.shape[1]):
        row[N_SPELLING_FEATURES + layer] = _key(20 + layer, main, tags[word, layer])


@helper
def _describe_proposals(
    known: KnownLemmas,
    forms: Forms,
    tags: Keys,
    word: int,
    proposals: Proposals,
    is_own: Mask,
    choices: Choices,
) -> None:
    words, lemmas, main = forms[LOWER_CASE], proposals.lemmas, tags[word, 0]
    end, length, capitals = words.ends[word], size_of(words, word), n_forms(forms, word)
    for proposal in range(proposals.starts[word], proposals.starts[word + 1]):
        lemma, own = key_at(lemmas, proposal), int(is_own[proposal])
        in_all = _n_words(known, lemma, own)
        with_tag = _n_words(known, extend(lemma, main), own) if in_all else 0
        rule, cut = proposals.rules[proposal], min(proposals.cuts[proposal], length)
        case = capitals * len(forms) + proposals.cases[proposal]
        row = choices.proposal_features[proposal]
        row[0] = _key(10, min(rule, IDENTITY + 1), in_all * (MOST_WORDS + 1) + with_tag)
        row[1] = _key(11, in_all > 0, min(size_of(lemmas, proposal), LONGEST_LENGTH))
        row[2] = _key(12, in_all > 0, min(cut, LONGEST_LENGTH))
        row[3] = _key(13, in_all > 0, rule)
        row[4] = _key(14, main, _suffix(lemmas, proposal, 2))
        row[5] = _key(15, main, _suffix(lemmas, proposal, 3))
        row[6] = _key(16, main, _prefix(words.data, end - cut, end, 2))
        row[7] = _key(17, case, main)
        row[8] = _key(18, case, tags[word, -1])
        row[9] = _key(19, case, min(length, LONGEST_LENGTH))


@helper
def _n_words(known: KnownLemmas, key: np.uint64, own: int) -> int:
    return min(max(find(known.n_words, key) - own, 0), MOST_WORDS)


@helper
def _key(template: int, first: int | np.integer, second: int | np.integer) -> np.uint64:
    return extend(extend(extend(EMPTY_KEY, template), first), second)


@helper
def _suffix(strings: Strings, index: int, length: int) -> np.uint64:
    """The key of a string's last characters."""
    start, position = strings.starts[index], strings.ends[index]
    for _ in range(length):
        position = max(previous_character(strings.data, start, position), start)
    return key_of(strings.data, position, strings.ends[index])


@helper
def _prefix(data: Bytes, start: int, end: int, length: int) -> np.uint64:
    """The key of the first characters of `data[start:end]`."""
    position = start
    for _ in range(length):
        if position < end:
            position = read_character(data, position, end)[1]
    return key_of(data, start, position)
