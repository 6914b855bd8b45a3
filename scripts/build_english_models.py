"""Build the built-in models `en` and `en-penn`.

    python scripts/build_english_models.py WORK_FOLDER

It needs the transformer extra, and about 80 minutes of one core that has bfloat16 instructions or
three times that without. The teacher and its tags are kept in WORK_FOLDER, so a stopped run
goes on. postag/models/README.md is the model card.
"""

import random
import sys
from pathlib import Path

from english import variants
from english.labelling import labelled_text
from english.tokenizer import train_tokenizer

import postag
from postag.pipeline.built_in import save_built_in
from postag.pipeline.lemmatizers.edit_rules import EditRuleLemmatizer
from postag.pipeline.morphology import Morphology
from postag.taggers.crf.student import train_student

CREDIT = "UD English EWT and model-labelled text, CC BY-SA 4.0; see postag/models/README.md"
MAIN_LAYERS = {"en": "upos", "en-penn": "xpos"}
TAGGER_MEGABYTES = 8

# Of the model-labelled sentences, so many are rewritten in each way.
LOWER_CASE_SHARE = 0.1  # Edited text is capitalised more reliably than the text that people bring.
PENN_SHARE = 0.3
MESSAGE_SHARE = 0.01


def training_text(ewt, labelled, lemmatizer):
    """The bulk of the text, and the best of it, which is read more often and again at the end."""
    chance = random.Random(0)
    parts = {
        name: list(map(variants.with_emoji_as_symbols, variants.sentences_of(corpus)))
        for name, corpus in labelled.items()
    }
    found = parts["found"]
    shuffled = chance.sample(found, len(found))
    headlines = list(variants.headlines(shuffled, lemmatizer))

    def rewritten(words):
        words = variants.in_penn_tokens(words) if chance.random() < PENN_SHARE else words
        words = variants.as_a_message(words, chance) if chance.random() < MESSAGE_SHARE else words
        return variants.in_lower_case(words) if chance.random() < LOWER_CASE_SHARE else words

    def titles(sentences):
        return [variants.in_title_case(words, chance) for words in sentences]

    bulk = [*map(rewritten, found), *variants.imperatives(shuffled, chance), *titles(headlines)]
    best = [
        *variants.sentences_of(ewt.train),
        *parts["instructions"],
        *parts["informal"],
        *parts["headlines"],
        *titles(parts["headlines"]),
    ]
    return variants.corpus_of(chance.sample(bulk, len(bulk))), variants.corpus_of(best)


def pipeline_for(name, tokenizer, lemmatizer, bulk, best, ewt):
    main = MAIN_LAYERS[name]
    bulk, best, gold, dev = (part.with_main(main) for part in (bulk, best, ewt.train, ewt.dev))
    # A cascade would cost 0.03 points on the development data, and accuracy comes first here.
    tagger = train_student(bulk, best, dev, TAGGER_MEGABYTES, title_case=True, cascade=False)
    morphology = Morphology.train(gold, [layer for layer in variants.LAYERS if layer != main])
    return postag.Pipeline(tokenizer, tagger, main, morphology, lemmatizer, CREDIT)


def main(work):
    work.mkdir(parents=True, exist_ok=True)
    ewt = postag.datasets.load("ud:English-EWT")
    lemmatizer = EditRuleLemmatizer.train(ewt.train)
    bulk, best = training_text(ewt, labelled_text(ewt, work), lemmatizer)
    tokenizer = train_tokenizer(ewt.train, ewt.dev)
    for name in MAIN_LAYERS:
        model = pipeline_for(name, tokenizer, lemmatizer, bulk, best, ewt)
        save_built_in(model, name)
        accuracy = postag.evaluate(model, ewt.dev.with_main(model.main)).accuracy
        print(name, f"{accuracy:.2%} on the development data", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
