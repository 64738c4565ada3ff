"""Did it help? Two configurations of the tutor answer the same questions, and their replies are compared in pairs."""

from eval.comparison.experiment import did_it_help
from eval.comparison.report import Comparison

__all__ = ["Comparison", "did_it_help"]
