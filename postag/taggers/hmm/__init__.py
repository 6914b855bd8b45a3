"""Hidden Markov models: counts, smoothed into transitions and emissions."""
