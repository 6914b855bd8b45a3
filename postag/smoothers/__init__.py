"""Ways to turn counts into probabilities."""
