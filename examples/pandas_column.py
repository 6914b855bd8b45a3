"""Tag a column of a pandas table.

python examples/pandas_column.py
"""

import pandas as pd

import postag

reviews = pd.DataFrame(
    {"text": ["The plot drags. Great music, though!", None, "A warm and funny film.", ""]}
)

# One row a sentence, with the index of its review. A missing or empty review has none.
tokenizer = postag.registries.tokenizers["english"]()
sentences = reviews["text"].dropna().map(tokenizer.tokenize).explode().dropna().to_frame("word")

# One call for the whole column is faster than one call a row.
sentences["tag"] = postag.load("en").tag_many(sentences["word"])

words = sentences.explode(["word", "tag"])
reviews["adjectives"] = words[words["tag"] == "ADJ"].groupby(level=0)["word"].agg(", ".join)
print(reviews.fillna(""))
