"""Text in the form that compiled code reads: strings, batches, corpora and tokens."""
