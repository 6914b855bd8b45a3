"""A tokenizer and sentence splitter that learns from a treebank.

    text ─► atoms ─► boundaries ─► tokens and sentences ─► multiword ─► words

`learned` joins these steps, and is the place to start reading.
"""

from postag.pipeline.tokenizer.learned import LearnedTokenizer

__all__ = ["LearnedTokenizer"]
