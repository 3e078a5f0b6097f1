"""Prints the Rust source of one target's table.

usage: generate.py DESCRIBE TARGET
"""

import sys

import aarch64
import amdgpu
import generic
import hexagon

TABLES = {
    "aarch64": aarch64.print_table,
    "amdgpu": amdgpu.print_table,
    "generic": generic.print_table,
    "hexagon": hexagon.print_table,
}

if __name__ == "__main__":
    TABLES[sys.argv[2]](sys.argv[1])
