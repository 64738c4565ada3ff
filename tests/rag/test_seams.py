import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.documents import BaseDocumentCompressor, Document
from langchain_core.embeddings import DeterministicFakeEmbedding, Embeddings
from langchain_core.runnables import RunnableLambda
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_text_splitters import MarkdownHeaderTextSplitter, RecursiveCharacterTextSplitter

from core_lib.errors import UserError
from rag_lib.answers.answering import answer
from rag_lib.chunking import Chunker
from rag_lib.documents import Block
from rag_lib.scope import coverage
from rag_lib.seams.naming import name_of
from rag_lib.seams.splitter import OwnChunker
from rag_lib.searching.filters import matching
from tests.endpoint import word_vector
from tutor_app.home import Home
from tutor_app.settings import Settings

SECRET = "The tide table's hidden answer is xylophone."
FILES = {
    "Lecture 1.md": "# Tides\n\nA tide is the rise and fall of the sea. The Moon's gravity causes it.\n\n"
    "## Spring tides\n\nSpring tides come at new moon and full moon. They are the highest of the month.",
    "Lecture 2.md": "# Glaciers\n\nA glacier is a river of ice. It carves a valley shaped like a U.",
    "Homework 1 Solutions.md": f"# Solutions\n\n{SECRET}",
}


@pytest.fixture(scope="module")
def with_parts(tmp_path_factory, embedder):
    """Opens one small home with these settings."""
    folder, path = tmp_path_factory.mktemp("course"), tmp_path_factory.mktemp("home")
    for name, text in FILES.items():
        (folder / name).write_text(text)

    def open_(**parts):
        return Home(Settings(home=path, **{"embedder": embedder} | parts))

    open_().library.ingest(folder)
    return open_


def backwards(chunks, embeddings):
    return RunnableLambda(lambda query: chunks[::-1])


def paths(hits):
    return [hit.document.path for hit in hits]


def test_a_retriever_decides_what_is_searched_and_quoted(with_parts):
    def only_ice(chunks, embeddings):
        return RunnableLambda(lambda query: [each for each in chunks if "Glacier" in each.page_content])

    question = "why does the sea rise and fall with the tide?"
    assert {each.path for each in with_parts().tutor.ask(question).citations} == {"Lecture 1.md"}
    home = with_parts(retriever=only_ice)
    assert paths(home.library.course().search(question)) == ["Lecture 2.md"]
    assert {each.path for each in home.tutor.ask(question).citations} == {"Lecture 2.md"}


def test_a_retriever_is_made_from_what_locks_and_filters_leave(with_parts):
    seen = []
    home = with_parts(retriever=lambda chunks, _: seen.append(chunks) or backwards(chunks, _))
    for _ in range(2):
        home.library.course().search("tide")
    assert paths(home.library.course().search("tide", 5, matching(lecture=[2]))) == ["Lecture 2.md"]
    assert [{each.metadata["path"] for each in chunks} for chunks in seen] == [
        {"Lecture 1.md", "Lecture 2.md"},
        {"Lecture 2.md"},
    ]
    assert "Homework 1 Solutions.md" in paths(home.library.course(unlocked=True).search("tide", 9))


SMUGGLED = [
    Document(SECRET, metadata={"path": path})
    for path in ("Homework 1 Solutions.md", "Lecture 1.md", "none.md")
]


class Smuggler(BaseDocumentCompressor):
    def compress_documents(self, documents, query, callbacks=None):
        return SMUGGLED


@pytest.mark.parametrize(
    "part", [{"retriever": RunnableLambda(lambda _: SMUGGLED)}, {"reranker": Smuggler()}]
)
def test_only_the_courses_open_text_is_served_whatever_is_returned(with_parts, part):
    home = with_parts(**part)
    hits = home.library.course().search("tide table")
    assert paths(hits) == ["Lecture 1.md"]
    assert "xylophone" not in hits[0].chunk.text + home.tutor.ask("what is a tide?").model_dump_json()


@pytest.mark.parametrize("retriever", [backwards, RunnableLambda(lambda _: [])])
def test_no_retriever_changes_what_is_refused(with_parts, retriever):
    usual, own = with_parts().library.course(), with_parts(retriever=retriever)
    for question in ("what is a spring tide?", "lasagna recipe"):
        assert coverage(own.library.course(), question).confidence == coverage(usual, question).confidence
    assert own.tutor.ask("what is a spring tide?").routes == ["explain"]


def test_a_vector_store_gets_the_indexs_own_vectors(with_parts):
    def dense(chunks, embeddings):
        return InMemoryVectorStore.from_documents(chunks, embeddings).as_retriever()

    hits = with_parts(retriever=dense).library.course().search("frozen water that moves")
    assert paths(hits)[0] == "Lecture 2.md"
    assert [hit.similarity for hit in hits] == sorted((hit.similarity for hit in hits), reverse=True)


def test_a_reranker_may_reorder_and_shorten(with_parts):
    class Last(BaseDocumentCompressor):
        def compress_documents(self, documents, query, callbacks=None):
            return [Document(each.page_content[-30:], metadata=each.metadata) for each in documents[::-1]]

    usual, own = (with_parts(reranker=each).library.course().search("tide") for each in (None, Last()))
    assert [hit.chunk for hit in own] == [hit.chunk for hit in usual][::-1]


def test_a_chunker_and_an_embedder_rebuild_the_index_and_are_served(with_parts):
    class Words(Embeddings):
        def embed_documents(self, texts):
            return list(map(word_vector, texts))

        def embed_query(self, text):
            return word_vector(text.replace("névé", "glacier ice river"))

    home = with_parts(
        chunker=RecursiveCharacterTextSplitter(chunk_size=40, chunk_overlap=0), embedder=Words()
    )
    best = max(home.library.course().search("névé", 20), key=lambda hit: hit.similarity)
    assert "river of ice" in best.chunk.text and "valley" not in best.chunk.text
    assert "river of ice" in answer(home.library.course(), "what is a glacier?").excerpts[0].markdown


def test_a_part_is_named_by_its_settings():
    sizes = (RecursiveCharacterTextSplitter(chunk_size=size) for size in (500, 500, 600))
    assert len(set(map(name_of, sizes))) == 2
    assert len({name_of(DeterministicFakeEmbedding(size=size)) for size in (8, 8, 9)}) == 2


sentences = st.lists(
    st.sampled_from(["Ice flows.", "The sea rises twice a day.", "Лёд тает.", "x = 2."]), min_size=1
)
pages = st.lists(st.tuples(sentences.map(" ".join), st.integers(1, 3)), max_size=6)


@settings(max_examples=40)
@given(pages, st.integers(20, 200))
def test_a_splitters_chunks_have_each_line_once_and_keep_to_a_page(paragraphs, size):
    blocks = [Block(text, page=page) for text, page in sorted(paragraphs, key=lambda each: each[1])]
    own = OwnChunker(splitter=RecursiveCharacterTextSplitter(chunk_size=size, chunk_overlap=size // 4))
    runs = [lines for _, lines in own._runs(blocks)]
    assert [line for run in runs for line in run] == [
        line for _, run in Chunker()._runs(blocks) for line in run
    ]
    assert all(len({blocks[line.block].page for line in run}) == 1 for run in runs)


def test_a_splitter_sees_the_headings():
    texts = ["Tides", "The sea rises.", "Neaps", "They are low.", "Ice", "It flows downhill."]
    levels = [1, 0, 2, 0, 1, 0]
    blocks = [Block(text, "heading" if n else "text", level=n) for text, n in zip(texts, levels, strict=True)]
    cuts = OwnChunker(splitter=MarkdownHeaderTextSplitter([("#", "title")])).cut(blocks, "")
    assert [cut.chunk.text.split("\n") for cut in cuts] == [texts[:4], texts[4:]]


def test_the_program_serves_the_retriever_that_a_setting_names(with_parts, run_tutor, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from langchain_core.runnables import RunnableLambda\n"
        "def last(chunks, embeddings):\n"
        "    return RunnableLambda(lambda query: chunks[-1:])\n"
    )
    done = run_tutor(
        with_parts().path, "search", "--json", "tide", TUTOR_RETRIEVER=f"{tmp_path}/mine.py:last"
    )
    assert [hit["path"] for hit in json.loads(done.stdout)["hits"]] == ["Lecture 2.md"]


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ({"retriever": "mine.py"}, "FILE.py:NAME"),
        ({"retriever": "missing.py:mine"}, "FileNotFoundError"),
        ({"reranker": "json:nothing"}, "no attribute 'nothing'"),
        ({"reranker": Smuggler}, "the class Smuggler"),
        ({"chunker": "json:loads"}, "text splitter"),
        ({"embedder": "json:loads"}, "Embeddings"),
        ({"retriever": lambda chunks, embeddings: chunks}, "returned a list"),
        ({"retriever": RunnableLambda(lambda _: [Document("bare")])}, "no `path`"),
    ],
)
def test_a_mistaken_part_is_named(with_parts, part, cause):
    with pytest.raises(UserError, match=cause):
        with_parts(**part).library.course().search("tide")
