"""Shared state, one LangGraph subgraph for each specialist, the supervisor, and their prompts."""
