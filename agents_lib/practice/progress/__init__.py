"""What each student has tried, how well they know each topic, and what they should revise next."""

from agents_lib.practice.progress.mastery import Attempt, TopicMastery
from agents_lib.practice.progress.store import Kept, Progress, ProgressStore

__all__ = ["Attempt", "Kept", "Progress", "ProgressStore", "TopicMastery"]
