"""Each tagger as one function: from training sentences to a function that tags many sentences."""

import re

import postag


def ours(name):
    return lambda sentences: postag.train(name, sentences).tag_many


def _columns(sentences):
    return [[word for word, _ in s] for s in sentences], [[tag for _, tag in s] for s in sentences]


def _tags_only(tag):
    return lambda sentences: [[label for _, label in tag(words)] for words in sentences]


def rustling_hmm(sentences):
    from rustling.hmm import HiddenMarkovModel

    words, tags = _columns(sentences)
    names = sorted({tag for row in tags for tag in row})
    model = HiddenMarkovModel(n_states=len(names), gamma=0.1)
    model.fit(words, tags)
    # It answers with numbers, and every tagger here must give strings.
    return lambda sentences: [[names[tag] for tag in row] for row in model.predict(sentences)]


def rustling_perceptron(sentences):
    from rustling.perceptron_pos_tagger import AveragedPerceptron

    model = AveragedPerceptron()
    model.fit(*_columns(sentences))
    return model.predict


def nltk_tnt(sentences):
    from nltk.tag import TnT

    model = TnT()
    model.train(sentences)
    return _tags_only(model.tag)


def nltk_perceptron(sentences):
    from nltk.tag import PerceptronTagger

    model = PerceptronTagger(load=False)
    model.train(sentences)
    return _tags_only(model.tag)


def crfsuite(sentences):
    from tempfile import NamedTemporaryFile

    import pycrfsuite

    trainer = pycrfsuite.Trainer(params={"c1": 0.05, "c2": 0.05, "max_iterations": 100}, verbose=0)
    for words, tags in zip(*_columns(sentences), strict=True):
        trainer.append(_crfsuite_features(words), tags)
    model = pycrfsuite.Tagger()
    with NamedTemporaryFile() as file:
        trainer.train(file.name)
        model.open(file.name)
    return lambda sentences: [model.tag(_crfsuite_features(words)) for words in sentences]


def _crfsuite_features(words):
    lower = ["<s>", "<s>", *(word.lower() for word in words), "</s>", "</s>"]
    rows = []
    for place, word in enumerate(words, 2):
        signs = (
            "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word
        )
        shape, own = re.sub(r"(.)\1+", r"\1", "".join(signs)), lower[place]
        row = ["bias", f"word={word}", f"lower={own}", f"shape={shape}"]
        row += [f"suffix{n}={own[-n:]}" for n in (1, 2, 3, 4)]
        row += [f"prefix{n}={own[:n]}" for n in (1, 2, 3)]
        row += [f"word{n}={lower[place + n]}" for n in (-2, -1, 1, 2)]
        row += [f"ending{n}={lower[place + n][-3:]}" for n in (-1, 1)]
        rows.append(row + [f"pair{n}={own} {lower[place + n]}" for n in (-1, 1)])
    return rows


QUICK = {
    "postag crf": ours("crf"),
    "postag hmm": ours("hmm"),
    "rustling HMM": rustling_hmm,
    "rustling perceptron": rustling_perceptron,
    "NLTK TnT": nltk_tnt,
}
SLOW = {"NLTK perceptron": nltk_perceptron, "CRFsuite": crfsuite}
