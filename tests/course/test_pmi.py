from postag.course import PMI


def test_the_methods(tmp_path):
    (tmp_path / "text").write_text("b a a\nb a c\n\nc\nd e\n")
    pmi = PMI(tmp_path / "text")
    assert pmi.getPMI("b", "a") == 1
    assert pmi.getVocabulary(2) == ["a", "b", "c"]
    assert pmi.pair("b", "a") == pmi.pair("a", "b") == ("a", "b")
    pairs = pmi.getPairsWithMaximumPMI(["c", "b", "a", "a", "zebra"], 10)
    assert pairs == [(1, "a", "b"), (0, "a", "c"), (0, "b", "c")]
    pmi.writePairsToFile(2, pairs, tmp_path / "pairs")
    assert (tmp_path / "pairs").read_text() == "1.000000 a b\n0.000000 a c\n"
