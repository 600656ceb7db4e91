"""What `compare` and `score` share: usage, outputs, definitions, submissions and metadata."""

import hashlib
import json
import os
import pty
import subprocess

import jsonschema
import pytest
from harness import BINARY, ROOT, compare, refusal, results, voxtally, write, write_benchmark

TRUTH = "id,label\na,0\nb,1\nc,1\nd,0\n"
THREE_RIGHT = "id,label\na,0\nb,1\nc,0\nd,0\n"
TASK = {"id": "first", "kind": "classification", "metrics": ["accuracy"]}


@pytest.fixture
def files(tmp_path):
    return write(tmp_path / "ref.csv", TRUTH), write(tmp_path / "pred.csv", THREE_RIGHT)


@pytest.fixture
def benchmark(tmp_path):
    for task in ("first", "second"):
        write(tmp_path / f"bench/dev/{task}/reference.csv", TRUTH)
    return write_benchmark(tmp_path / "bench", TASK, TASK | {"id": "second"})


def test_help_has_examples_for_every_command():
    listed = voxtally("--help").stdout.split("SUBCOMMANDS:")[1].split("Examples:")[0]
    names = [line.split()[0] for line in listed.splitlines() if line[2:3].isalpha()]
    assert {"compare", "score", "rank"} <= set(names)
    for name in names:
        assert f"voxtally {name}" in voxtally(name, "--help").stdout.split("Examples:")[1]
    assert voxtally("--version").stdout.startswith("voxtally ")


@pytest.mark.parametrize(
    "flags",
    [
        ["--nonsense"],
        ["--kind", "poetry"],
        ["--threads", "many"],
        ["--bootstrap", "-1"],
        ["--bootstrap", "1.5"],
        ["--metrics", "dice"],
        ["--set", "threshold"],
        ["--set", "threshold=2"],
        ["--kind", "segmentation", "--surface", "smooth"],
        ["--kind", "segmentation", "--tolerance", "-1"],
        ["--kind", "segmentation", "--shape", "256"],
    ],
)
def test_wrong_usage(files, flags):
    done = voxtally("compare", *files, *flags, status=2)
    assert (done.stdout, done.stderr[:6]) == ("", "error:")


def test_no_arguments_and_absent_paths(tmp_path):
    assert "compare" in voxtally(status=2).stderr
    messages = refusal("compare", tmp_path / "here", tmp_path / "there")
    assert "/here" in messages and "/there" in messages


def test_a_result_never_replaces_an_input(files):
    voxtally("compare", *files, "--cases", files[1], status=2)
    assert files[1].read_text() == THREE_RIGHT


def test_the_report_names_its_inputs_and_holds_no_path(files):
    printed = voxtally("compare", *files, "--json", "-").stdout
    task = json.loads(printed)["tasks"][0]
    assert task["cases"] == 4
    assert task["reference"]["files"][0]["sha256"] == hashlib.sha256(TRUTH.encode()).hexdigest()
    assert files[0].parent.name not in printed


def test_progress_is_drawn_on_a_terminal_only(files):
    ours, theirs = pty.openpty()
    subprocess.run(
        [BINARY, "compare", *files], stderr=theirs, stdout=subprocess.DEVNULL, check=True
    )
    assert b"of 4 cases" in os.read(ours, 4096)
    assert voxtally("compare", *files).stderr == ""


def test_users_text_stays_text(tmp_path):
    table = write(tmp_path / "t.csv", "id,=SUM(1),\x1b[2Jx\n@a,1,0\nb,0,1\n")
    found = compare(table, table)
    assert "\x1b" not in found.stdout + found.stderr
    cells = [row[column] for row in found.cases for column in ("case", "class")]
    assert [cell for cell in cells if cell[0] in "=@"] == []
    assert any(cell.endswith("=SUM(1)") for cell in cells)


def test_metadata_as_pandas_saves_it(files, tmp_path):
    rows = "grade,smoker,case_id\n1.0,True,a\n1,True,b\n2.0,False,c\n2,False,d\n"
    flags = "--metadata", write(tmp_path / "m.csv", rows), "--by", "grade", "--by", "smoker"
    found = compare(*files, *flags)
    assert found.value("accuracy", subgroup="grade=2") == 0.5
    assert found.value("accuracy", subgroup="smoker=True") == 1


def test_a_column_of_row_numbers_is_not_the_id(tmp_path):
    truth = write(tmp_path / "r.csv", "id,label\n1,0\n2,1\n")
    predicted = write(tmp_path / "p.csv", "id,label\n1,0\n2,0\n")
    metadata = write(tmp_path / "m.csv", "row,case_id,sex\n0,1,F\n1,2,M\n")
    found = compare(truth, predicted, "--metadata", metadata, "--by", "sex")
    assert found.value("accuracy", subgroup="sex=F") == 1


def test_metadata_joins_by_id(files, tmp_path):
    metadata = write(
        tmp_path / "m.csv", "id;Sex;age\nd.png;F;70\nc.png;M;30\nb.png;;50\na.png;F;20\n"
    )
    found = compare(*files, "--metadata", metadata, "--by", "sex", "--by", "age:40")
    by_sex = [found.value("accuracy", subgroup=f"sex={sex}") for sex in ("F", "M", "unknown")]
    assert by_sex == [1, 0, 1]
    assert sorted(
        float(r["value"])
        for r in found.summary
        if r["subgroup"][:3] == "age" and r["metric"] == "accuracy"
    ) == [0.5, 1]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("id,patient\na,p\nb,p\nc,q\n", "No row for 1 case: d"),
        ("id,patient\na,p\nb,p\nc,q\nd,\n", "patient is blank"),
        ("id,patient\na,p\nb,p\nc,q\nd,q\na,q\n", "earlier row"),
        ("id,person\na,p\nb,p\nc,q\nd,q\n", "person"),
    ],
)
def test_every_case_needs_one_patient(files, tmp_path, rows, cause):
    metadata = write(tmp_path / "m.csv", rows)
    assert cause in refusal("compare", *files, "--metadata", metadata, "--patient", "patient")


def test_folders_and_file_names_assign_tasks_and_runs(benchmark, tmp_path):
    write(tmp_path / "sent/wrap/First/seed_1.csv", THREE_RIGHT)
    write(tmp_path / "sent/wrap/First/seed_0.csv", TRUTH)
    write(tmp_path / "sent/wrap/second.csv", THREE_RIGHT)
    found = results("score", benchmark / "benchmark.json", tmp_path / "sent")
    assert [found.value("accuracy", task=task) for task in ("first", "second")] == [0.875, 0.75]
    assert [run["name"] for run in found.report["tasks"][0]["runs"]] == ["seed_0", "seed_1"]


def test_a_file_of_no_task_needs_the_flag(benchmark, files):
    assert "first, second" in refusal("score", benchmark, files[1])
    assert results("score", benchmark, files[1], "--task", "second").value("accuracy") == 0.75


def test_a_definition_lists_all_its_faults(tmp_path, files):
    task = TASK | {"metrics": ["dice"], "options": {"treshold": 1}, "classes": [{"name": "all"}]}
    write_benchmark(tmp_path, task, TASK | {"kind": "poetry"}, statistics={"draws": "many"})
    messages = refusal("score", tmp_path, files[1])
    places = ["[0].metrics", "options.treshold", "classes[0].name", "[1].kind", "[1].id", "draws"]
    assert [place for place in places if place not in messages] == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"format": "voxtally-benchmark", "version": 2}', "version 2 of voxtally-benchmark"),
        ('{"format": "voxtally-benchmark",\n"version": 1,}', "line 2"),
        ('{"id": "a", "id": "b"}', "twice"),
        ("[" * 100_000, "limit of 64"),
        ("[]", "not a voxtally-benchmark"),
    ],
    ids=["newer", "syntax", "repeat", "deep", "other"],
)
def test_a_definition_that_cannot_be_read(tmp_path, files, content, cause):
    write(tmp_path / "benchmark.json", content)
    assert cause in refusal("score", tmp_path, files[1])


def test_saving_a_definition_again_changes_nothing(benchmark, files):
    arguments = "score", benchmark, files[1], "--task", "first"
    before = results(*arguments).report
    definition = json.loads((benchmark / "benchmark.json").read_text())
    write(
        benchmark / "benchmark.json",
        "\ufeff" + json.dumps(definition, indent=4).replace("\n", "\r\n"),
    )
    assert results(*arguments).report == before


def test_the_first_benchmark_format_still_opens():
    folder = ROOT / "tests/fixtures/formats/benchmark-1"
    schema = json.loads((ROOT / "public-data/schema/benchmark.schema.json").read_text())
    schema["properties"]["hosting"] = {}
    jsonschema.validate(json.loads((folder / "benchmark.json").read_text()), schema)
    found = results("score", folder, folder / "submission")
    assert found.value("dice", "mass", task="masks") == pytest.approx((1 + 2 / 3) / 2)
    assert found.value("accuracy", task="labels") == 0.5
