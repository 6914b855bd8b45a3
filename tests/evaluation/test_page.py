from html.parser import HTMLParser

import pytest

from postag.evaluation import evaluate_predictions


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.elements, self.attributes, self.texts = [], [], []
        self.feed(markup.encode().decode())

    def handle_starttag(self, tag, attributes):
        self.elements.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.texts.append(data)

    def values(self, name):
        return [value for key, value in self.attributes if key == name]


def test_words_tags_and_titles_stay_text():
    word, tag = "<script>alert(1)</script>", '"><img src=x>'
    gold = [[("<iframe>", "A"), (word, tag), (word, "A"), ("\ud800", "A")]]
    evaluation = evaluate_predictions([[(w, "A") for w, _ in gold[0]]], gold)
    for markup in evaluation.html("</title><script>"), evaluation._repr_html_():
        page = Page(markup)
        assert not {"script", "img", "iframe", "link"} & set(page.elements)
        assert {word, tag} <= set(page.texts)


@pytest.mark.filterwarnings("ignore:most gold words")
def test_400_tags_fit_one_map_whose_links_lead_to_examples():
    gold = [[(f"w{i}", f"T{i}")] * (1 + i // 390) for i in range(400)]
    predicted = [[(word, "T399") for word, _ in sentence] for sentence in gold]
    page = Page(evaluate_predictions(predicted, gold).html())
    assert "(376 other tags)" in page.texts
    assert "T398 tagged as T399" in page.values("title")
    assert {link.removeprefix("#") for link in page.values("href")} <= set(page.values("id"))
    assert page.elements.count("mark") == 20


def test_a_page_without_mistakes(toy):
    page = Page(evaluate_predictions(toy, toy).html())
    assert "100.00% right: 0 wrong of 6 words." in page.texts
