"""Build the built-in models `en` and `en-penn`.

    python scripts/build_english_models.py WORK_FOLDER

It needs the transformer extra and under an hour of one core. The teacher and its tags are kept in
WORK_FOLDER, so a run that was stopped goes on. postag/models/README.md is the model card.
"""

import re
import sys
from pathlib import Path

import attrs

import postag
from postag.datasets.nltk_data import PUBLISHER
from postag.taggers.crf.student import train_student
from postag.taggers.distillation import label
from postag.text.corpus import renumber
from postag.text.tokenizer import default_tokenizer

MODELS = Path(postag.__file__).parent / "models"
MEGABYTES = 7  # A larger model is hardly more accurate, and takes longer to open.
LOWER_CASE_SHARE = 5  # One model-labelled sentence in this many loses its capitals.
LONG_SENTENCE = 20  # In letters.

# In the public domain. Brown is not here: NLTK lists it as for non-commercial use.
# Verse, scripture and old spelling are left out.
PUBLIC_DOMAIN = {
    "state_union": r".*\.txt",
    "inaugural": r"(19|20).*\.txt",
    "gutenberg": r"(chesterton|bryant|burgess|carroll|edgeworth|melville|austen-pers).*\.txt",
}


def untagged_text():
    masc = postag.datasets.load("masc")
    for part in masc.train, masc.dev, masc.test:
        yield "\n\n".join(" ".join(words) for words in part.words())
    for name, pattern in PUBLIC_DOMAIN.items():
        for path in postag.datasets.Source(name, f"{PUBLISHER}/{name}.zip", pattern).files():
            yield path.read_text("latin-1")


def identity_of(words):
    """A long sentence is known by its letters alone, and a short one by its exact characters."""
    text = "".join(words)
    letters = re.sub(r"\W", "", text.lower())
    return letters if len(letters) >= LONG_SENTENCE else text


def without(sentences, banned):
    return [index for index, words in enumerate(sentences) if identity_of(words) not in banned]


def column_of(corpus, index):
    names = [tag.split()[index] for tag in corpus.tagset]
    tagset = tuple(dict.fromkeys(names))
    return attrs.evolve(corpus, tags=renumber(corpus.tags, names, tagset), tagset=tagset)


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
    banned = {identity_of(words) for part in (upos.dev, upos.test) for words in part.words()}
    found = (words for text in untagged_text() for words in default_tokenizer().tokenize(text))
    sentences = list(dict.fromkeys(map(tuple, found)))
    kept = [sentences[index] for index in without(sentences, banned)]
    return label(teacher, kept, work / "labels"), gold.take(without(gold.words(), banned)), dev


def main(work):
    work.mkdir(parents=True, exist_ok=True)
    corpora = training_data(work)
    print(*corpora, sep="\n")
    for index, name in enumerate(["en", "en-penn"]):
        labelled, gold, dev = (column_of(corpus, index) for corpus in corpora)
        model = train_student(partly_lower_case(labelled), gold, dev, MEGABYTES)
        model.save(MODELS / f"{name}.postag")
        print(name, f"{postag.evaluate(model, dev).accuracy:.2%} on the development data")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
