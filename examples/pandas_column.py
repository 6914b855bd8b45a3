"""Tag a column of a pandas table. It needs pandas and the arrow extra.

python examples/pandas_column.py
"""

import pandas as pd

import postag

reviews = pd.DataFrame(
    {"text": ["The plot drags. Great music, though!", None, "A warm and funny film.", ""]}
)

# One row a word. `document` is the position of its review, and a missing or empty review has none.
words = postag.annotate(reviews["text"], layers=["upos"]).to_arrow().to_pandas()

reviews["adjectives"] = words[words["upos"] == "ADJ"].groupby("document")["text"].agg(", ".join)
print(reviews.fillna(""))
