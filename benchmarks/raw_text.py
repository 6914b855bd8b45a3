"""The tokenizer's accuracy and speed, and the speed of `postag.tag(text)`."""

from itertools import accumulate, pairwise
from typing import NamedTuple

import postag
from benchmarks.common import best_seconds, print_table, ud_file
from postag.pipeline.tokenizer.english import LearnedEnglishTokenizer
from postag.tokenizers.rules import EnglishTokenizer, UniversalTokenizer

OTHERS = ["hungarian_szeged", "korean_gsd", "tamil_ttb", "turkish_imst", "wolof_wtb"]


class Sentence(NamedTuple):
    text: str
    words: list[str]
    opens_document: bool
    opens_paragraph: bool


def words_of(lines, surface):
    """The syntactic words, or else the tokens as written, with each multiword token whole."""
    words, covered = [], 0
    for number, form, *_ in (line.split("\t") for line in lines if line[0] != "#"):
        if surface and "-" in number:
            words.append(form)
            covered = int(number.partition("-")[2])
        elif number.isdigit() and int(number) > covered:
            words.append(form)
    return words


def read_gold(path, surface=False):
    blocks = [block.split("\n") for block in path.read_text("utf-8").strip().split("\n\n")]
    return [
        Sentence(
            next(line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")),
            words_of(lines, surface),
            any(line.startswith("# newdoc") for line in lines),
            any(line.startswith(("# newdoc", "# newpar")) for line in lines),
        )
        for lines in blocks
    ]


def spans(pieces):
    """Where each piece lies in the text without its white space, as in the CoNLL 2018 task."""
    return set(pairwise(accumulate((len("".join(piece.split())) for piece in pieces), initial=0)))


def f1(pairs):
    both = [(spans(found), spans(gold)) for found, gold in pairs]
    return 2 * sum(len(a & b) for a, b in both) / sum(len(a) + len(b) for a, b in both)


def token_f1(tokenizer, gold):
    found = ([word for words in tokenizer.tokenize(s.text) for word in words] for s in gold)
    return f1(zip(found, (sentence.words for sentence in gold), strict=True))


def running_text(gold, paragraphs=True):
    breaks = (s.opens_paragraph if paragraphs else s.opens_document for s in gold)
    return "".join(("\n\n" if b else " ") + s.text for b, s in zip(breaks, gold, strict=True))


def sentence_f1(tokenizer, gold, paragraphs):
    found = map("".join, tokenizer.tokenize(running_text(gold, paragraphs)))
    return f1([(found, [sentence.text for sentence in gold])])


class NLTKTokenizer:
    """Punkt, untrained so that it needs no download, then NLTK's word tokenizer."""

    def __init__(self):
        from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer

        self.sentences, self.words = PunktSentenceTokenizer(), NLTKWordTokenizer()

    def tokenize(self, text):
        found = (s for part in text.split("\n\n") for s in self.sentences.tokenize(part))
        quotes = {"``": '"', "''": '"'}  # It rewrites them.
        return [
            [word if word in s else quotes.get(word, word) for word in self.words.tokenize(s)]
            for s in found
        ]


def main():
    gold = read_gold(ud_file("english_ewt", "test"))  # "do" and "n't" count as two tokens.
    english, text = EnglishTokenizer(), running_text(gold)
    tokens = english.batch(text).n_tokens

    def speed(work, copies=1):
        return f"{tokens * copies / best_seconds(work, lambda: text * copies):,.0f}"

    learned = LearnedEnglishTokenizer.train(postag.read_corpus(ud_file("english_ewt", "train")))
    compared = {"english": english, "english-learned": learned, "NLTK, untrained": NLTKTokenizer()}
    header = ["Tokenizer", "Token F1", "Sentence F1", "The same, no paragraph breaks", "Tokens/s"]
    rows = [
        [
            name,
            f"{100 * token_f1(tokenizer, gold):.2f}",
            *(f"{100 * sentence_f1(tokenizer, gold, breaks):.2f}" for breaks in (True, False)),
            speed(tokenizer.tokenize),
        ]
        for name, tokenizer in compared.items()
    ]
    print_table("EWT test, from raw text to lists of strings", header, rows)

    rows = []
    for treebank in OTHERS:
        other = read_gold(ud_file(treebank, "test"), surface=True)
        scores = (token_f1(tokenizer, other) for tokenizer in (english, UniversalTokenizer()))
        rows.append([treebank, *(f"{100 * score:.2f}" for score in scores)])
    print_table(
        "F1 of surface tokens in other languages", ["Treebank", "english", "universal"], rows
    )

    calls = {
        "english.batch": english.batch,
        "english-learned.batch": learned.batch,
        "postag.tag": postag.tag,
    }
    rows = [
        [
            name,
            speed(call),
            speed(call, 40),
            f"{tokens / best_seconds(lambda call=call: [call(s.text) for s in gold]):,.0f}",
        ]
        for name, call in calls.items()
    ]
    header = ["Call", f"{tokens:,} tokens", f"{40 * tokens:,} tokens", "One sentence a call"]
    print_table("Tokens a second", header, rows)


if __name__ == "__main__":
    main()
