from agents_lib.relevancer.graph import build_relevancer

__all__ = ["build_relevancer"]
