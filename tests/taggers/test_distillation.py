import pytest
from click.testing import CliRunner

import postag
from postag.cli import cli
from postag.errors import InputError, OptionError
from postag.storage import saved_bytes
from postag.taggers import distillation


@pytest.fixture(scope="module")
def teacher(sample, held_out):
    return postag.train("hmm", sample + held_out)


def test_the_student_learns_from_the_teacher(teacher, sample, held_out):
    alone = postag.train("crf", sample[:30])
    student = postag.distill(teacher, held_out.words(), sample[:30])
    scores = [postag.evaluate(tagger, held_out).accuracy for tagger in (alone, student)]
    assert scores[0] + 0.03 < scores[1]


def test_it_is_pruned_to_the_size(teacher, sample, held_out):
    student = postag.distill(teacher, held_out.words(), sample, dev=held_out, megabytes=0.02)
    assert 15_000 < len(saved_bytes(student)) <= 20_000
    assert postag.evaluate(student, held_out).accuracy > 0.8
    with pytest.raises(OptionError, match="fits"):
        postag.distill(teacher, held_out.words(), sample, megabytes=1e-4)


def test_it_resumes_with_the_same_teacher_only(teacher, sample, tmp_path, monkeypatch):
    monkeypatch.setattr(distillation, "TOKENS_A_CHECKPOINT", 100)
    first = distillation.label(teacher, sample.words(), tmp_path)
    files = sorted(tmp_path.iterdir())
    files[0].unlink()
    files[1].write_bytes(b"cut")
    calls, predict = [], postag.HMMTagger.predict
    monkeypatch.setattr(postag.HMMTagger, "predict", lambda *a: calls.append(1) or predict(*a))
    assert list(distillation.label(teacher, sample.words(), tmp_path)) == list(first)
    assert len(calls) == 2
    distillation.label(postag.train("hmm", sample), sample.words(), tmp_path)
    assert len(calls) == 2 + len(files)


def test_a_teacher_of_other_tags_is_refused(teacher, toy):
    with pytest.raises(InputError, match="other tags"):
        postag.distill(teacher, [["dogs"]], toy)


def test_the_command(teacher, sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    teacher.save("teacher.postag")
    postag.write_corpus(sample, "gold.conllu")
    (tmp_path / "raw.txt").write_text("The quokka sleeps. A quokka eats.\n")
    arguments = "distill gold.conllu -m teacher.postag --untagged raw.txt -o student.postag"
    result = CliRunner().invoke(cli, arguments)
    assert "8 model-labelled words" in result.stderr
    assert sum(postag.load("student.postag").word_counts.of_word("quokka").values()) == 2
