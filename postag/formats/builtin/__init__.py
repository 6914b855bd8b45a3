"""The built-in formats, a module each. What they share is in the package above."""
