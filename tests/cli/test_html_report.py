"""`--html`: one file that shows the scores and loads nothing."""

import re
from html import unescape

from harness import ROOT, voxtally, write


def report(tmp_path, *arguments):
    voxtally(*arguments, "--html", tmp_path / "report.html")
    return (tmp_path / "report.html").read_text(encoding="utf-8")


def rows(markup):
    cells = (re.findall(r"<t[hd][^>]*>(.*?)</t[hd]>", row) for row in markup.split("<tr>"))
    return [[unescape(cell) for cell in row] for row in cells]


def test_scores_and_hostile_names_are_text(tmp_path):
    name = "<script>&'x'"
    reference = write(tmp_path / "truth.csv", f"id,{name},b\na,1,1\nb,0,1\nc,1,0\nd,0,0\n")
    scores = write(tmp_path / "run.csv", f"id,{name},b\na,.9,.8\nb,.6,.7\nc,.4,.2\nd,.1,.3\n")
    markup = report(tmp_path, "compare", reference, scores, "--metrics", "auc", "--bootstrap", 0)

    # Three of the first class's four pairs are in order, and all of the second's.
    assert [name, "0.750"] in rows(markup)
    assert ["b", "1.000"] in rows(markup)
    assert ["AUC", "0.875", "higher", "4", "4"] in rows(markup)
    assert "<script" not in markup


def test_a_demo_report_says_what_it_is_and_loads_nothing(tmp_path):
    demo = ROOT / "public-data/touchstone-demo"
    markup = report(tmp_path, "score", demo, demo / "submissions/synthetic-precise")

    for words in ("Split dev", "synthetic", "not a clinical evaluation", "Subgroups", "<dd>voxel"):
        assert words in markup
    # The demo plants a faulty reference in this case.
    assert rows(markup.split("Worst cases")[1])[2][0] == "dev_07"
    assert not re.search(r"\b(src|href)=|url\(|@import", markup)
