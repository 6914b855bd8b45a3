"""postag inside other systems. Each module needs the extra of its name, and loads on first use."""

lazy from postag.integrations import dask as dask
lazy from postag.integrations import nltk as nltk
lazy from postag.integrations import spacy as spacy
