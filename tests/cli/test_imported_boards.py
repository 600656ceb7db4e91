"""Boards of per-case scores: leaving out never helps, and a bad table fails alone."""

import pytest
from harness import voxtally, write, write_benchmark
from hosted import ranking_of, read_json, scores_of, statuses, write_table

HONEST = "case,liver,spleen\nc1,0.9,0.8\nc2,0.5,\nc3,0.7,0.6\n"
OTHER = "case,liver,spleen\nc1,0.6,0.6\nc2,0.6,\nc3,0.6,0.6\n"


def board(folder, tables, task=None, name="dice", **statistics):
    task = {"id": "t", "kind": "segmentation", "metrics": [name]} | (task or {})
    fields = {"hosting": {"imported": True}, "statistics": {"draws": 20} | statistics}
    write_benchmark(folder, task, **fields)
    for entry, table in tables.items():
        write(folder / f"submissions/{entry}/{name}.csv", table)
    voxtally("leaderboard", folder)
    return read_json(folder / "leaderboard.json")


@pytest.mark.parametrize(
    ("table", "score", "covered"),
    [
        ("case,liver,spleen\nc1,0.9,0.9\nc2,,\nc3,NA,nan\n", (0.3 + 0.45) / 2, 1),
        ("case,liver,spleen\nc1,0.9,0.9\n", (0.3 + 0.45) / 2, 1),
        ("case,liver,spleen\nc1,0.9,0.9\nc2,0.9,\nc3,0.9,\n", (0.9 + 0.45) / 2, 2),
        ("case,Liver\nc1,0.9\nc2,0.9\nc3,0.9\n", 0.45, 1),
    ],
)
def test_what_is_left_out_scores_worst(tmp_path, table, score, covered):
    leaderboard = board(tmp_path, {"honest": HONEST, "a": table})
    assert scores_of(leaderboard, "dev") == pytest.approx({"honest": 0.7, "a": score})
    coverage = [model["coverage"] for model in ranking_of(leaderboard, "dev")["models"]]
    assert [(one["cases"], one["of"]) for one in coverage] == [(3, 3), (covered, 3)]


@pytest.mark.parametrize("ranking", ["mean", "median", "mean_rank", "wins"])
@pytest.mark.parametrize(("name", "usual", "good"), [("hd95", 50, 1), ("dice", 0.6, 0.9)])
def test_leaving_out_loses_by_every_method(tmp_path, ranking, name, usual, good):
    tables = {
        "honest": "case,liver\n" + "".join(f"c{case},{usual}\n" for case in range(30)),
        "a": "case,liver\n" + "".join(f"c{case},{good}\n" for case in range(5)),
    }
    models = ranking_of(board(tmp_path, tables, name=name, ranking=ranking), "dev")["models"]
    assert {model["id"]: model["rank"] for model in models} == {"honest": 1, "a": 2}


def test_a_benchmark_may_rank_on_common_cases(tmp_path):
    tables = {"honest": HONEST, "a": "case,liver,spleen\nc1,1,0.9\nc2,,\n"}
    leaderboard = board(tmp_path, tables, common_cases=True)
    assert scores_of(leaderboard, "dev") == pytest.approx({"a": 0.95, "honest": 0.85})
    assert ranking_of(leaderboard, "dev")["models"][0]["coverage"]["cases"] == 1


@pytest.mark.parametrize("common_cases", [False, True])
@pytest.mark.parametrize(
    "table",
    [
        HONEST.replace("0.5", "70"),
        HONEST.replace("0.5", "-1"),
        HONEST.replace("0.5", "inf"),
        HONEST.replace("0.5", "high"),
        HONEST + "c1,1,1\n",
        HONEST.replace("c2", "C2"),
        HONEST.replace("\nc", "\nscan"),
        HONEST.replace("liver,spleen", "Leber,Milz"),
        "case,liver\nc1,\n",
        "",
        b"\xff\xfe\x00",
    ],
)
def test_a_bad_table_fails_alone(tmp_path, table, common_cases):
    leaderboard = board(tmp_path, {"a": table, "x": HONEST, "y": OTHER}, common_cases=common_cases)
    assert statuses(leaderboard, "dev") == {"a": "failed", "x": "scored", "y": "scored"}
    assert scores_of(leaderboard, "dev") == pytest.approx({"x": 0.7, "y": 0.6})


def test_percentages_meet_fractions(tmp_path):
    leaderboard = board(tmp_path, {"x": HONEST, "y": OTHER.replace("0.6", "60")})
    assert scores_of(leaderboard, "dev") == pytest.approx({"x": 0.7, "y": 0.6})


def test_entries_that_leave_out_the_same_cases_do_not_outvote_one_that_has_them(tmp_path):
    short = "case,liver,spleen\nc1,1,1\n"
    scores = scores_of(board(tmp_path, {"honest": HONEST, "a": short, "b": short}), "dev")
    assert scores == pytest.approx({"honest": 0.7, "a": 5 / 12, "b": 5 / 12})


def test_cases_and_classes_that_the_benchmark_does_not_list_do_not_count(tmp_path):
    padded = "case,liver,spleen,aura\nc1,0.6,0.6,1\nc2,0.6,,1\nc3,0.6,0.6,1\nc4,1,1,1\n"
    write_table(tmp_path / "dev/t/metadata.csv", ["case"], [["c1"], ["c2"], ["c3"]])
    task = {"classes": [{"name": "liver"}, {"name": "spleen"}]}
    scores = scores_of(board(tmp_path, {"x": HONEST, "padded": padded}, task), "dev")
    assert scores == pytest.approx({"x": 0.7, "padded": 0.6})


def test_no_entry_chooses_the_metric(tmp_path):
    write(tmp_path / "submissions/a/hd95.csv", HONEST)
    write(tmp_path / "submissions/x/hd95.csv", OTHER)
    write(tmp_path / "submissions/y/DSC.csv", OTHER)
    leaderboard = board(tmp_path, {"x": HONEST}, {"metrics": []})
    assert ranking_of(leaderboard, "dev")["metric"] == "dice"
    assert statuses(leaderboard, "dev") == {"a": "failed", "x": "scored", "y": "scored"}
