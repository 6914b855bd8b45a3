"""An evaluation as one HTML page that loads nothing and runs nothing."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from postag.evaluation.context import Context, locate, place_name
from postag.evaluation.figures import Confusion
from postag.evaluation.markup import element, escape
from postag.evaluation.summary import accuracy_table, confusion_table, tag_table, word_table
from postag.evaluation.tables import percent
lazy from postag.evaluation.evaluation import Evaluation

MAPPED_TAGS = 24  # More would not fit a laptop's screen. The rest share a row and a column.
LISTED = 20
EXAMPLES = 5
REACH = 7

_HEAD = """<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2530; background: #fff;
       max-width: 80em; margin: 2em auto; padding: 0 1em; }
h1, h3, td { overflow-wrap: anywhere; }
h1 { font-size: 1.6em; margin-bottom: 0; }
h2, caption { font-size: 1.2em; font-weight: bold; text-align: left; margin: 1.5em 0 .4em; }
h3 { font-size: 1em; margin: 1.2em 0 .2em; }
h3:target, mark { background: #ffe9a8; }
p, small { color: #566270; font-weight: normal; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .2em .7em; border-bottom: 1px solid #e3e7eb; }
td[style$=right] { white-space: nowrap; }
.beside { display: flex; flex-wrap: wrap; gap: 0 4em; align-items: start; }
.map { overflow-x: auto; font-size: 12px; }
.map td { min-width: 2.2em; height: 2.1em; padding: 0 2px; text-align: center;
          white-space: nowrap; border: 1px solid #edf0f2; }
.map th { padding: 3px; border: 0; font-weight: normal; text-align: right; }
.map thead th { vertical-align: bottom; text-align: center; }
.map th span { display: inline-block; max-width: 26em; width: max-content;
               overflow-wrap: anywhere; line-height: 1; }
.map thead span { writing-mode: vertical-rl; rotate: 180deg; max-height: 26em; text-align: left; }
.map a { color: inherit; }
.map .right { background: #e8ecef; color: #566270; }
.examples { width: 100%; table-layout: fixed; }
.examples td:last-child { width: 28%; text-align: right; }
</style>"""


def page(evaluation: Evaluation, title: str) -> str:
    confusions = evaluation.confusions()
    anchors = {c[:2]: f"confusion-{rank}" for rank, c in enumerate(confusions[:LISTED], 1)}
    correct, total = evaluation.overall
    summary = f"{percent(correct / total)}% right: {total - correct:,} wrong of {total:,} words."
    first, words = accuracy_table(evaluation), word_table(evaluation, LISTED)
    body = [element("h1", escape(title)), element("p", summary), first._repr_html_()]
    if confusions:
        tables = [table for table in (confusion_table(evaluation, LISTED), words) if table.rows]
        body += [
            _heat_map(evaluation, confusions, anchors),
            element("div", *(table._repr_html_() for table in tables), class_="beside"),
            element("h2", "Mistakes in context"),
            *(_examples(evaluation, c, anchors[c[:2]]) for c in confusions[:LISTED]),
        ]
    body.append(tag_table(evaluation)._repr_html_())
    head = element("head", _HEAD, element("title", escape(title)))
    return f"<!DOCTYPE html>\n{element('html', head, element('body', *body), lang='en')}\n"


def _heat_map(
    evaluation: Evaluation,
    confusions: Sequence[Confusion],
    anchors: Mapping[tuple[str, str], str],
) -> str:
    scores = evaluation.by_tag
    by_mistakes = sorted(scores.values(), key=lambda s: 2 * s.correct - s.gold - s.predicted)
    tags = sorted(score.tag for score in by_mistakes[:MAPPED_TAGS])
    note = "Rows are gold tags and columns predicted tags. Underlined counts lead to examples."
    places = {tag: place for place, tag in enumerate(tags)}
    rest = len(tags)
    if len(scores) > rest:
        tags.append(f"({len(scores) - rest:,} other tags)")
        note += f" These are the {rest} tags with the most mistakes, of {len(scores):,}."
        note += " The last row and column add up the mistakes of the rest."
    counts: Counter[tuple[int, int]] = Counter()
    for gold, predicted, times in confusions:
        counts[places.get(gold, rest), places.get(predicted, rest)] += times
    # The shared row and column add up many tags, and would leave every other cell pale.
    highest = max((times for pair, times in counts.items() if rest not in pair), default=1)

    def cell(row: int, column: int) -> str:
        gold, predicted, times = tags[row], tags[column], counts[row, column]
        if row == column != rest:
            return element("td", str(scores[gold].correct), class_="right", title=gold)
        if not times:
            return element("td")
        text, anchor = str(times), anchors.get((gold, predicted))
        heat = 0 if rest in (row, column) else math.sqrt(times / highest)
        return element(
            "td",
            element("a", text, href=f"#{anchor}") if anchor else text,
            title=f"{gold} tagged as {predicted}",
            style=f"background:rgba(178,24,43,{heat:.2f});color:{'#fff' if heat > 0.6 else '#000'}",
        )

    labels = [element("th", element("span", escape(tag))) for tag in tags]
    span = range(len(tags))
    table = element(
        "table",
        element("thead", element("tr", element("th"), *labels)),
        *(element("tr", labels[row], *(cell(row, column) for column in span)) for row in span),
    )
    return element("h2", "Confusions") + element("p", note) + element("div", table, class_="map")


def _examples(evaluation: Evaluation, confusion: Confusion, anchor: str) -> str:
    """The first mistake of this kind for each of the words that suffer it most."""
    corpus, (gold, predicted, times) = evaluation.gold, confusion
    index = evaluation.tagset.index
    tokens = np.flatnonzero(
        (corpus.tags == index(gold)) & (evaluation.predicted == index(predicted))
    )
    words, rows = corpus.batch.strings.take(tokens).tolist(), []
    for word, _ in Counter(words).most_common(EXAMPLES):
        token = int(tokens[words.index(word)])
        before, shown, after = map(escape, Context.of(corpus, token, REACH))
        place = element(
            "small", escape(place_name(*corpus.place_of(token), locate(corpus, token)[0]))
        )
        text = element("td", f"{before} {element('mark', shown)} {after}", dir="auto")
        rows.append(element("tr", text, element("td", place)))
    heading = (
        f"{escape(gold)} <small>tagged as</small> {escape(predicted)} <small>×{times:,}</small>"
    )
    return element("h3", heading, id=anchor) + element("table", *rows, class_="examples")
