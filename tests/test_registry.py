import importlib.metadata
import subprocess
import sys
from types import SimpleNamespace

import pytest

import postag
from postag.errors import OptionError, PluginError
from postag.registry import Registry


class Mine(postag.LaplaceSmoother):
    pass


@pytest.fixture
def registry(monkeypatch):
    monkeypatch.setattr(Registry, "by_kind", {})
    return Registry("smoothers", postag.Smoother, {"laplace": "postag:LaplaceSmoother"})


def advertise(monkeypatch, *entries):
    found = [SimpleNamespace(name=name, value=value) for name, value in entries]
    monkeypatch.setattr(importlib.metadata, "entry_points", lambda group: found)


def test_registering(registry):
    assert registry.register("mine")(Mine) is registry["mine"] is Mine
    assert registry.name_of(Mine) == "mine"
    with pytest.raises(OptionError, match="choose from laplace, mine"):
        registry["other"]
    with pytest.raises(PluginError, match="subclass of Smoother"):
        registry.register("text")(str)


@pytest.mark.parametrize("name", ["laplace", "mine"])
def test_a_name_is_taken_once(registry, name):
    registry.register("mine")(Mine)
    with pytest.raises(PluginError, match="already"):
        registry.register(name)(postag.WittenBellSmoother)


def test_entry_points_load_when_asked_for(registry, monkeypatch):
    advertise(monkeypatch, ("wb", "postag:WittenBellSmoother"), ("broken", "not_a_module:Class"))
    assert registry.names() == ["broken", "laplace", "wb"]
    assert registry.name_of(postag.WittenBellSmoother) == "wb"
    assert registry["wb"] is postag.WittenBellSmoother
    with pytest.raises(PluginError, match="cannot load 'broken'"):
        registry["broken"]


def test_two_packages_cannot_share_a_name(registry, monkeypatch):
    advertise(monkeypatch, ("same", "one:Class"), ("same", "two:Class"))
    with pytest.raises(PluginError, match="one:Class and two:Class"):
        registry["same"]


def test_the_facade_is_lazy_and_complete():
    code = "import sys, postag; print({'numpy', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
    assert all(getattr(postag, name) is not None for name in dir(postag))
