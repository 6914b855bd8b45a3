import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from postag.arrays import read_only
from postag.text.packing import pack

places = st.integers(0, 40)


@given(
    st.binary(min_size=40, max_size=40), st.lists(st.tuples(places, places)), st.binary(max_size=8)
)
def test_spans_are_copied_end_to_end(data, pairs, separator):
    spans = list(map(sorted, pairs))
    starts, ends = np.array(spans, np.int64).reshape(-1, 2).T.copy()
    packed, offsets = pack(read_only(np.frombuffer(data, np.uint8)), starts, ends, separator)
    pieces = [data[start:end] + separator for start, end in spans]
    assert packed.tobytes() == b"".join(pieces)
    assert np.diff(offsets).tolist() == list(map(len, pieces))
