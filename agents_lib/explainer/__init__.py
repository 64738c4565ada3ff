from agents_lib.explainer.graph import build_explainer

__all__ = ["build_explainer"]
