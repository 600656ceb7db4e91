"""What a private split publishes, and what it must not."""

import shutil

import pytest
from harness import voxtally, write, write_benchmark
from hosted import (
    DIAGNOSIS,
    SPLITS,
    Diagnoses,
    all_bytes,
    edit_json,
    ranking_of,
    read_json,
    scores_of,
    split_of,
    statuses,
    write_app,
    write_table,
)
from sklearn.metrics import roc_auc_score

MARKER = "MARKER7f3a"


def reals(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [real for item in value for real in reals(item)]
    return [value] if isinstance(value, float) else []


def publish(benchmark):
    """All that the commands print, and all of the site."""
    benchmark.build()
    parent = benchmark.folder.parent
    done = voxtally(
        "site", benchmark.folder, "--app", write_app(parent / "app"), "--out", parent / "site"
    )
    logs = benchmark.log.stdout + benchmark.log.stderr + done.stdout + done.stderr
    return logs + all_bytes(parent / "site").decode()


def groups_of(leaderboard):
    return {
        group["id"]: group["patients"] for group in ranking_of(leaderboard, "test")["subgroups"]
    }


def test_private_figures_have_three_decimals(tmp_path):
    benchmark = Diagnoses(tmp_path)
    sent = benchmark.submit("a")
    benchmark.submit("b", 0.1)
    leaderboard = benchmark.build()
    exact = {
        split: roc_auc_score(list(benchmark.labels[split].values()), sent[split]) for split in sent
    }
    assert scores_of(leaderboard, "dev")["a"] == pytest.approx(exact["dev"], abs=1e-9)
    assert scores_of(leaderboard, "test")["a"] == round(exact["test"], 3) != exact["test"]

    log = [item for item in leaderboard["log"] if item["split"] == "test"]
    figures = reals(
        [split_of(leaderboard, "test"), log, read_json(tmp_path / "receipts/test/a.json")]
    )
    assert len(figures) > 100
    assert all(figure == round(figure, 3) for figure in figures)


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ({"a": 40, "b": 11}, {"site=a": 40, "site=b": 11}),
        ({"a": 40, "b": 30, "c": 10}, {"site=a": 40, "site=b": None, "site=(other)": None}),
        ({"a": 40, "b": 30, "c": 6, "d": 6}, {"site=a": 40, "site=b": 30, "site=(other)": None}),
        # Two hidden groups of one patient each would still give their mean away.
        ({"a": 40, "b": 30, "c": 1, "d": 1}, {"site=a": 40, "site=b": None, "site=(other)": None}),
    ],
)
def test_small_groups_are_suppressed_with_those_that_reveal_them(tmp_path, sizes, expected):
    benchmark = Diagnoses(tmp_path, [site for site, size in sizes.items() for _ in range(size)])
    benchmark.submit("a")
    leaderboard = benchmark.build()
    assert groups_of(leaderboard) == expected
    (model,) = ranking_of(leaderboard, "test")["models"]
    shown = {group for group, patients in expected.items() if patients} | {"all"}
    assert {score["subgroup"] for score in model["scores"]} == shown
    assert {worst["subgroup"] for worst in model["worst_groups"]} <= shown


def test_auc_counts_positives_and_negatives_apart(tmp_path):
    benchmark = Diagnoses(tmp_path, ["large"] * 60 + ["middle"] * 40 + ["small"] * 20)
    benchmark.submit("a")
    (model,) = ranking_of(benchmark.build(), "test")["models"]
    hidden = {(s["metric"], s["subgroup"]) for s in model["scores"] if s.get("suppressed")}
    assert hidden == {(m, f"site={site}") for m in ("auc", "brier") for site in ("small", "middle")}


def test_a_crossing_does_not_give_a_hidden_cell_away(tmp_path):
    sizes = {
        ("a", "F"): 3,
        ("a", "M"): 20,
        ("b", "F"): 15,
        ("b", "M"): 25,
        ("c", "F"): 30,
        ("c", "M"): 35,
    }
    cells = [cell for cell, size in sizes.items() for _ in range(size)]
    benchmark = Diagnoses(tmp_path, cells)
    rows = [(case, case, *cell) for case, cell in zip(benchmark.labels["test"], cells, strict=True)]
    write_table(
        tmp_path / "private/test/diagnosis/metadata.csv", ["id", "patient", "site", "sex"], rows
    )
    subgroups = [{"column": "site"}, {"column": "sex"}, {"cross": ["site", "sex"]}]
    write_benchmark(tmp_path, DIAGNOSIS | {"subgroups": subgroups}, splits=SPLITS[1:])
    benchmark.submit("a", splits=["test"])
    hidden = {group for group, patients in groups_of(benchmark.build()).items() if patients is None}
    assert hidden == {f"site={site} & sex={sex}" for site in "ab" for sex in "FM"}


def test_a_marker_reaches_no_page_or_log(tmp_path):
    benchmark = Diagnoses(tmp_path / "b", ["north"] * 30 + ["south"] * 30 + [MARKER])
    edit_json(benchmark.folder / "benchmark.json", lambda b: b["tasks"][0].update(site="site"))
    for name in ("good", "better", "short", "garbled"):
        benchmark.submit(name)
    private = benchmark.folder / "private/test/diagnosis"
    for path in private.iterdir():
        path.write_text(path.read_text().replace("t007", f"t007{MARKER}"))
    for name in ("good", "better"):
        path = benchmark.folder / f"submissions/{name}/test/diagnosis/p.csv"
        path.write_text(path.read_text().replace("t007", f"t007{MARKER}"))
    write(benchmark.folder / "submissions/garbled/test/diagnosis/p.csv", b"\xff\xfe\x00")

    published = publish(benchmark)
    assert MARKER not in published
    assert "t001" not in published
    leaderboard = read_json(benchmark.folder / "leaderboard.json")
    assert statuses(leaderboard, "test") == {
        "good": "scored",
        "better": "scored",
        "short": "failed",
        "garbled": "failed",
    }
    assert MARKER in (benchmark.folder / "private/problems.txt").read_text()


def test_a_broken_private_reference_is_not_quoted(tmp_path):
    benchmark = Diagnoses(tmp_path)
    benchmark.submit("a")
    reference = tmp_path / "private/test/diagnosis/reference.csv"
    reference.write_text(reference.read_text().replace("t001,1", f"t001,{MARKER}"))
    done = voxtally("leaderboard", tmp_path, status=1)
    assert MARKER not in done.stdout + done.stderr
    assert "problems.txt" in done.stderr
    assert MARKER in (tmp_path / "private/problems.txt").read_text()
    assert not (tmp_path / "leaderboard.json").exists()


def test_a_split_of_few_patients_publishes_nothing(tmp_path):
    Diagnoses(tmp_path, ["north"] * 10).submit("a")
    assert "under 11 patients" in voxtally("leaderboard", tmp_path, status=1).stderr


@pytest.mark.parametrize("asked_by", ["team", "maintainer"])
@pytest.mark.parametrize("labels_at_hand", [True, False])
def test_an_embargoed_result_is_absent_even_if_it_was_published(tmp_path, asked_by, labels_at_hand):
    benchmark = Diagnoses(tmp_path / "b", synthetic=True)
    benchmark.submit("open", 0.1)
    benchmark.submit("x", 0.4, model="SecretNet")
    assert "SecretNet" in publish(benchmark)

    if asked_by == "team":
        benchmark.submit("x", 0.4, model="SecretNet", embargo=True)
    else:
        embargo = {"embargo": {"submissions": ["x"]}}
        edit_json(benchmark.folder / "benchmark.json", lambda b: b.update(hosting=embargo))
    stale = voxtally(
        "site", benchmark.folder, "--app", tmp_path / "app", "--out", tmp_path / "site", status=1
    )
    assert "Run `voxtally leaderboard` again" in stale.stderr
    if not labels_at_hand:
        shutil.rmtree(benchmark.folder / "private")
    published = publish(benchmark)
    assert "SecretNet" not in published
    assert "/x.json" not in published
    assert not (benchmark.folder / "receipts/test/x.json").exists()
    assert '"id": "x"' not in published


def test_an_embargoed_split_has_no_board(tmp_path):
    benchmark = Diagnoses(tmp_path, hosting={"embargo": {"splits": ["test"]}})
    benchmark.submit("a")
    leaderboard = benchmark.build()
    assert split_of(leaderboard, "test")["boards"] == []
    assert {item["split"] for item in leaderboard["log"]} == {"dev"}
    assert not (tmp_path / "receipts").exists()


def test_a_misspelt_embargo_stops_the_build(tmp_path):
    Diagnoses(tmp_path, hosting={"embargo": {"submissions": ["secrte"]}}).submit("secret")
    assert "no submission 'secrte'" in voxtally("leaderboard", tmp_path, status=1).stderr


def test_a_link_to_the_labels_is_not_scored(tmp_path):
    benchmark = Diagnoses(tmp_path)
    benchmark.submit("sly")
    link = tmp_path / "submissions/sly/test/diagnosis/p.csv"
    link.unlink()
    link.symlink_to(tmp_path / "private/test/diagnosis/reference.csv")
    assert benchmark.build()["entries"] == []
    assert "symbolic link" in benchmark.log.stderr
