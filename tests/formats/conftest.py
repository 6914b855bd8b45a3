import pytest

from postag.formats import read_corpus


@pytest.fixture
def saved(tmp_path):
    def save(text, name="sample.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


@pytest.fixture
def read(saved):
    return lambda text, name="sample.txt", **options: list(
        read_corpus(saved(text, name), **options)
    )
