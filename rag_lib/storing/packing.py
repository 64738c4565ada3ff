"""Blocks and chunks as the bytes that the catalogue stores."""

import zlib

from pydantic import TypeAdapter

from rag_lib.documents import Block, Chunk

_BLOCKS, _CHUNKS = TypeAdapter(list[Block]), TypeAdapter(list[Chunk])


def pack_blocks(blocks: list[Block]) -> bytes:
    return zlib.compress(_BLOCKS.dump_json(blocks, exclude_defaults=True), level=1)


def unpack_blocks(data: bytes) -> list[Block]:
    return _BLOCKS.validate_json(zlib.decompress(data))


def pack_chunks(chunks: list[Chunk]) -> bytes:
    return zlib.compress(_CHUNKS.dump_json(chunks), level=1)


def unpack_chunks(data: bytes) -> list[Chunk]:
    return _CHUNKS.validate_json(zlib.decompress(data))
