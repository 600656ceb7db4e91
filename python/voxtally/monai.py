"""An evaluator in the place of a MONAI metric. Importing this needs MONAI."""

from typing import Any

import torch
from monai.metrics import CumulativeIterationMetric

from ._evaluator import Evaluator
from ._options import AS_NUMBERED, Names, listed
from ._problems import refuse
from ._results import Result


class Metric(CumulativeIterationMetric):  # type: ignore[misc]
    """Is called with `(y_pred, y)`, both batches or lists of cases, and aggregates after an epoch.

    It takes the arguments of `Evaluator`. As in MONAI, masks are one-hot unless `prediction_as` and
    `reference_as` say otherwise, and a single channel is a label map.
    """

    def __init__(self, metrics: Names = "dice", kind: str = "segmentation", **arguments: Any):
        self._metrics = listed(metrics)
        self._masks = kind == "segmentation"
        self._stated = {name for name in ("reference_as", "prediction_as") if name in arguments}
        if self._masks:
            arguments = AS_NUMBERED | arguments
        self.evaluator = Evaluator(kind, self._metrics, **arguments)
        super().__init__()

    def __call__(self, y_pred: Any, y: Any = None, **arguments: Any) -> None:
        """Takes the keyword arguments of `Evaluator.add`, such as `case` and `spacing`."""
        for name, batch in (("reference_as", y), ("prediction_as", y_pred)):
            if self._masks and name not in self._stated and len(batch) and len(batch[0]) > 1:
                arguments.setdefault(name, "one_hot")
        self.evaluator.add(y, y_pred, batch=True, **arguments)

    def aggregate(self, reduction: str | None = None) -> torch.Tensor:
        """A value for each metric, over all ranks. "mean_batch" gives the first one by class."""
        result = self.result(bootstrap=0)
        if reduction in (None, "mean"):
            values = list(result.scores.values())
        elif reduction == "mean_batch":
            rows = result.summary.query("subgroup == 'all' and `class` != 'all'")
            values = rows["value"][rows["metric"] == next(iter(result.scores))].tolist()
        else:
            remedy = 'Give "mean" or "mean_batch". result().cases has the value of each case.'
            refuse("bad-option", f"reduction is {reduction!r}.", remedy)
        return torch.tensor(values, dtype=torch.float64)

    def result(self, **arguments: Any) -> Result:
        """The full result over all ranks. Takes the arguments of `Evaluator.result`."""
        return self.evaluator.gathered().result(**arguments)

    def reset(self) -> None:
        self.evaluator.reset()

    def __len__(self) -> int:
        return len(self.evaluator)

    def _compute_tensor(self, y_pred: Any, y: Any = None, **arguments: Any) -> None:
        self(y_pred, y, **arguments)
