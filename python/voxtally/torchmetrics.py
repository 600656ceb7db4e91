"""An evaluator in the place of a TorchMetrics metric. Importing this needs TorchMetrics."""

import copy
from typing import Any

import torch
import torchmetrics

from ._evaluator import Evaluator
from ._options import AS_NUMBERED, Names, listed
from ._results import Result


class Metric(torchmetrics.Metric):  # type: ignore[misc]
    """Is updated with batches as `(preds, target)`, and takes the arguments of `Evaluator`."""

    is_differentiable = False
    full_state_update = False

    def __init__(self, metrics: Names = "dice", kind: str = "segmentation", **arguments: Any):
        # The evaluator gathers its own rows, which are no tensors.
        super().__init__(sync_on_compute=False, process_group=arguments.pop("process_group", None))
        if kind == "segmentation":
            arguments = AS_NUMBERED | arguments
        self.evaluator = Evaluator(kind, listed(metrics), **arguments)
        self._empty = copy.copy(self.evaluator)

    def update(self, preds: Any, target: Any, **arguments: Any) -> None:
        """Takes the keyword arguments of `Evaluator.add`, such as `case` and `spacing`."""
        self.evaluator.add(target, preds, batch=True, **arguments)

    def forward(self, preds: Any, target: Any, **arguments: Any) -> Any:
        """Updates, and returns the scores of this batch alone."""
        batch = copy.copy(self._empty)
        batch.add(target, preds, batch=True, **arguments)
        self.evaluator.merge(batch)
        self._update_count += 1
        self._computed = None
        self._forward_cache = self._tensors(batch.result(bootstrap=0, by=[]))
        return self._forward_cache

    def compute(self) -> Any:
        """A tensor for one metric, or a dictionary of them for several, over all ranks."""
        return self._tensors(self.result(bootstrap=0))

    def result(self, **arguments: Any) -> Result:
        """The full result over all ranks. Takes the arguments of `Evaluator.result`."""
        return self.evaluator.gathered(self.process_group).result(**arguments)

    def reset(self) -> None:
        super().reset()
        self.evaluator.reset()

    def _tensors(self, result: Result) -> Any:
        scores = {
            name: torch.tensor(value, dtype=self.dtype, device=self.device)
            for name, value in result.scores.items()
        }
        return next(iter(scores.values())) if len(scores) == 1 else scores
