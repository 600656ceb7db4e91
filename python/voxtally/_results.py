"""Results as data frames, files and a notebook's display. The core has written every number."""

import html
import io
import json
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _core
from ._options import Path, one_of, path_text
from ._problems import Problem, refuse

if TYPE_CHECKING:
    import pandas as pd

TEXT_COLUMNS = ("case", "class", "metric", "subgroup", "model", "task", "run", "better", "worse")
REPORT_FILES = ("summary", "cases", "json", "html", "latex", "receipt")


class _Written:
    _tables: tuple[str, ...]

    def __init__(self, files: _core.Scored | dict[str, str], problems: Sequence[Problem]) -> None:
        self._files = files
        self.problems = tuple(problems)
        """The warnings, hints and notes on the input."""

    @cached_property
    def summary(self) -> "pd.DataFrame":
        """A row for each subgroup, class and metric, with the columns of `--summary`."""
        return self._frame("summary")

    def to_dict(self) -> dict[str, Any]:
        """All that the JSON file holds."""
        return json.loads(self._text("json"))

    def to_json(self, path: Path | None = None) -> str:
        """The text of `--json`. As with all writers, a path is written too, replacing any file."""
        return self._write("json", path)

    def to_csv(self, path: Path | None = None, table: str = "summary") -> str:
        """One of the tables, as the command line writes it."""
        return self._write(one_of("table", table, self._tables), path)

    def to_html(self, path: Path | None = None) -> str:
        """A page with plots, which needs no script or network."""
        return self._write("html", path)

    def to_latex(self, path: Path | None = None) -> str:
        """`tabular` environments that need no package."""
        return self._write("latex", path)

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles from the notebook.
        return (
            f'<iframe sandbox title="voxtally" srcdoc="{html.escape(self.to_html())}" '
            'style="width:100%;height:40rem;border:0;resize:vertical"></iframe>'
        )

    def __getstate__(self) -> dict[str, Any]:
        files = self._files
        if not isinstance(files, dict):
            files = {name: self._text(name) for name in REPORT_FILES}
        return {"_files": files, "problems": self.problems}

    def _text(self, name: str) -> str:
        return self._files[name] if isinstance(self._files, dict) else getattr(self._files, name)()

    def _write(self, name: str, path: Path | None) -> str:
        text = self._text(name)
        if path is not None:
            _core.write(path_text(path), text)
        return text

    def _frame(self, name: str) -> "pd.DataFrame":
        import pandas as pd

        text = self._text(name)
        columns = text[: text.index("\n")].split(",")
        words = [column for column in columns if column in TEXT_COLUMNS]
        frame = pd.read_csv(
            io.StringIO(text),
            dtype={"value": float} | dict.fromkeys(words, str),
            keep_default_na=False,
            na_values={column: [""] for column in columns if column not in words},
            float_precision="round_trip",
        )
        # The files guard spreadsheets against text that looks like a formula.
        for column in words if "'" in text else []:
            frame[column] = frame[column].str.replace(r"^'(?=\s*[=+\-@]|[\t\r])", "", regex=True)
        return frame


class Result(_Written):
    """The scores of one model."""

    _tables = ("summary", "cases")

    @cached_property
    def cases(self) -> "pd.DataFrame":
        """A row for each case, class and metric, with the columns of `--cases`."""
        return self._frame("cases")

    @property
    def scores(self) -> dict[str, float]:
        """Each metric over all cases and classes. Several tasks give "task/metric"."""
        rows = self._overall()
        several = "task" in rows and rows["task"].nunique() > 1
        names = rows["task"] + "/" + rows["metric"] if several else rows["metric"]
        return dict(zip(names, rows["value"].tolist(), strict=True))

    def to_receipt(self, path: Path | None = None) -> str:
        """The text of `--receipt`, which `voxtally verify` checks."""
        if not self._text("receipt"):
            refuse("bad-option", "Only scores on a benchmark have a receipt.", "Call `score`.")
        return self._write("receipt", path)

    def __repr__(self) -> str:
        return self._overall().drop(columns=["subgroup", "class"]).to_string(index=False)

    def _overall(self) -> "pd.DataFrame":
        rows = self.summary
        return rows[(rows["subgroup"] == "all") & (rows["class"] == "all")]


class Ranking(_Written):
    """Several models compared."""

    _tables = ("summary", "pairs")

    @cached_property
    def pairs(self) -> "pd.DataFrame":
        """A paired test for each two models, with the columns of `--pairs`."""
        return self._frame("pairs")

    @cached_property
    def standings(self) -> "pd.DataFrame":
        """A row for each model, the best first."""
        import pandas as pd

        rows = [own | own["score"] | {"model": own["id"]} for own in self.to_dict()["models"]]
        columns = ["model", "rank", "value", "low", "high", "rank_low", "rank_high", "chance_first"]
        return pd.DataFrame(rows, columns=[*columns, "wins", "tied_with_leader"])

    def __repr__(self) -> str:
        return self.standings.to_string(index=False)
