"""The baseline, from stock LangChain parts: load, split recursively, embed, and search Chroma."""

from collections.abc import Collection
from pathlib import Path
from uuid import uuid4

from chromadb import Settings
from langchain_chroma import Chroma
from langchain_community.document_loaders import PyMuPDFLoader, TextLoader
from langchain_core.documents import Document
from langchain_core.embeddings import Embeddings
from langchain_text_splitters import RecursiveCharacterTextSplitter

from eval.homes import ROOT
from eval.retrieval import Search, as_found

CHARACTERS, OVERLAP = 1500, 250
_BATCH = 2000  # Chroma limits the size of one write.


def plain_recipe(folder: str | Path, embedder: Embeddings, paths: Collection[str] | None = None) -> Chroma:
    """Give the `paths` that a student may see, or the baseline also searches what the tutor keeps locked."""
    splitter = RecursiveCharacterTextSplitter(chunk_size=CHARACTERS, chunk_overlap=OVERLAP)
    return vector_store(splitter.split_documents(load_pages(folder, paths)), embedder)


def plain_search(folder: str | Path, embedder: Embeddings, paths: Collection[str] | None = None) -> Search:
    store = plain_recipe(folder, embedder, paths)
    return lambda text: as_found(store.similarity_search(text, 10))


def load_pages(folder: str | Path, paths: Collection[str] | None = None) -> list[Document]:
    """Each page of a PDF and each text file, with its `path` in the course and its `page` counted from 1."""
    folder = ROOT / Path(folder).expanduser()
    pages = []
    for file in sorted(folder.rglob("*")):
        path, kind = file.relative_to(folder).as_posix(), file.suffix.lower()
        if kind in (".pdf", ".md", ".txt", ".tex", ".html") and (paths is None or path in paths):
            for page in (PyMuPDFLoader(file) if kind == ".pdf" else TextLoader(file, "utf-8")).load():
                number = {"page": page.metadata["page"] + 1} if kind == ".pdf" else {}
                pages.append(Document(page.page_content, metadata={"path": path, **number}))
    return pages


def vector_store(chunks: list[Document], embedder: Embeddings) -> Chroma:
    """In memory, and searched widely enough that no miss is the approximate index's fault."""
    store = Chroma(
        uuid4().hex,
        embedder,
        client_settings=Settings(anonymized_telemetry=False),
        collection_configuration={"hnsw": {"space": "cosine", "ef_search": 500}},
    )
    for start in range(0, len(chunks), _BATCH):
        store.add_documents(chunks[start : start + _BATCH])
    return store
