"""The teacher, and the text that it labels. Each finished step is kept in the work folder."""

from functools import cache

import numpy as np

import postag
from english import sources
from english.variants import LAYERS
from postag.lattice import Allowed
from postag.taggers.distillation import label
from postag.taggers.transformer import network
from postag.text.layer import NO_VALUE, Layer

WRITTEN = ("headlines", "instructions", "informal")
ROUNDS = 2
WORDS_A_ROUND = 700_000
EXTRA_COST = 4  # The teacher's time for a sentence is that for its words and so many more.
QUICK_PASSES = 3

# Scoring near ties again makes tags independent of their batch. It would take a fifth of the time.
network.NEAR_TIE = 0.0


def labelled_text(ewt, work):
    """The written lines by their file's name, and all other model-labelled text as "found"."""
    teacher = _Teacher(ewt.train, work)
    parts = {name: _kept(work / f"{name}.conllu", teacher.label_marked, name) for name in WRITTEN}
    # MASC and FrameNet share some e-mail with EWT, and some articles with the Penn Treebank.
    penn = postag.datasets.load("treebank")
    held_out = [*ewt.dev.words(), *ewt.test.words(), *ewt.train.words()]
    held_out += [[w for w, tag in tree if tag != "-NONE-"] for tree in penn.train + penn.test]

    def informal():
        return teacher.label(sources.without(sources.informal_text(), held_out))

    found, edited_text = _kept(work / "round-0.conllu", informal), cache(sources.edited_text)

    def hardest():
        pool = sources.without(edited_text() + sources.film_reviews(), held_out + found.words())
        student = postag.train("crf", ewt.train + found, dev=ewt.dev[:200], passes=QUICK_PASSES)
        return teacher.label(least_sure(student, pool, WORDS_A_ROUND))

    for number in range(1, ROUNDS + 1):
        found += _kept(work / f"round-{number}.conllu", hardest)
    return {**parts, "found": found}


def least_sure(student, sentences, n_words):
    """The sentences in which the student expects the most errors for the teacher's time."""
    batch, errors = postag.Batch.of(sentences), []
    for chunk in batch.chunks(student.chunk_size):
        lattice = student.query_lattice(chunk)
        doubts = 1 - np.maximum.reduceat(lattice.marginals(), lattice.candidates.starts[:-1])
        errors.append(np.add.reduceat(doubts, chunk.sentence_starts[:-1]))
    order = np.argsort(-np.concatenate(errors) / (batch.lengths + EXTRA_COST), kind="stable")
    chosen = order[np.cumsum(batch.lengths[order]) <= n_words]
    return [sentences[index] for index in np.sort(chosen)]


class _Teacher:
    """One transformer gives all layers, as tags such as "NOUN NNS Number=Plur"."""

    def __init__(self, gold, work):
        self._gold, self._work, self._model = gold, work, None

    @property
    def model(self):
        path = self._work / "teacher.postag"
        if not path.exists():
            columns = zip(*(self._gold.layer(name).tolist() for name in LAYERS), strict=True)
            tags = [" ".join(value or NO_VALUE for value in values) for values in columns]
            joint = self._gold.with_layer(self._gold.main, tags)
            postag.train("transformer", joint, encoder="FacebookAI/roberta-base", passes=3).save(
                path
            )
        self._model = self._model or postag.load(path)
        return self._model

    def label(self, sentences):
        # Sentences of one length need no padding, which saves a third of the time.
        order = np.argsort(list(map(len, sentences)), kind="stable")
        labelled = label(self.model, [sentences[i] for i in order], self._work / "checkpoints")
        return _in_layers(labelled.take(np.argsort(order)))

    def label_marked(self, name):
        """A word that its line marks is a verb. Any other is no verb, or else a participle."""
        lines, tagset = list(sources.written_lines(name)), self.model.tagset
        batch = postag.Batch.of([[word for word, _ in line] for line in lines])
        is_verb = np.array([tag.startswith("VERB") for tag in tagset])
        is_participle = np.array([tag.split()[1] in ("VBG", "VBN") for tag in tagset])
        rows = np.array([is_marked for line in lines for _, is_marked in line], np.int32)
        allowed = Allowed(rows=rows, masks=np.array([~is_verb | is_participle, is_verb]))
        tags = self.model.tag_batch(batch, allowed)
        return _in_layers(postag.Corpus(batch).with_tags(tags, tagset))


def _in_layers(joint):
    whole, columns = Layer(joint.tags, joint.tagset), {}
    for index, name in enumerate(LAYERS):
        values = (tag.split()[index] for tag in joint.tagset)
        columns[name] = whole.renamed([None if value == NO_VALUE else value for value in values])
    return postag.Corpus(joint.batch, columns, LAYERS[0])


def _kept(path, make, *arguments):
    if not path.exists():
        postag.write_corpus(make(*arguments), path)
    corpus = postag.read_corpus(path, column=LAYERS[0])
    print(path.name, corpus, flush=True)
    return postag.Corpus(corpus.batch, {name: corpus.layer(name) for name in LAYERS}, LAYERS[0])
