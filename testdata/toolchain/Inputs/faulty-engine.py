#!/usr/bin/env python3
"""Stands between the plugin and the real engine, and goes wrong on the function `victim` as $FAULT says."""

import os
import signal
import socket
import struct
import subprocess
import sys
from typing import IO


def pack(*words: int) -> bytes:
    return struct.pack(f"={len(words)}I", *words)


def receive(stream: IO[bytes]) -> bytes:
    length = stream.read(4)
    return length and stream.read(4 * struct.unpack("=I", length)[0])


def send(stream: IO[bytes], body: bytes) -> None:
    stream.write(pack(len(body) // 4) + body)
    stream.flush()


def spoil(answer: bytes, fault: str) -> bytes:
    """Where it can, a spoilt answer opens with valid edits, which the plugin must not apply either."""
    if fault == "killed":
        os.kill(os.getpid(), signal.SIGKILL)
    if fault == "silent":
        signal.pause()
    if fault == "wild-length":
        os.write(1, pack(0xFFFFFFFF))
        sys.exit()
    erase_first = pack(0, 0, 0, 1, 0, 0, 0)
    return {
        "refusal": pack(1, 4) + b"oops",
        "lingering": answer,
        "short": answer[:-4],
        "long": answer + pack(0),
        "wild-index": answer[:-4] + pack(1, 1 << 20, 1, 0, 0),
        # A COPY, which is opcode 20, without its operands.
        "no-operands": erase_first + pack(1, 0, 0xFFFFFFFF, 20, 0, 0xFFFFFFFF, 0, 0, 0),
    }[fault]


def main() -> None:
    with subprocess.Popen(["bitopt", "engine"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as engine:
        assert engine.stdin and engine.stdout
        fault = os.environ["FAULT"]
        while message := receive(sys.stdin.buffer):
            send(engine.stdin, message)
            answer = receive(engine.stdout)
            if fault == "deaf" and b"bitopt-simplify" in message:
                # Gone by the time that the plugin next writes, which must not raise SIGPIPE there.
                with socket.socket(fileno=os.dup(0)) as channel:
                    channel.shutdown(socket.SHUT_RD)
            send(sys.stdout.buffer, spoil(answer, fault) if b"victim" in message else answer)
    if fault == "lingering":
        signal.pause()


main()
