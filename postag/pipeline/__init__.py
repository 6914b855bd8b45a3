"""From raw text to every layer: a learned tokenizer, morphology, lemmas, and their pipeline."""
