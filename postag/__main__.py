"""`python -m postag`."""

from postag.cli import main

main()
