#!/usr/bin/env python3
"""An engine with a planted fault: a new instruction that takes 5 bits from bit 11 takes them from bit 10 instead."""

import struct
import subprocess
import sys
from typing import IO

IMMEDIATE = 2


def operands(width: int, offset: int) -> bytes:
    return struct.pack("=IqIq", IMMEDIATE, width, IMMEDIATE, offset)


def message(stream: IO[bytes]) -> bytes:
    """The next message with its count of words, or nothing at the end."""
    count = stream.read(4)
    return count + stream.read(4 * int.from_bytes(count, sys.byteorder))


with subprocess.Popen(["bitopt", "engine"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as engine:
    assert engine.stdin and engine.stdout
    while request := message(sys.stdin.buffer):
        engine.stdin.write(request)
        engine.stdin.flush()
        sys.stdout.buffer.write(message(engine.stdout).replace(operands(5, 11), operands(5, 10)))
        sys.stdout.buffer.flush()
