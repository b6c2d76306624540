"""Subscribes to a profiled process's metrics, as the monitor does; see docs/protocol.md."""

import socket
import struct
import threading
from collections.abc import Iterator
from pathlib import Path

# Request { subscribe { metrics: true } }
SUBSCRIBE = bytes([0x12, 2, 0x08, 1])
EVENT_METRICS = 4
METRICS_PASSES = 2
PASS_GPU_MS = 3
LENGTH = struct.Struct("<I")


def read_varint(message: bytes, offset: int) -> tuple[int, int]:
    value = shift = 0
    while True:
        byte = message[offset]
        value |= (byte & 0x7F) << shift
        offset, shift = offset + 1, shift + 7
        if byte < 0x80:
            return value, offset


def fields(message: bytes, number: int) -> Iterator[bytes]:
    """The values of a protobuf field that is no varint. The benchmark must run without python3-protobuf."""
    offset = 0
    while offset < len(message):
        tag, offset = read_varint(message, offset)
        wire_type = tag & 7
        if wire_type == 0:
            _, offset = read_varint(message, offset)
            continue
        size, offset = read_varint(message, offset) if wire_type == 2 else (8 if wire_type == 1 else 4, offset)
        if tag >> 3 == number:
            yield message[offset:offset + size]
        offset += size


class LiveClient:
    """Only collects while the workload runs, so as not to compete with it."""

    def __init__(self, path: Path) -> None:
        self._received = bytearray()
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.connect(str(path))
        self._socket.sendall(LENGTH.pack(len(SUBSCRIBE)) + SUBSCRIBE)
        threading.Thread(target=self._collect, daemon=True).start()

    def _collect(self) -> None:
        with self._socket:
            try:
                while data := self._socket.recv(1 << 16):
                    self._received += data
            except ConnectionResetError:
                pass

    def _events(self) -> Iterator[bytes]:
        received, offset = bytes(self._received), 0
        while offset + LENGTH.size <= len(received):
            start = offset + LENGTH.size
            offset = start + LENGTH.unpack_from(received, offset)[0]
            if offset <= len(received):
                yield received[start:offset]

    def was_greeted(self) -> bool:
        return any(True for _ in self._events())

    def got_pass_times(self) -> bool:
        return any(
            struct.unpack("<d", gpu_ms)[0] > 0
            for event in self._events()
            for metrics in fields(event, EVENT_METRICS)
            for total in fields(metrics, METRICS_PASSES)
            for gpu_ms in fields(total, PASS_GPU_MS)
        )
