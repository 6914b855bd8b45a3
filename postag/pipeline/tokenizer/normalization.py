"""Text is cut in NFC, so that its other spellings are cut alike. This finds the cuts in those."""

import unicodedata

import numpy as np

from postag.arrays import Offsets, starts_of
from postag.text.batch import Batch
from postag.text.keys import keys_of
from postag.text.strings import Strings, encode
from postag.tokenizers.segmentation import Segmentation, character_offsets


def as_written(found: Segmentation, normalized: str, text: str) -> Segmentation:
    """The segmentation of `text`, given that of its NFC form `normalized`."""
    data = np.frombuffer(encode(text), np.uint8)
    character_starts = np.append(np.flatnonzero(data & 0xC0 != 0x80), len(data))
    # Both texts have the same NFD, so a place in that is a place in each of them.
    characters = _places_in_nfd(text).searchsorted(_places_in_nfd(normalized))
    starts, ends = (character_starts[characters[edges]] for edges in character_offsets(found.spans))
    spans, words = Strings(data, starts, ends), found.words.strings

    is_spelled_out = keys_of(words) == keys_of(found.spans)
    choices = np.arange(words.size) + words.size * is_spelled_out
    written = Strings.concatenate([words, spans]).take(choices)
    return Segmentation(Batch(words, written, found.words.sentence_starts), spans, found.joined)


def _places_in_nfd(text: str) -> Offsets:
    """Where each character starts in the text's NFD, and then where the last one ends."""
    lengths = {character: len(unicodedata.normalize("NFD", character)) for character in set(text)}
    return starts_of(np.fromiter(map(lengths.get, text), np.int64, len(text)))
