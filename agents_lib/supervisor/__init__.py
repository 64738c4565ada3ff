"""The graph that routes a message to specialists and merges what they find. It does no work itself."""

from agents_lib.supervisor.graph import build_supervisor

__all__ = ["build_supervisor"]
