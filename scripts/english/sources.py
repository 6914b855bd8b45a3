"""The untagged English that the teacher labels. postag/models/README.md has each licence.

Brown is not here, because NLTK lists it as for non-commercial use.
"""

import html
import re
import tarfile
from pathlib import Path
from xml.etree import ElementTree

import pooch

import postag
from postag.datasets.nltk_data import PUBLISHER
from postag.datasets.source import cache_folder
from postag.tokenizers.base import default_tokenizer

GNOME_HELP = (
    "https://deb.debian.org/debian/pool/main/g/gnome-user-docs/gnome-user-docs_43.0.orig.tar.xz",
    "3607160effd6f91e25a8798b57defb2099dd70b8fee4e7e2f20f2637ac28caee",
)
BOOKS = r"(chesterton|bryant|burgess|carroll|edgeworth|melville|austen-pers).*\.txt"
LONGEST_SENTENCE = 60  # Longer ones are mostly lists, or sentences that were not split.
VERB_MARK = "*"


def informal_text():
    """Sentences like those of the web, and instructions. There are few, so all are labelled."""
    masc = postag.datasets.load("masc")
    lines = [
        " ".join(words) for part in (masc.train, masc.dev, masc.test) for words in part.words()
    ]
    lines = [re.sub(r" ’ (?=(s|m|t|d|re|ve|ll)\b)", "’", line) for line in lines]
    for name in "product_reviews_1", "product_reviews_2":
        lines += _matches(name, r"(?!README).*\.txt", r"(?:##|\[t\])(.+)")
    lines += _matches("comparative_sentences", "labeledSentences.txt", r"(?m)^(?![<*]|\d_)(.+)")
    lines += _matches("wordnet", r"data\.verb", r'"([^"\n]+)"')
    return _tokenized(lines) + _split(_gnome_help())


def edited_text():
    """The large pool from which only the hardest sentences are labelled."""
    framenet = _matches("framenet_v17", r"lu/.*\.xml", r"<text>(.+)</text>")
    lines = [re.sub(r"(?<!\S)[‘’](?!\S)", '"', html.unescape(line)) for line in framenet]
    lines += _matches("wordnet", r"data\.(noun|adj|adv)", r'"([^"\n]+)"')
    lines += _matches("pros_cons", r"Integrated.*\.txt", r"<(?:Pros|Cons)>(.+)</")
    texts = [*_texts("state_union", r".*\.txt"), *_texts("inaugural", r"(19|20).*\.txt")]
    return _tokenized(map(html.unescape, lines)) + _split([*texts, *_texts("gutenberg", BOOKS)])


def film_reviews():
    """More for the pool. They are all in lower case, which makes nearly every sentence hard."""
    return _tokenized(map(html.unescape, _matches("movie_reviews", r"(pos|neg)/.*\.txt", r".+")))


def written_lines(name):
    """The lines of a file in this folder, as lists of words and whether each is marked as a verb.

    A language model wrote these lines, since no open corpus has enough of their kinds.
    """
    for line in Path(__file__).with_name(f"{name}.txt").read_text("utf-8").splitlines():
        marks = [found.start() for found in re.finditer(re.escape(VERB_MARK), line)]
        verb_starts = {place - n_before for n_before, place in enumerate(marks)}
        text = line.replace(VERB_MARK, "")
        spans = [span for sentence in default_tokenizer().spans(text) for span in sentence]
        yield [(text[start:end], start in verb_starts) for start, end in spans]


def without(sentences, held_out):
    """The different sentences that are not held out, whatever their tokens, case or punctuation."""

    def letters_of(words):
        return re.sub(r"-[lr][rcs]b-|[\W_]", "", "".join(words).lower())

    seen, kept = {"", *map(letters_of, held_out)}, []
    for words in sentences:
        if (letters := letters_of(words)) not in seen:
            seen.add(letters)
            kept.append(words)
    return kept


def _texts(name, pattern):
    for path in postag.datasets.Source(name, f"{PUBLISHER}/{name}.zip", pattern).files():
        yield path.read_text("utf-8" if path.suffix == ".xml" else "latin-1")


def _matches(name, pattern, expression):
    found = (line for text in _texts(name, pattern) for line in re.findall(expression, text))
    return list(dict.fromkeys(found))


def _gnome_help():
    with tarfile.open(pooch.retrieve(*GNOME_HELP, path=cache_folder())) as archive:
        for member in archive:
            if re.search(r"/C/[^/]+\.page$", member.name):
                for element in ElementTree.parse(archive.extractfile(member)).iter():
                    if element.tag.rpartition("}")[2] in ("p", "title", "desc"):
                        yield " ".join("".join(element.itertext()).split())


def _split(texts):
    found = (words for text in texts for words in default_tokenizer().tokenize(text))
    return [words for words in found if len(words) <= LONGEST_SENTENCE]


def _tokenized(lines):
    """Each line is one sentence."""
    split = map(default_tokenizer().tokenize, lines)
    found = ([word for words in sentences for word in words] for sentences in split)
    return [words for words in found if len(words) <= LONGEST_SENTENCE]
