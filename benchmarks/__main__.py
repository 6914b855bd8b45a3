"""Accuracy and speed on EWT, beside NLTK and rustling in the same run.

--all adds the peers that take a minute to train, and --plot draws docs/accuracy-speed.svg.
"""

import json
import sys
import time
from functools import partial

import postag
from benchmarks.common import ROOT, accuracy, best_seconds, print_table, ud_file
from benchmarks.peers import QUICK, SLOW

ROUNDS = 15  # The taggers take turns, so that a slow spell of the machine falls on all alike.


def one_at_a_time(tag_many):
    tagger = getattr(tag_many, "__self__", None)
    if isinstance(tagger, postag.Tagger):
        return lambda sentences: [tagger.tag(words) for words in sentences]
    return lambda sentences: [tag_many([words])[0] for words in sentences]


def measure(trainers):
    """For each tagger: accuracy, tokens a second in a batch and one at a time, training seconds."""
    train, test = (postag.read_corpus(ud_file("english_ewt", split)) for split in ("train", "test"))
    sentences, taggers, training = list(train), {"postag en": postag.load("en").tag_many}, {}
    for name, trainer in trainers.items():
        trainer(sentences[:200])  # Imports and compilation are not training.
        start = time.perf_counter()
        taggers[name] = trainer(sentences)
        training[name] = time.perf_counter() - start
    fresh = partial(json.loads, json.dumps(test.words()))  # New strings, with no hash yet.
    calls = {name: (tag_many, one_at_a_time(tag_many)) for name, tag_many in taggers.items()}
    times = {call: [] for pair in calls.values() for call in pair}
    for turn in range(ROUNDS):
        for call, seconds in times.items():
            if turn < 2 or min(seconds) < 0.1:
                seconds.append(best_seconds(call, fresh, repeats=3 if seconds else 1))
    return {
        name: (
            accuracy(taggers[name], test),
            *(test.n_tokens / min(times[call]) for call in pair),
            training.get(name),
        )
        for name, pair in calls.items()
    }


def plot(results):
    import matplotlib.pyplot as plt

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "postag"})
    figure, axes = plt.subplots(figsize=(7, 3.6), layout="constrained")
    for name, (correct, speed, _, _) in results.items():
        colour = "#0b62a4" if name.startswith("postag") else "#666666"
        axes.plot(speed, correct, "o", color=colour)
        axes.annotate(name, (speed, correct), (6, -3), textcoords="offset points", color=colour)
    axes.set(xscale="log", xlabel="Tokens a second, one thread", ylabel="Accuracy on EWT test, %")
    axes.set_xlim(right=4 * axes.get_xlim()[1])
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(ROOT / "docs" / "accuracy-speed.svg", metadata={"Date": None})


def main():
    results = measure(QUICK | SLOW if "--all" in sys.argv else QUICK)
    rows = [
        [
            name,
            f"{correct:.2f}",
            f"{batch:,.0f}",
            f"{loop:,.0f}",
            f"{seconds:.2f}" if seconds else "",
        ]
        for name, (correct, batch, loop, seconds) in results.items()
    ]
    header = ["Tagger", "Accuracy", "Tokens a second", "One sentence a call", "Training, s"]
    print_table("EWT, UPOS, one thread", header, rows)
    rows = []
    for name, peer in ("postag hmm", "rustling HMM"), ("postag crf", "rustling perceptron"):
        ratios = [ours / theirs for ours, theirs in zip(results[name], results[peer], strict=True)]
        rows.append([name, peer, *(f"{r:.1f}x" for r in (ratios[1], ratios[2], 1 / ratios[3]))])
    print_table("Speed-up", ["Tagger", "Over", "Batch", "One sentence a call", "Training"], rows)
    if "--plot" in sys.argv:
        plot(results)


main()
