#!/usr/bin/env python3
"""usage: check-comparison.py JSON SIDE OBJECT...

Checks one side of the JSON of `bitopt compare` against LLVM's tools, on the objects of a real build. Each object is
named for its source, as `f.c.o`.
"""

import json
import subprocess
import sys
from pathlib import Path


def rows(*command: str) -> list[list[str]]:
    return [line.split() for line in subprocess.check_output(command, text=True).splitlines() if line]


def packets(path: str, symbol: str, end: int) -> int:
    listing = rows("llvm-objdump", f"--disassemble-symbols={symbol}", f"--stop-address={end}", path)
    return sum("{" in row for row in listing)


report, side, objects = json.loads(Path(sys.argv[1]).read_text()), sys.argv[2], sys.argv[3:]
files = {Path(file["file"]).name: file for file in report["files"]}
assert sorted(files) == sorted(Path(path).stem for path in objects), files
for path in objects:
    file = files[Path(path).stem]
    code = sum(int(row[1]) for row in rows("llvm-size", "-A", path) if row[0].startswith(".text"))
    assert file["bytes"][side] == code, path
    assert file["textBytes"][side] == int(rows("llvm-size", path)[1][0]), path
    symbols = [row for row in rows("llvm-nm", "-S", "--defined-only", path) if row[2] in "tT"]
    expected = {
        name: (int(size, 16), packets(path, name, int(start, 16) + int(size, 16)))
        for start, size, _, name in symbols
    }
    assert {it["symbol"]: (it["bytes"][side], it["packets"][side]) for it in file["functions"]} == expected, (
        path
    )
assert report["textBytes"][side] == int(rows("llvm-size", "--totals", *objects)[-1][0])
for figure in "bytes", "packets":
    assert report[figure][side] == sum(file[figure][side] for file in files.values())
