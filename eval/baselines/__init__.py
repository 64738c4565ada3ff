"""The stock loaders, chunkers, embedders and retrievers that the tutor is measured against."""
