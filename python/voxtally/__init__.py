"""Exact, fast scores for medical imaging, from arrays, tensors, images, tables or files."""

from . import _core
from ._commands import compare, rank, score
from ._evaluator import Evaluator
from ._problems import Choice, InputError, InputWarning, Problem
from ._results import Ranking, Result

__version__: str = _core.version
__all__ = [
    "Choice",
    "Evaluator",
    "InputError",
    "InputWarning",
    "Problem",
    "Ranking",
    "Result",
    "compare",
    "rank",
    "score",
]
