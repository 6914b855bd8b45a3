"""Teaching a fast CRF with a slow tagger's tags."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, overload

import numpy as np

from postag import storage
from postag.arrays import Ids
from postag.errors import InputError
from postag.files import FilePath, replacing
from postag.progress import progress
from postag.taggers.base import Tagger
from postag.taggers.crf.student import check_size, train_student
from postag.taggers.crf.tagger import CRFTagger
from postag.taggers.layered import LayeredTagger
from postag.taggers.training_data import training_corpus
from postag.text.batch import Batch
from postag.text.corpus import Corpus, TaggedSentences

TOKENS_A_CHECKPOINT = 20_000  # Under half a minute of a transformer's time on one core.


@overload
def distill[Layered: LayeredTagger](
    teacher: Layered,
    untagged: Iterable[Sequence[str]] | Batch,
    gold: TaggedSentences,
    **options: Any,
) -> Layered: ...
@overload
def distill(
    teacher: Tagger,
    untagged: Iterable[Sequence[str]] | Batch,
    gold: TaggedSentences,
    **options: Any,
) -> CRFTagger: ...
def distill(  # type: ignore[misc]
    teacher: Tagger,
    untagged: Iterable[Sequence[str]] | Batch,
    gold: TaggedSentences,
    *,
    dev: TaggedSentences | None = None,
    megabytes: float = 10.0,
    checkpoints: FilePath | None = None,
) -> Tagger:
    """A CRF trained on `gold` and on `untagged` as the teacher tags it, pruned to `megabytes`.

    The teacher's tags are kept in the folder `checkpoints`, so that a second run goes on where the
    first stopped. `dev` sets the CRF's temperature. For a teacher that is a pipeline, the result
    is that pipeline with the CRF as its tagger.
    """
    corpus = training_corpus(gold)
    check_size(megabytes)
    if 2 * len(set(teacher.tagset) & set(corpus.tagset)) < len(corpus.tagset):
        raise InputError(
            f"the teacher has other tags ({', '.join(teacher.tagset[:4])}, ...) than the gold "
            f"corpus ({', '.join(corpus.tagset[:4])}, ...); is the tag column right?"
        )
    held_out = None if dev is None else Corpus.of(dev)
    student = train_student(label(teacher, untagged, checkpoints), corpus, held_out, megabytes)
    return teacher.with_tagger(student) if isinstance(teacher, LayeredTagger) else student


def label(
    teacher: Tagger, untagged: Iterable[Sequence[str]] | Batch, checkpoints: FilePath | None = None
) -> Corpus:
    """The sentences with the teacher's tags. Those found in `checkpoints` are not tagged again."""
    batch = untagged if isinstance(untagged, Batch) else Batch.of(untagged)
    if not batch.n_tokens:
        raise InputError("there is no untagged text for the teacher to tag")
    if checkpoints is not None:
        Path(checkpoints).mkdir(parents=True, exist_ok=True)
        teacher_hash = hashlib.sha256(storage.saved_bytes(teacher))
    tags = []
    with progress("Tagging with the teacher", batch.n_tokens) as advance:
        for chunk in batch.chunks(TOKENS_A_CHECKPOINT):
            if checkpoints is None:
                tags.append(teacher.tag_batch(chunk))
            else:
                # Named after the teacher and the words, so that no other run's tags are taken.
                name = teacher_hash.copy()
                name.update(chunk.strings.packed().data.tobytes() + chunk.lengths.tobytes())
                tags.append(_remembered(teacher, chunk, Path(checkpoints, name.hexdigest())))
            advance(chunk.n_tokens)
    return Corpus(batch).with_tags(np.concatenate(tags), teacher.tagset)


def _remembered(teacher: Tagger, chunk: Batch, path: Path) -> Ids:
    if path.exists():
        kept = np.fromfile(path, "<u2").astype(np.int32)
        if len(kept) == chunk.n_tokens and kept.max() < len(teacher.tagset):
            return kept
    tags = teacher.tag_batch(chunk)
    with replacing(path) as file:
        file.write(tags.astype("<u2").tobytes())
    return tags
