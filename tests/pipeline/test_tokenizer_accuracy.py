import io
import re

import numpy as np
import pytest

import postag
from postag.pipeline.tokenizer import LearnedTokenizer


@pytest.mark.parametrize(
    ("name", "words", "sentences"),
    [("tamil_ttb", 0.945, 0.9), ("vietnamese_vtb", 0.9, 0.95), ("french_sequoia", 0.992, 0.88)],
)
def test_accuracy_by_the_ud_scorer(shared, name, words, sentences):
    udeval = pytest.importorskip("udtools.udeval")

    def scored(corpus):
        """The corpus as the scorer reads it, which needs a tree."""
        tokens, joined = iter(corpus.surface.tokens.tolist()), corpus.surface.joined.tolist()
        sizes, lines = iter(np.diff(corpus.surface.token_starts).tolist()), []
        for sentence in corpus.batch.split(list(zip(corpus.batch.words(), joined, strict=True))):
            for number, (word, is_joined) in enumerate(sentence, 1):
                token = next(tokens)
                if not is_joined and (size := next(sizes)) > 1:
                    lines.append(f"{number}-{number + size - 1}\t{token}" + "\t_" * 8)
                lines.append(f"{number}\t{word}\t_\t_\t_\t_\t{number - 1}\tdep\t_\t_")
            lines.append("")
        return udeval.load_conllu(io.StringIO("\n".join(lines) + "\n"), name, {})

    train, dev = (shared / "corpora/ud" / name / f"{part}.conllu" for part in ("train", "dev"))
    text = " ".join(re.findall("# text = (.*)", dev.read_text("utf-8")))
    found = LearnedTokenizer.train(postag.read_corpus(train)).corpus(text)
    scores = udeval.evaluate(scored(postag.read_corpus(dev)), scored(found))
    assert scores["Words"].f1 > words
    assert scores["Sentences"].f1 > sentences
