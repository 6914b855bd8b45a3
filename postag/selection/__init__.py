"""Active learning: choosing the sentences that are most worth annotating."""
