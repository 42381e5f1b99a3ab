"""What every filter promises about its input and output, tried on `segment`."""

import gzip
import lzma

import pytest
from conftest import jsonl

GOOD = jsonl({"text": "وصل الوفد"})


def test_lines_are_documents(shell, tmp_path):
    (tmp_path / "a.txt").write_bytes("\ufeffوصل\r\n\r\n  غادر \r\n".encode())
    assert shell("arie segment --id-prefix x/ a.txt -", "عاد").records == [
        {"id": "x/a.txt:1", "text": "وصل", "sentences": [[0, 3]]},
        {"id": "x/a.txt:3", "text": "  غادر ", "sentences": [[2, 6]]},
        {"id": "x/1", "text": "عاد", "sentences": [[0, 3]]},
    ]


def test_files_are_documents_in_a_folder_or_with_whole(shell, tmp_path):
    (tmp_path / "news/deep").mkdir(parents=True)
    for name, text in {"b.txt": "\nوصل\r\nغادر", "deep/a.txt": "", ".DS_Store": "\0"}.items():
        (tmp_path / "news" / name).write_bytes(text.encode())
    records = shell("arie segment news").records
    assert records == [
        {"id": "news/b.txt", "text": "\nوصل\r\nغادر", "sentences": [[1, 4], [6, 10]]},
        {"id": "news/deep/a.txt", "text": "", "sentences": []},
    ]
    assert (
        shell("arie segment --whole --files-from -", "news/b.txt\r\n\r\nnews/deep/a.txt\n").records == records
    )


def test_the_users_keys_come_out_unchanged(shell):
    line = (
        '{"id":1234567890123456789012345,"text":"a","n":[0.1000000000000000000001,-1.5,1E-999],"k":{"x":null}'
    )
    assert shell("arie segment", f" {line}}}\n").stdout.decode() == f'{line},"sentences":[[0,1]]}}\n'


def test_text_key_and_rename(shell):
    tweet = jsonl({"id": 7, "full_text": "وصل", "entities": {"hashtags": []}})
    assert "--rename entities=" in shell("arie segment --text-key full_text", tweet).refusal()
    assert shell("arie segment --text-key full_text --rename entities=tags", tweet).records == [
        {"id": 7, "full_text": "وصل", "tags": {"hashtags": []}, "text": "وصل", "sentences": [[0, 3]]}
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "a"', "malformed JSON"),
        (b'{"text": "a", "x": NaN}', "NaN"),
        (b'{"text": "a \\ud83d"}', "surrogate"),
        (b'{"text": null}', '"text" is not a string'),
        (b'{"body": "a"}', "--text-key"),
        (b"[1]", "not a JSON object"),
        (b'{"text": "a", "x": ' + b"[" * 300 + b"]" * 300 + b"}", "less deeply"),
        (b'{"text": "a", "sentences": [[0.0, 1.0]]}', "as integers"),
        (b'{"text": "\xff"}', "--encoding"),
        (b'{"id": 1.5, "text": "a"}', '"id" must be'),
        (b'{"text": "a", "sentences": [[0, 2]]}', "outside the text"),
        (b'{"text": "ab", "tokens": [[1, 2], [0, 1]]}', "out of order"),
        (b'{"text": "a", "entities": [{"id": "e", "start": 0, "end": 1}]}', "has no 'type'"),
        (b'{"text": "a", "relations": [{"type": "R", "head": "e1", "tail": "e2"}]}', "'e1'"),
        (b'{"text": "a", "nodes": [], "edges": [{"source": 0, "target": 1, "scores": {}}]}', "0 nodes"),
    ],
)
def test_a_bad_record_is_one_line_and_loses_no_earlier_output(shell, line, cause):
    result = shell("arie segment", GOOD + line + b"\n" + GOOD)
    assert result.refusal().startswith("arie: stdin:2: ")
    assert cause in result.stderr
    assert [record["id"] for record in result.written] == ["1"]


def test_kept_errors_pass_through_later_steps(shell):
    result = shell("arie segment --on-error keep | arie tokenize", GOOD + b"{\xff\n" + GOOD)
    first, failed, last = result.records
    assert (first["id"], last["id"], last["tokens"]) == ("1", "3", first["tokens"])
    assert list(failed) == ["id", "error", "raw"]
    assert failed["raw"] == "{\\xff"
    assert "1 bad record" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1256"])
def test_other_encodings_are_named_not_guessed(shell, encoding):
    data = "وصل الوفد\n".encode(encoding)
    assert "--encoding" in shell("arie segment", data).refusal()
    assert shell(f"arie segment --encoding {encoding}", data).records[0]["text"] == "وصل الوفد"


@pytest.mark.parametrize("text", ['[{"text": "a"}]', '[\n {"text": "a"}\n]', '{\n "text": "a"\n}'])
def test_other_json_is_not_taken_for_text(shell, text):
    assert "jq -c" in shell("arie segment", text).refusal()


@pytest.mark.parametrize("opening", [b"```jsonl\n", b"// exported\n\n# today\n"])
def test_records_after_a_comment_are_not_taken_for_text(shell, opening):
    assert "after a comment" in shell("arie segment", opening + GOOD).refusal()
    assert shell("arie segment --from text", opening + GOOD).records[-1]["text"] == GOOD.decode().strip()


@pytest.mark.parametrize(("name", "compress"), [("a.gz", gzip.compress), ("a.xz", lzma.compress)])
def test_compressed_files(shell, tmp_path, name, compress):
    data = compress(GOOD * 3)
    (tmp_path / name).write_bytes(data)
    assert len(shell(f"arie segment {name}").records) == 3
    (tmp_path / name).write_bytes(data[:-12])
    assert "cut short" in shell(f"arie segment {name}").refusal()


def test_a_record_past_the_limit_is_refused_whole(shell):
    data = b"a\n" + b"b" * (21 * 2**20) + b"\nc\n"
    assert "stdin:2: the text is over the limit of 20 MB" in shell("arie segment", data).refusal()
    kept = shell("arie segment --on-error keep", data).records
    assert [record.get("text") for record in kept] == ["a", None, "c"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("arie tokenize", "`arie segment`"),
        ("arie decode", "`arie tag-nodes`"),
        ("arie classify-edges", "`arie tag-nodes`"),
        ("arie segment nowhere.txt", "nowhere.txt: No such file"),
        ("arie segment --encoding klingon", "unknown encoding"),
        ("arie segment --nonsense", "--help"),
        ("arie segment >&-", "stdout is closed"),
        ("arie segment > /dev/full", "No space left"),
    ],
)
def test_refusals(shell, command, cause):
    assert cause in shell(command, GOOD).refusal()


def test_a_closed_pipe_ends_quietly(shell):
    result = shell("yes وصل | arie segment | head -n 1 > /dev/null; exit ${PIPESTATUS[1]}")
    assert (result.status, result.stderr) == (141, "")
