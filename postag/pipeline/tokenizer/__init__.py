"""A tokenizer and sentence splitter that learns from a treebank.

`learned` joins its four steps, and is the place to start reading:

    atoms        cuts the text into pieces that no token boundary falls inside
    boundaries   says which atoms end a token or a sentence, by `contexts` and `features`
    multiword    says which `affixes` to split off each token, by `proposals` and `split_features`
    words        spells the words, and finds where each is written

`gold` rebuilds a treebank's raw text for training, and `classifier` wraps the tagger's CRF.

`english` is a lighter tokenizer: the rules, with the sentence ends that `sentence_ends` learns.
"""

# The built-in model needs only `english`, and starts sooner without the rest.
lazy from postag.pipeline.tokenizer.learned import LearnedTokenizer

__all__ = ["LearnedTokenizer"]
