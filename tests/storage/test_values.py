"""A model that cannot be saved says where the fault is."""

import attrs
import pytest

import postag
from postag.errors import ModelFileError
from postag.registries import smoothers


@pytest.fixture
def saved_with(toy, tmp_path, monkeypatch):
    monkeypatch.setattr(smoothers, "_classes", {})

    def save(smoother):
        smoothers.register("mine")(type(smoother))
        postag.HMMTagger.train(toy, emission_smoother=smoother).save(tmp_path / "m")

    return save


@pytest.mark.parametrize(
    ("value", "name"),
    [(range(3), "range"), ({"a": [1j]}, "complex"), ({(1j,)}, "complex"), ({1j: 0}, "complex")],
)
def test_a_value_is_named_by_its_field(saved_with, value, name):
    @attrs.frozen
    class Mine(postag.LaplaceSmoother):
        extra: object = None

    with pytest.raises(ModelFileError, match=rf"a {name} in HMMTagger\.emission_smoother\.extra:"):
        saved_with(Mine(extra=value))


def test_an_attribute_that_is_no_field_is_named(saved_with):
    class Mine(postag.Smoother):
        def __init__(self):
            self.discount = 0.5

        def smooth(self, counts):
            return postag.LaplaceSmoother().smooth(counts)

    with pytest.raises(ModelFileError, match="emission_smoother, whose attribute 'discount' is"):
        saved_with(Mine())


def test_a_class_without_a_name_is_named_by_its_field(toy, tmp_path):
    class Nameless(postag.ViterbiDecoder):
        pass

    with pytest.raises(ModelFileError, match=r"Nameless in HMMTagger\.decoder until it has a name"):
        postag.HMMTagger.train(toy, decoder=Nameless()).save(tmp_path / "m")
