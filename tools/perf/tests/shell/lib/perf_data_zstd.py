# SPDX-License-Identifier: GPL-2.0
"""Compress the recordings of perf_data_builder, and take recordings apart.

Streams are made of zstd's stored and run-length blocks (RFC 8878), so a test
needs no compressor and decides where each block and record ends.
"""
import os
import struct

from perf_data_builder import F_DIR_FORMAT, FEATURE, FINISHED_ROUND, TRACING_DATA

AUXTRACE, COMPRESSED, COMPRESSED2 = 71, 81, 83
F_COMPRESSED = 27

# The magic number, no optional fields, and a window of 128 KiB
FRAME = bytes.fromhex("28b52ffd 00 38")
LAST_BLOCK = b"\1\0\0"


def stored(data):
    return (len(data) << 3).to_bytes(3, "little") + data


def zeroes(count):
    return (count << 3 | 2).to_bytes(3, "little") + b"\0"


def blocks(record):
    """One record as blocks, with the zeroes that it ends in squeezed out."""
    start = record.rstrip(b"\0")
    return stored(start) + (zeroes(len(record) - len(start)) if start != record else b"")


def declare(rec, kind=1, level=1, ratio=1, mmap_len=528384):
    rec.features[F_COMPRESSED] = rec.pack("5I", 0, kind, level, ratio, mmap_len)


def wrap(rec, stream, size=60000, kind=COMPRESSED2):
    """Compressed records that hold @size bytes of @stream each."""
    pieces = [stream[pos:pos + size] for pos in range(0, len(stream), size)]
    if kind == COMPRESSED2:
        pieces = [rec.pack("Q", len(piece)) + piece + bytes(-len(piece) % 8) for piece in pieces]
    return [rec.frame(kind, piece) for piece in pieces]


def compress(rec, **how):
    """Compress the records of @rec, except for the ends of rounds."""
    declare(rec)
    plain, rec.records, stream = rec.records, [], [FRAME]
    for record in plain:
        if record == rec.frame(FINISHED_ROUND):
            rec.records += wrap(rec, b"".join(stream), **how) + [record]
            stream = []
        else:
            stream.append(blocks(record))
    rec.records += wrap(rec, b"".join(stream), **how)


def save_directory(rec, path, files):
    """As perf record --threads does: @files has the records of each data.N."""
    os.mkdir(path)
    rec.features[F_DIR_FORMAT] = rec.pack("Q", 1)
    rec.save(f"{path}/data")
    for number, records in enumerate(files):
        with open(f"{path}/data.{number}", "wb") as out:
            out.writelines(records)


class Parsed:
    """A file or pipe, read as perf.data-file-format.txt describes it.

    @records has (type, bytes) pairs, where the bytes include any data that
    follows the record.  @features maps numbers to contents.
    """

    def __init__(self, path):
        with open(path, "rb") as source:
            data = source.read()
        self.order = {b"PERFILE2": "<", b"2ELIFREP": ">"}[data[:8]]
        self.records, self.features = [], {}
        pos, end = 16, len(data)
        if self.unpack("Q", data, 8) != (16,):
            pos, size = self.unpack("QQ", data, 40)
            end = pos + size
            words = self.unpack("4Q", data, 72)
            present = [bit for bit in range(256) if words[bit // 64] >> bit % 64 & 1]
            for index, feature in enumerate(present):
                offset, size = self.unpack("QQ", data, end + 16 * index)
                self.features[feature] = data[offset:offset + size]
        for kind, record in self.split(data[pos:end]):
            if kind != FEATURE:
                self.records.append((kind, record))
            elif len(record) > 16:
                self.features[self.unpack("Q", record, 8)[0]] = record[16:]

    def unpack(self, layout, data, pos=0):
        return struct.unpack_from(self.order + layout, data, pos)

    def split(self, data):
        pos = 0
        while pos < len(data):
            kind, _, size = self.unpack("IHH", data, pos)
            if kind in (TRACING_DATA, AUXTRACE):
                size += self.unpack("I" if kind == TRACING_DATA else "Q", data, pos + 8)[0]
            assert 8 <= size <= len(data) - pos, f"record of size {size}"
            yield kind, data[pos:pos + size]
            pos += size

    def payloads(self):
        """The zstd data of each compressed record, with the framing checked."""
        for kind, record in self.records:
            if kind == COMPRESSED:
                yield record[8:]
            elif kind == COMPRESSED2:
                size, = self.unpack("Q", record, 8)
                assert record[16 + size:] == bytes(-size % 8), "wrong padding"
                yield record[16:16 + size]
