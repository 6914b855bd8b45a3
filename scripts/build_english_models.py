"""Build the built-in models `en` and `en-penn`.

    python scripts/build_english_models.py WORK_FOLDER

It needs the transformer extra and under an hour of one core. The teacher and its tags are kept in
WORK_FOLDER, so a run that was stopped goes on. postag/models/README.md is the model card.
"""

import re
import sys
from pathlib import Path

import postag
from postag.datasets.nltk_data import PUBLISHER
from postag.taggers.crf.student import train_student
from postag.taggers.distillation import label
from postag.text.layer import renumber
from postag.tokenizers.base import default_tokenizer

MODELS = Path(postag.__file__).parent / "models"
MEGABYTES = {"en": 9.5, "en-penn": 6}  # A larger en-penn is no better on the development data.
LOWER_CASE_SHARE = 5  # One model-labelled sentence in this many loses its capitals.

# In the public domain. Brown is not here: NLTK lists it as for non-commercial use.
# More of the older books and speeches adds nothing on the development data.
PUBLIC_DOMAIN = [
    ("state_union", r".*\.txt"),
    ("inaugural", r"(19|20).*\.txt"),
    ("gutenberg", r"(chesterton|bryant|burgess|carroll|edgeworth|melville|austen-pers).*\.txt"),
]


def untagged_text():
    masc = postag.datasets.load("masc")
    for part in masc.train, masc.dev, masc.test:
        yield "\n\n".join(" ".join(words) for words in part.words())
    for name, pattern in PUBLIC_DOMAIN:
        for path in postag.datasets.Source(name, f"{PUBLISHER}/{name}.zip", pattern).files():
            yield path.read_text("latin-1")


def not_among(sentences, held_out, exact_below=0):
    """The indices of the sentences that are not held out, whatever their tokens.

    Case and punctuation count only in a sentence of fewer than `exact_below` letters.
    """

    def identity_of(words):
        text = "".join(words)
        letters = re.sub(r"\W", "", text.lower())
        return letters if len(letters) >= max(exact_below, 1) else text

    banned = set(map(identity_of, held_out))
    return [index for index, words in enumerate(sentences) if identity_of(words) not in banned]


def column_of(corpus, index):
    names = [tag.split()[index] for tag in corpus.tagset]
    tagset = tuple(dict.fromkeys(names))
    return corpus.with_tags(renumber(corpus.tags, names, tagset), tagset)


def partly_lower_case(corpus):
    """Edited text is capitalised more reliably than the text that people bring."""
    return postag.Corpus.of(
        sentence if number % LOWER_CASE_SHARE else [(word.lower(), tag) for word, tag in sentence]
        for number, sentence in enumerate(corpus)
    )


def teacher_for(gold, path):
    """One teacher gives both columns, as tags such as "NOUN NNS"."""
    if not path.exists():
        postag.train("transformer", gold, encoder="FacebookAI/roberta-base").save(path)
    return postag.load(path)


def both_columns(upos, xpos):
    return postag.Corpus.of(
        [(word, f"{coarse} {fine}") for (word, coarse), (_, fine) in zip(*pair, strict=True)]
        for pair in zip(upos, xpos, strict=True)
    )


def training_data(work):
    """The model-labelled text, the gold text and the development data, with both columns."""
    upos, xpos = (postag.datasets.load("ud:English-EWT", column=c) for c in ("upos", "xpos"))
    gold, dev = both_columns(upos.train, xpos.train), both_columns(upos.dev, xpos.dev)
    teacher = teacher_for(gold, work / "teacher.postag")
    # EWT repeats a few sentences across its splits, and MASC has e-mail from the same archive.
    held_out = upos.dev.words() + upos.test.words()
    found = (words for text in untagged_text() for words in default_tokenizer().tokenize(text))
    sentences = list(dict.fromkeys(map(tuple, found)))
    kept = [sentences[index] for index in not_among(sentences, held_out)]
    gold = gold.take(not_among(gold.words(), held_out, exact_below=20))
    return label(teacher, kept, work / "labels"), gold, dev


def main(work):
    work.mkdir(parents=True, exist_ok=True)
    corpora = training_data(work)
    print(*corpora, sep="\n")
    for index, name in enumerate(MEGABYTES):
        labelled, gold, dev = (column_of(corpus, index) for corpus in corpora)
        model = train_student(partly_lower_case(labelled), gold, dev, MEGABYTES[name])
        model.save(MODELS / f"{name}.postag")
        print(name, f"{postag.evaluate(model, dev).accuracy:.2%} on the development data")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
