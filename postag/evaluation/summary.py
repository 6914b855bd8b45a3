"""The tables of an evaluation."""

from postag.evaluation.tables import Table, percent, tally
lazy from postag.evaluation.evaluation import Evaluation

_SCORE_NAMES = {
    "overall": "All words",
    "ambiguous": "Words with several tags",
    "unseen": "Unseen words",
    "with_unseen": "Words in sentences with an unseen word",
    "without_unseen": "Words in sentences without one",
    "sentences": "Whole sentences",
}


def accuracy_table(evaluation: Evaluation) -> Table:
    rows = [
        [_SCORE_NAMES[name], percent(score.accuracy), f"{score.correct:,}", f"{score.total:,}"]
        for name, score in evaluation.scores.items()
    ]
    if (error := evaluation.calibration_error) is not None:
        rows.append(["Expected calibration error", percent(error), "", ""])
    return Table("Accuracy", ["", "%", "Right", "Of"], rows, "<>>>")


def tag_table(evaluation: Evaluation, most: int | None = None) -> Table:
    scores = list(evaluation.by_tag.values())
    rows = [
        [s.tag, *map(percent, (s.precision, s.recall, s.f1)), f"{s.gold:,}", f"{s.predicted:,}"]
        for s in scores[:most]
    ]
    title = "Tags" if len(rows) == len(scores) else f"The {most} commonest of {len(scores):,} tags"
    return Table(title, ["Tag", "Precision", "Recall", "F1", "Gold", "Predicted"], rows, "<>>>>>")


def confusion_table(evaluation: Evaluation, most: int) -> Table:
    correct, total = evaluation.overall
    rows = [
        [gold, predicted, f"{times:,}", percent(times / (total - correct))]
        for gold, predicted, times in evaluation.confusions(most)
    ]
    header = ["Gold", "Predicted", "Times", "% of mistakes"]
    return Table("Commonest confusions", header, rows, "<<>>")


def word_table(evaluation: Evaluation, most: int) -> Table:
    rows = [
        [w.word, f"{w.mistakes:,}", f"{w.total:,}", tally(w.gold_tags), tally(w.predicted_tags)]
        for w in evaluation.ambiguous_words(most)
        if w.mistakes
    ]
    header = ["Word", "Wrong", "Of", "Gold", "Predicted"]
    return Table("Most mis-tagged ambiguous words", header, rows, "<>><<")
