"""What each student has tried, how well they know each topic, and what they should revise next."""

from agents_lib.practice.progress.mastery import Attempt, TopicMastery
from agents_lib.practice.progress.store import Progress, ProgressStore

__all__ = ["Attempt", "Progress", "ProgressStore", "TopicMastery"]
