import subprocess
import sys

from hypothesis import given
from hypothesis import strategies as st

from postag.arrays import starts_of
from postag.taggers.transformer.windows import grouped, windows_of


@given(st.lists(st.lists(st.integers(1, 4), max_size=30), max_size=4), st.integers(8, 24))
def test_windows_score_each_token_once_at_its_first_piece(sentences, width):
    sizes = [(number, size) for number, sentence in enumerate(sentences) for size in sentence]
    pieces = [
        [(number, token, n) for n in range(size)] for token, (number, size) in enumerate(sizes)
    ]
    windows = list(windows_of(pieces, starts_of(list(map(len, sentences))), width))
    assert [w.pieces[place] for w in windows for place in w.places] == [word[0] for word in pieces]
    for window in windows:
        assert len(window.pieces) <= width
        assert window.pieces[window.places[0]][1] == window.first_token
        assert len({number for number, _, _ in window.pieces}) == 1
    assert sorted(window for group in grouped(windows, 30) for window in group) == sorted(windows)


def test_without_the_extra_a_message_says_what_to_install():
    code = "import sys, postag; sys.modules['torch'] = None; postag.train('transformer', [])"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert 'pip install ".[transformer]"' in result.stderr.splitlines()[-1]
