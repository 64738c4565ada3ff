"""The records specialist, and the twelve tools that it shares with other fronts."""
