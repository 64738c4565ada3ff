"""Filters in words, as LangChain structured queries: by a grammar, and by a model where that is unsure."""

from rag_lib.self_query.grammar import ParsedQuery, parse
from rag_lib.self_query.proposal import ProposedFilter, Proposer, understand

__all__ = ["ParsedQuery", "ProposedFilter", "Proposer", "parse", "understand"]
