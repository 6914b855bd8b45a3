"""`postag tag --text-field`, and a folder into a folder."""

import csv
import datetime
import gzip
import io
import json
import os
import shlex
from decimal import Decimal
from functools import partial
from itertools import product
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import postag
from postag.cli import cli
from postag.formats import sources
from postag.pipeline.folder_job import FolderJob

FORMATS = ["jsonl", "csv", "tsv", "parquet"]
LINES = """\
{"id": "r 1", "price": 2.50, "text": "Café's open. Go"}
{"id":7,"text":null,"n":12345678901234567890.5 }

{}
"""


@pytest.fixture(scope="module")
def model(sample):
    return postag.train("hmm", sample)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, model):
    monkeypatch.chdir(tmp_path)
    model.save("m")


@pytest.fixture
def pa():
    pytest.importorskip("pyarrow.parquet")
    return pytest.importorskip("pyarrow")


def run(line, input=None, code=0):
    result = CliRunner().invoke(cli, ["tag", "-m", "m", *shlex.split(line)], input)
    assert result.exit_code == code, result.output or result.exception
    assert isinstance(result.exception, SystemExit | None), result.exception
    return result


def save(records, path):
    if path.endswith("parquet"):
        pytest.importorskip("pyarrow.parquet").write_table(
            pytest.importorskip("pyarrow").Table.from_pylist(records), path
        )
        return
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        if path.endswith("jsonl"):
            file.writelines(json.dumps(record) + "\n" for record in records)
        else:
            table = csv.DictWriter(file, records[0], delimiter=",\t"[path.endswith("tsv")])
            table.writeheader()
            table.writerows(records)


def opened(path):
    if path.endswith("parquet"):
        return pytest.importorskip("pyarrow.parquet").read_table(path).to_pylist()
    text = Path(path).read_bytes().decode("utf-8-sig")
    if path.endswith("jsonl"):
        return list(map(json.loads, text.split("\n")[:-1]))
    rows = list(csv.DictReader(io.StringIO(text, ""), delimiter=",\t"[path.endswith("tsv")]))
    lists = ("words", "upos", "sentences", "starts", "ends")
    return [{k: json.loads(v) if k in lists else v for k, v in row.items()} for row in rows]


def with_words(record, model):
    sentences = postag.tag(record["text"], model)
    rows = [(*token, number) for number, tokens in enumerate(sentences) for token in tokens]
    names = enumerate(["words", "upos", "starts", "ends", "sentences"])
    return record | {name: [row[place] for row in rows] for place, name in names}


@pytest.mark.parametrize(("source", "target"), list(product(FORMATS, FORMATS)))
def test_any_format_to_any(model, source, target):
    texts = ['"Né là," he said.\nIt\tis \\ 😀', "", "a,b;c", 'It is 5" long', "100%s"]
    texts += ["One.\r\nTwo.\rThree.\u2028\r\n"]
    records = [{"id": f"00{number}", "text": text} for number, text in enumerate(texts)]
    save(records, f"in.{source}")
    if target == "parquet":
        pytest.importorskip("pyarrow")
    run(f"in.{source} --text-field text -o out.{target} --workers 2")
    assert opened(f"out.{target}") == [with_words(record, model) for record in records]


cells = st.text('a ,;\t"\r\né', max_size=6)


@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=4), st.sampled_from(["csv", "tsv"]))
def test_any_cells_are_read_as_they_were_saved(rows, kind):
    model = postag.load("m")
    records = [{"note": note, "text": text} for note, text in rows]
    save(records, f"in.{kind}")
    if "--format csv" in run(f"in.{kind} --text-field text -o out.jsonl").stderr:
        run(f"in.{kind} --format csv --text-field text -o out.jsonl")
    assert opened("out.jsonl") == [with_words(record, model) for record in records]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("kind", ["csv", "tsv"])
def test_line_ends_in_cells_are_kept_wherever_a_block_ends(kind, end, monkeypatch):
    monkeypatch.setattr(
        "postag.formats.records.base.read_blocks", partial(sources.read_blocks, size=3)
    )
    rows = ['"a\r\nb",text', '"\r\r\n",Hi', "x,Go", ""]
    Path(f"in.{kind}").write_text(
        end.join(rows).replace(",", ",\t"[kind == "tsv"]), "utf-8", newline=""
    )
    run(f"in.{kind} --text-field text -o out.{kind}")
    found = [(record["a\r\nb"], record["words"]) for record in opened(f"out.{kind}")]
    assert found == [("\r\r\n", ["Hi"]), ("x", ["Go"])]


def test_a_json_line_only_gains_members():
    first, second, third = run("--format jsonl --text-field text", LINES).stdout.splitlines()
    assert first.startswith(LINES.split("}")[0] + ', "words": ["Café","\'s","open",".","Go"]')
    assert first.endswith(
        '"sentences": [0,0,0,0,1], "starts": [0,4,7,11,13], "ends": [4,6,11,12,15]}'
    )
    assert second.startswith('{"id":7,"text":null,"n":12345678901234567890.5, "words": []')
    assert third.startswith('{"words": [], "upos": []')


def test_json_numbers_keep_their_digits_in_csv():
    lines = LINES + '{"id": "=1+1", "price": -3, "n": {"a": [1.0]}}'
    text = run("--format jsonl --text-field text --to csv", lines).stdout
    assert [row[:4] for row in csv.reader(io.StringIO(text.lstrip("\ufeff")))] == [
        ["id", "price", "text", "n"],
        ["r 1", "2.50", "Café's open. Go", ""],
        ["7", "", "", "12345678901234567890.5"],
        ["", "", "", ""],
        ["'=1+1", "-3", "", '{"a": [1.0]}'],
    ]


def test_json_gets_types_that_hold_every_record(pa):
    early = {"text": "a", "n": 1, "big": 2**62, "list": [], "deep": {"a": None}, "any": 1}
    late = {"n": 0.5, "list": ["x"], "deep": {"a": 1, "b": True}, "any": "1", "new": False}
    save([early] * 5000 + [late], "in.jsonl")
    assert (
        "no one type holds every value of 'any'"
        in run("in.jsonl --text-field text -o o.parquet").stderr
    )
    first, *_, last = opened("o.parquet")
    assert (first["big"], first["any"], first["new"]) == (2**62, "1", None)
    assert {name: last[name] for name in late} == late | {"any": '"1"'}


@pytest.mark.parametrize(
    "value",
    ["1.%s1" % ("0" * 30), "1e%s" % ("9" * 20), "1e-400", '{"\\ud83d": 1}']
    + [pytest.param("[" * depth + "]" * depth, id=str(depth)) for depth in (33, 2000)],
)
def test_a_value_that_parquet_cannot_type_stays_json(pa, value):
    run("--format jsonl --text-field text -o out.parquet", f'{{"text": "Hi", "n": {value}}}')
    assert opened("out.parquet")[0]["n"] == value


def test_values_at_the_limits_of_parquet_keep_their_type(pa):
    record = {
        "text": "Hi",
        "n": [0.0, -1.7e308, 0.1 + 0.2],
        "deep": json.loads("[" * 32 + "]" * 32),
    }
    run("--format jsonl --text-field text -o out.parquet", json.dumps(record))
    assert opened("out.parquet")[0].items() >= record.items()


def test_json_files_get_types_together(pa):
    save([{"text": "Hi", "id": "1"}], "one.jsonl")
    save([{"text": "Go", "id": 1}], "two.jsonl")
    assert "of 'id'" in run("one.jsonl two.jsonl --text-field text -o out.parquet").stderr
    assert [record["id"] for record in opened("out.parquet")] == ['"1"', "1"]


def test_a_duration_keeps_its_unit(pa):
    save([{"text": "Hi", "took": datetime.timedelta(milliseconds=5)}], "in.parquet")
    run("in.parquet --text-field text -o out.jsonl")
    assert opened("out.jsonl")[0]["took"] == "0:00:00.005000"


def test_parquet_keeps_every_type(pa, monkeypatch):
    monkeypatch.setattr("postag.formats.records.parquet.ROW_GROUP_BYTES", 1)
    columns = {
        "text": pa.array(["It runs", None, "Go"]).dictionary_encode(),
        "id": pa.array([2**64 - 1, 0, None], pa.uint64()),
        "at": pa.array([1, 2, None], pa.timestamp("ns", "UTC")),
        "day": [datetime.date(2020, 1, 2)] * 3,
        "price": [Decimal("2.50")] * 3,
        "deep": [{"raw": b"\xff", "sizes": [float("inf"), 0.5]}] * 3,
    }
    table = pa.table(columns, metadata={"by": "me"})
    pa.parquet.write_table(table, "in.parquet", row_group_size=2)
    run("in.parquet --text-field text -o out.parquet --confidence --workers 2")
    result = pa.parquet.read_table("out.parquet")
    assert result.select(list(columns)).equals(pa.parquet.read_table("in.parquet"))
    assert result.schema.metadata[b"by"] == b"me"
    assert result["words"].to_pylist() == [["It", "runs"], [], ["Go"]]
    assert 0 < result["confidence"][0][0].as_py() <= 1
    assert run("in.parquet --text-field text --to jsonl").stdout.startswith(
        '{"text": "It runs", "id": 18446744073709551615, "at": "1970-01-01 00:00:00.000000001Z", '
        '"day": "2020-01-02", "price": 2.50, "deep": {"raw": "/w==", "sizes": ["Infinity", 0.5]}, '
    )


def test_ids_reach_conllu(validate):
    lines = LINES + '{"id": 4, "text": ["It", "runs"]}\n{"text": "Hi"}'
    result = run("--format jsonl --text-field text -o out.conllu", lines)
    assert "no place for the fields price, n" in result.stderr
    assert postag.read_corpus("out.conllu").outline.document_ids == ("r_1", "4", "5")
    run("--format jsonl --text-field text --id-field price -o out.conllu", LINES)
    assert Path("out.conllu").read_text("utf-8").startswith("# newdoc id = 2.50\n")
    assert validate(Path("out.conllu")) == ""


def test_ids_reach_the_vertical_format_and_are_missed_elsewhere():
    lines = '{"ID": "no", "id": "a", "text": ""}\n{"id": "b", "text": "Hi"}'
    assert "fields ID\n" in run("--format jsonl --text-field text -o out.vrt", lines).stderr
    assert postag.read_corpus("out.vrt", column="2").outline.document_ids == ("b",)
    assert "fields ID, id\n" in run("--format jsonl --text-field text -o out.conll", lines).stderr


def test_the_id_field_may_be_missing_from_a_whole_batch(monkeypatch):
    monkeypatch.setattr(
        "postag.formats.records.base.read_blocks", partial(sources.read_blocks, size=3)
    )
    save([{"text": "Hi"}, {"text": "Go", "key": "k"}, {"text": "No"}], "in.jsonl")
    run("in.jsonl --text-field text --id-field key -o out.conllu")
    assert postag.read_corpus("out.conllu").outline.document_ids == ("1", "k", "3")
    save([{"text": "Hi"}], "in.csv")
    for name in ("in.jsonl", "in.csv"):
        result = run(f"{name} --text-field text --id-field kye -o bad.conllu", code=1)
        assert f"{name}: there is no field 'kye'" in result.stderr
        assert not Path("bad.conllu").exists()


def test_half_a_character_is_kept_in_json_and_refused_elsewhere():
    lines = '{"text": "Hi"}\n{"text": "Go \\ud83d"}'
    assert '["Go","\\ud83d"]' in run("--format jsonl --text-field text", lines).stdout
    result = run("--format jsonl --text-field text --to conllu", lines, code=1)
    assert "standard input:2: a \\u escape" in result.stderr


def test_parquet_through_pipes(pa):
    data = run("--format jsonl --text-field text --to parquet", '{"text": "Hi"}').stdout_bytes
    line = run("--format parquet --text-field text --to jsonl --prefix x", data).stdout
    assert json.loads(line)["words"] == json.loads(line)["xwords"] == ["Hi"]


def test_a_sheet_stays_as_it_was_saved():
    Path("in.csv").write_bytes(b'\xef\xbb\xbfSurvey;\r\n\r\n"No"; Text\r\n1,5;=Hi\r\n2\r\n3;;;\r\n')
    run("in.csv --text-field text -o out.csv")
    title, _, header, first, *others = Path("out.csv").read_text("utf-8").splitlines()
    assert (title, header) == ("\ufeffSurvey;", '"No"; Text;words;upos;sentences;starts;ends')
    assert first.startswith('1,5;=Hi;"[""="",""Hi""]";')
    assert others == ["2;;[];[];[];[];[]", "3;;[];[];[];[];[]"]
    assert "no place for its title" in run("in.csv --text-field text --to jsonl").stderr


def test_a_quote_in_plain_tsv_is_a_character():
    texts = ['"Well', '"Yes"', 'he said"', '"No," I said']
    Path("in.tsv").write_text("id\ttext\n" + "".join(f"1\t{text}\n" for text in texts))
    run("in.tsv --text-field text -o out.jsonl")
    assert [record["text"] for record in opened("out.jsonl")] == texts


def test_files_with_other_fields_go_into_one():
    save([{"a": "1", "text": "Hi"}], "one.csv")
    save([{"text": "Go", "b": "2"}], "two.csv")
    run("one.csv two.csv --text-field text -o out.csv")
    assert [(r["a"], r["b"], r["words"]) for r in opened("out.csv")] == [
        ("1", "", ["Hi"]),
        ("", "2", ["Go"]),
    ]


def test_columns_of_one_name_all_keep_their_cells():
    Path("in.csv").write_text("a,a,a 2,text,,\n1,2,3,Hi,4,5\n")
    run("in.csv --text-field text -o out.jsonl")
    kept = {"a": "1", "a 3": "2", "a 2": "3", "text": "Hi", "": "4", "2": "5"}
    assert opened("out.jsonl")[0].items() >= kept.items()


@pytest.mark.parametrize("target", ["csv", "tsv"])
def test_a_cell_from_csv_neither_gains_nor_loses_an_apostrophe(target):
    records = [{"text": "Hi", "note": note} for note in ("'=1+1", "+44 20")]
    save(records, "one.csv")
    save([dict(reversed(record.items())) for record in records], "two.csv")
    run(f"one.csv two.csv --text-field text -o out.{target}")
    assert [record["note"] for record in opened(f"out.{target}")] == ["'=1+1", "+44 20"] * 2


def test_a_field_is_never_replaced():
    line = '{"text": "Hi", "words": 1}'
    assert "--prefix" in run("--format jsonl --text-field text", line, code=1).stderr
    record = json.loads(run("--format jsonl --text-field text --prefix pos_", line).stdout)
    assert (record["words"], record["pos_words"]) == (1, ["Hi"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "a"}\n\n{"text": 5}', "a.jsonl:3: 'text' must be a string"),
        ("a.jsonl", '{"text": "a"}\n{"text', "a.jsonl:2: not JSON"),
        ("a.jsonl", '[{"text": "a"}]', "a.jsonl:1: this line is not one JSON object"),
        ("a.jsonl", '{"body": "a"}', "no field 'text'; choose from 'body'"),
        ("a.jsonl", '{"text": "\\ud83d"}', "a.jsonl:1: a \\u escape in 'text'"),
        ("a.jsonl", '{"text": "a"}\n{"\\ud83d": 1}', "a.jsonl:2: a \\u escape in '\\ud83d'"),
        ("a.csv", "id,body\n1,text\n", "no field 'text'; choose from 'id', 'body'"),
        ("a.csv", 'id,text\n1,"a\nb"\n2,a,b\n', "a.csv:4: the header has 2 columns"),
        ("a.csv", 'id,text\n1,"a\n2,b\n', "a.csv:2: not CSV"),
        ("a.txt", "text\n", "give --format one of jsonl"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(name, content, message):
    Path(name).write_text(content)
    assert message in run(f"{name} --text-field text -o out.csv", code=1).stderr
    assert not Path("out.csv").exists()


def test_bad_parquet(pa):
    Path("cut.parquet").write_bytes(b"PAR1\x15")
    assert (
        "cut.parquet: cannot read this as Parquet"
        in run("cut.parquet --text-field t", code=1).stderr
    )
    assert "--text-field" in run("cut.parquet", code=1).stderr
    save([{"n": 1, "t": ["a"]}, {"n": 2, "t": [None]}], "a.parquet")
    assert "must hold strings" in run("a.parquet --text-field n", code=1).stderr
    assert "row 2: its text has a null" in run("a.parquet --text-field t", code=1).stderr


@pytest.fixture
def texts():
    Path("in/sub").mkdir(parents=True)
    Path("in/a.txt").write_text("The dog runs.")
    Path("in/sub/b.txt.gz").write_bytes(gzip.compress(b"It stops."))


@pytest.mark.parametrize("output", ["out", "out.d/"])
def test_a_folder_goes_to_a_folder_and_is_not_done_twice(texts, output):
    assert "tagged: 2; finished before: 0" in run(f"in -o {output}").stderr
    assert Path(output, "a.txt").read_text() == run("in/a.txt").stdout
    assert gzip.decompress(Path(output, "sub/b.txt.gz").read_bytes()).startswith(b"It/PRON")
    assert "tagged: 0; finished before: 2" in run(f"in -o {output} --workers 2").stderr


@pytest.mark.parametrize(("option", "name"), [("", "part-0.jsonl"), ("--to csv", "part-0.csv")])
def test_a_folder_as_spark_leaves_it(option, name):
    Path("in").mkdir()
    Path("in/_SUCCESS").touch()
    Path("in/part-0.json").write_text('{"text": "Hi"}')
    assert "_SUCCESS" in run(f"in --text-field text -o out/ {option}").stderr
    assert opened(f"out/{name}")[0]["words"] == ["Hi"]


def test_a_folder_still_goes_to_one_file(texts):
    run("in -o all.txt")
    assert Path("all.txt").read_text() == run("in").stdout


def test_a_result_is_done_again_if_anything_about_it_has_changed(texts, sample):
    run("in -o out")
    Path("out/a.txt").write_text("The/DET")
    assert "tagged: 1;" in run("in -o out").stderr
    before = Path("in/a.txt").stat()
    Path("in/a.txt").write_text("The cat runs.")
    os.utime("in/a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "tagged: 1;" in run("in -o out").stderr
    for entry in ("Abb.", "Insp."):
        Path("list.txt").write_text(entry)
        assert "tagged: 2;" in run("in -o out --abbreviations list.txt").stderr
    run("in -o out")
    postag.train("hmm", sample[1:]).save("m")
    assert "tagged: 2;" in run("in -o out").stderr


def test_a_stopped_run_goes_on_where_it_was(texts, monkeypatch):
    def stop_at_second(job, source, target):
        if source.name != "a.txt":
            target.with_name(f".{target.name}.0123abcd.part").write_text("half")
            raise KeyboardInterrupt
        job.tagging.files(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(FolderJob, "tag_file", stop_at_second)
        run("in -o out", code=130)
    assert "tagged: 1; finished before: 1" in run("in -o out").stderr
    assert [path.name for path in Path("out/sub").iterdir()] == ["b.txt.gz"]


def test_a_folder_of_records_and_one_bad_file(pa):
    Path("in").mkdir()
    for name in ("a.jsonl", "b.csv", "c.parquet"):
        save([{"text": "Hi", "title": "Go"}], f"in/{name}")
    Path("in/bad.jsonl").write_text("{")
    assert "bad.jsonl:1" in run("in -o out --text-field text --to parquet", code=1).stderr
    assert [opened(f"out/{name}.parquet")[0]["words"] for name in "abc"] == [["Hi"]] * 3
    Path("in/bad.jsonl").unlink()
    assert "tagged: 3;" in run("in -o out --text-field title --to parquet").stderr
    run("in -o same --text-field text")
    assert sorted(path.name for path in Path("same").glob("[!.]*")) == [
        "a.jsonl",
        "b.csv",
        "c.parquet",
    ]
