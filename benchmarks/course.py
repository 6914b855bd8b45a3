"""`course.viterbi` on Brown, training included, beside the same algorithm in plain Python."""

from collections import Counter
from itertools import pairwise
from math import log

from benchmarks.common import CORPORA, best_seconds, print_table
from postag import course


def plain_viterbi(test, train, alpha=1e-5):
    """As a careful student writes it: dictionaries, and three nested loops."""
    emitted = Counter(pair for sentence in train for pair in sentence)
    followed = Counter((a, b) for sentence in train for (_, a), (_, b) in pairwise(sentence))
    totals = Counter(tag for sentence in train for _, tag in sentence)
    tags, n_words = sorted(totals), len({word for word, _ in emitted})
    leaving = {a: sum(followed[a, b] for b in tags) + alpha * len(tags) for a in tags}
    trans = {(a, b): log((followed[a, b] + alpha) / leaving[a]) for a in tags for b in tags}
    sizes = {tag: totals[tag] + alpha * (n_words + 1) for tag in tags}
    emit = {pair: log((count + alpha) / sizes[pair[1]]) for pair, count in emitted.items()}
    unknown = {tag: log(alpha / sizes[tag]) for tag in tags}

    tagged = []
    for words in test:
        scores, pointers = {tag: emit.get((words[0], tag), unknown[tag]) for tag in tags}, []
        for word in words[1:]:
            column, back = {}, {}
            for tag in tags:
                best = float("-inf")
                for previous in tags:
                    score = scores[previous] + trans[previous, tag]
                    if score > best:
                        best, back[tag] = score, previous
                column[tag] = best + emit.get((word, tag), unknown[tag])
            scores = column
            pointers.append(back)
        path = [max(scores, key=scores.get)]
        for back in reversed(pointers):
            path.append(back[path[-1]])
        tagged.append(list(zip(words, reversed(path), strict=True)))
    return tagged


def main():
    folder = CORPORA / "corpora" / "course"
    train, gold = (course.load_dataset(folder / f"brown-{s}.txt") for s in ("training", "test"))
    test = course.strip_tags(gold)

    def measure(function, repeats):
        runs = []
        seconds = best_seconds(lambda: runs.append(function(test, train)), repeats=repeats)
        return seconds, course.evaluate_accuracies(runs[-1], gold)[0]

    results = {
        "plain Python": measure(plain_viterbi, 1),
        "course.viterbi": measure(course.viterbi, 5),
    }
    plain = results["plain Python"][0]
    rows = [
        [name, f"{accuracy:.4f}", f"{seconds:.3f}", f"{plain / seconds:.1f}"]
        for name, (seconds, accuracy) in results.items()
    ]
    print_table("Viterbi on Brown", ["Program", "Accuracy", "Seconds", "Speed-up"], rows)


if __name__ == "__main__":
    main()
