#!/usr/bin/env python3
"""chain.py hexagon|generic LINKS: a chain of changes to the high bits of a word, whose low byte is stored after each."""

import sys

# The start, one link, and the end.
CODE = {
    "hexagon": (
        ["%p:intregs = COPY $r0", "%0:intregs = COPY $r1", "%y:intregs = COPY $r2"],
        ["%{new}:intregs = S2_insert %{old}, %y, 4, {low}", "S2_storerb_io %p, 0, %{new} :: (store (s8))"],
        ["PS_jmpret $r31, implicit-def dead $pc"],
    ),
    "generic": (
        ["%p:_(p0) = COPY $x0", "%0:_(s32) = COPY $w1", "%y:_(s32) = COPY $w2"],
        [
            "%c{new}:_(s32) = G_CONSTANT i32 {low}",
            "%s{new}:_(s32) = G_SHL %y, %c{new}(s32)",
            "%{new}:_(s32) = G_XOR %{old}, %s{new}",
            "G_STORE %{new}(s32), %p(p0) :: (store (s8))",
        ],
        ["RET_ReallyLR"],
    ),
}


def main() -> None:
    start, link, end = CODE[sys.argv[1]]
    links = [line.format(old=at, new=at + 1, low=8 + at % 20) for at in range(int(sys.argv[2])) for line in link]
    print("name: f\nbody: |\n  bb.0:", *start, *links, *end, sep="\n    ")


if __name__ == "__main__":
    main()
