"""From raw text to sentences and words: the interface, and the tokenizers that follow rules."""
