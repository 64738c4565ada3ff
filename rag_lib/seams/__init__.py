"""Adapters by which any LangChain retriever, reranker, splitter or embedding model serves the tutor."""
