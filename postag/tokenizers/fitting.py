"""Which rule tokenizer splits text as the words of a model's training data were split."""

from postag.arrays import Floats
from postag.text.keys import ABSENT
from postag.text.strings import Strings
from postag.text.vocabulary import Vocabulary
from postag.tokenizers.base import Tokenizer, tokenizers

# Dutch and Catalan have words like 's too, so the text must also be English. These words are about
# a tenth of English text, and a far smaller share of text that only quotes some.
ENGLISH_WORDS = "the and that with you it this are have n't"
SMALLEST_ENGLISH_SHARE = 0.02

CLITICS = "n't 's 'm 'll 've 're 'd"
CONTRACTIONS = "don't didn't doesn't can't isn't it's that's he's i'm i'll i've you're"


def rule_tokenizer_for(words: Vocabulary, counts: Floats) -> Tokenizer:
    """The `english` tokenizer if the words are English with clitics split off, else `universal`.

    `counts[i]` is how often the word `i` of `words` was seen.
    """

    def total(listed: str) -> float:
        plain = f"{listed} {listed.upper()} {' '.join(map(str.capitalize, listed.split()))}"
        spellings = {*plain.split(), *plain.replace("'", "’").split()}
        found = words.find(Strings.of(sorted(spellings)))
        return float(counts[found[found != ABSENT]].sum())

    is_english = total(ENGLISH_WORDS) >= SMALLEST_ENGLISH_SHARE * counts.sum()
    splits_clitics = total(CLITICS) > total(CONTRACTIONS)
    return tokenizers["english" if is_english and splits_clitics else "universal"]()
