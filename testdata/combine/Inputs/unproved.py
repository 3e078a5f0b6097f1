#!/usr/bin/env python3
"""unproved.py mir|c|rules: prints the functions of run.test, their driver, or the rule that each needs.

A function takes two pointers, `p` and `q`, into one buffer, and a number `a`. The driver runs it on random
bytes, and compares the whole buffer with a copy on which a statement in C has done the same.
"""

import sys
from collections.abc import Iterator
from typing import NamedTuple

DRIVER = r"""
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
typedef void Function(char *p, char *q, int a);
#define AT(type, pointer, index) ((type *)(pointer))[index]

static int differs(const char *name, Function *function, Function *model, int distance) {
  for (int round = 0; round < 20; round++) {
    _Alignas(16) char got[1024], wanted[1024];
    for (int at = 0; at < 1024; at++) got[at] = wanted[at] = rand();
    int a = rand();
    function(got + 320, got + 320 + distance, a);
    model(wanted + 320, wanted + 320 + distance, a);
    if (memcmp(got, wanted, 1024)) return printf("%s differs\n", name);
  }
  return 0;
}
"""
APART = 320
SIZES = [*range(36), 47, 48, 63, 64, 65, 100, 127, 128]


class Case(NamedTuple):
    rule: str
    body: list[str]
    model: str
    distance: int = APART
    is_legalized: bool = False


def splat(name: str, lanes: int, bits: int, value: int) -> list[str]:
    inputs = ", ".join([f"%{name}0"] * lanes)
    return [
        f"%{name}0:_(s{bits}) = G_CONSTANT i{bits} {value}",
        f"%{name}:_(<{lanes} x s{bits}>) = G_BUILD_VECTOR {inputs}",
    ]


def load(name: str, ty: str, pointer: str) -> str:
    return f"%{name}:_({ty}) = G_LOAD %{pointer} :: (load ({ty}))"


def store(ty: str) -> str:
    return f"G_STORE %r, %p :: (store ({ty}))"


def bulk() -> Iterator[Case]:
    both = ":: (store (s8)), (load (s8))"
    for size in SIZES:
        count = f"%n:_(s64) = G_CONSTANT i64 {size}"
        yield Case("expand-copy", [count, f"G_MEMCPY %p, %q, %n, 0 {both}"], f"memcpy(p, q, {size})")
        for distance in (-3, 5):
            body = [count, f"G_MEMMOVE %p, %q, %n, 0 {both}"]
            yield Case("expand-copy", body, f"memmove(p, q, {size})", distance)
    for size in (29, 300):
        for memory in (both, both.replace("(store", "(volatile store")):
            body = [f"%n:_(s64) = G_CONSTANT i64 {size}", f"G_MEMCPY_INLINE %p, %q, %n {memory}"]
            yield Case("expand-copy", body, f"memcpy(p, q, {size})")
    for size in [*SIZES, 255, 256]:
        for byte, value in [("G_TRUNC %a", "a"), ("G_CONSTANT i8 -91", "-91"), ("G_CONSTANT i8 0", "0")]:
            body = [f"%n:_(s64) = G_CONSTANT i64 {size}", f"%b:_(s8) = {byte}"]
            body.append("G_MEMSET %p, %b, %n, 0 :: (store (s8))")
            yield Case("expand-fill", body, f"memset(p, {value}, {size})")


def products() -> Iterator[Case]:
    """Each factor is the code that makes it from the pointer X, and its value in lane i."""
    wide, narrow = load("X0", "<2 x s64>", "X"), load("X0", "<2 x s32>", "X")

    def cut(opcode: str, number: int) -> list[str]:
        return [wide, *splat("Xk", 2, 64, number), f"%X1:_(<2 x s64>) = {opcode} %X0, %Xk"]

    unsigned = [
        ([narrow, "%X1:_(<2 x s64>) = G_ZEXT %X0"], "AT(uint32_t, X, i)"),
        (cut("G_AND", 2**32 - 1), "(AT(uint64_t, X, i) & 0xffffffff)"),
        (cut("G_AND", 0xFFF0), "(AT(uint64_t, X, i) & 0xfff0)"),
        (cut("G_LSHR", 32), "(AT(uint64_t, X, i) >> 32)"),
    ]
    signed = [
        ([narrow, "%X1:_(<2 x s64>) = G_SEXT %X0"], "AT(int32_t, X, i)"),
        (cut("G_ASHR", 35), "(AT(int64_t, X, i) >> 35)"),
    ]
    for factors, constant in [(unsigned, 2654435761), (signed, -1640531535)]:
        for first, x in factors:
            for second, y in [*factors, (splat("X1", 2, 64, constant), f"{constant}LL")]:
                body = [line.replace("%X", "%p") for line in first]
                body += [line.replace("%X", "%q") for line in second]
                body += ["%r:_(<2 x s64>) = G_MUL %p1, %q1", store("<2 x s64>")]
                product = f"(uint64_t){x.replace('X', 'p')} * {y.replace('X', 'q')}"
                model = f"for (int i = 1; i >= 0; i--) AT(uint64_t, p, i) = {product}"
                yield Case("widening-multiply", body, model, is_legalized=True)


def vectors() -> Iterator[Case]:
    for lanes, bits in [(8, 8), (16, 8), (4, 16), (8, 16), (2, 32), (4, 32), (2, 64)]:
        ty, lane, each = f"<{lanes} x s{bits}>", f"uint{bits}_t", f"for (int i = 0; i < {lanes}; i++)"
        body = [load("x", ty, "p"), load("y", ty, "q")]
        body += [*splat("m", lanes, bits, 53), *splat("n", lanes, bits, ~53)]
        body += [f"%s:_({ty}) = G_AND %x, %m", f"%t:_({ty}) = G_AND %y, %n", f"%r:_({ty}) = G_OR %s, %t"]
        model = f"{each} AT({lane}, p, i) = (AT({lane}, p, i) & 53) | (AT({lane}, q, i) & ~53LL)"
        yield Case("select-bits", [*body, store(ty)], model, is_legalized=True)

        body = [load("x", ty, "q"), f"%i:_(s64) = G_CONSTANT i64 {lanes - 1}"]
        body += [f"%r:_(s{bits}) = G_EXTRACT_VECTOR_ELT %x, %i", store(f"s{bits}")]
        yield Case("load-lane", body, f"AT({lane}, p, 0) = AT({lane}, q, {lanes - 1})")
        index = ["%j:_(s64) = G_ZEXT %a", "%k:_(s64) = G_AND %j, %i"]
        body = [*body[:2], *index, body[2].replace("%i", "%k"), body[3]]
        yield Case("load-lane", body, f"AT({lane}, p, 0) = AT({lane}, q, a % {lanes})")
        if lanes * bits == 128:
            body = [*splat("r", lanes, bits, 0), store(ty)]
            yield Case("store-zeros", body, "memset(p, 0, 16)", is_legalized=True)
        for opcode, kind in [("G_ZEXT", "uint"), ("G_SEXT", "int")]:
            for wide in [wide for wide in (16, 32, 64) if wide > bits]:
                count = 128 // wide
                pieces = ", ".join(f"%e{at}:_(s{bits})" for at in range(lanes))
                body = [load("x", ty, "q"), f"{pieces} = G_UNMERGE_VALUES %x"]
                body += [f"%w{at}:_(s{wide}) = {opcode} %e{at}" for at in range(count)]
                inputs = ", ".join(f"%w{at}" for at in range(count))
                result = f"<{count} x s{wide}>"
                body += [f"%r:_({result}) = G_BUILD_VECTOR {inputs}", store(result)]
                model = f"for (int i = 0; i < {count}; i++) AT(int{wide}_t, p, i) = AT({kind}{bits}_t, q, i)"
                yield Case("extend-in-place", body, model)


def halves() -> Iterator[Case]:
    pair = "<2 x s64>"
    cut = ["%c:_(s128) = G_BITCAST %v", "%n:_(s64) = G_CONSTANT i64 64", "%s:_(s128) = G_LSHR %c, %n"]
    body = [load("v", pair, "q"), *cut, "%l:_(s64) = G_TRUNC %c", "%h:_(s64) = G_TRUNC %s"]
    body += [f"%r:_({pair}) = G_BUILD_VECTOR %l, %h", store(pair)]
    yield Case("rejoin-pieces", body, "memcpy(p, q, 16)")
    body = [load("x", "s64", "p"), load("y", "s64", "q"), f"%v:_({pair}) = G_BUILD_VECTOR %x, %y", *cut]
    yield Case("field", [*body, "%r:_(s64) = G_TRUNC %s", store("s64")], "memcpy(p, q, 8)")


def function(name: str, case: Case) -> str:
    arguments = ["%p:_(p0) = COPY $x0", "%q:_(p0) = COPY $x1", "%a:_(s32) = COPY $w2"]
    head = ["---", f"name: {name}", f"legalized: {str(case.is_legalized).lower()}", "tracksRegLiveness: true"]
    body = [f"    {line}" for line in ["liveins: $x0, $x1, $w2", *arguments, *case.body, "RET_ReallyLR"]]
    return "\n".join([*head, "body: |", "  bb.0:", *body, "..."])


def driver(cases: dict[str, Case]) -> Iterator[str]:
    yield DRIVER
    for name, case in cases.items():
        yield f"Function {name};\nstatic void model_{name}(char *p, char *q, int a) {{ {case.model}; }}"
    yield "int main(void) {\n  int faults = 0;"
    for name, case in cases.items():
        yield f'  faults += differs("{name}", {name}, model_{name}, {case.distance});'
    yield "  return faults != 0;\n}"


def main() -> None:
    cases = {f"f{at}": case for at, case in enumerate([*bulk(), *products(), *vectors(), *halves()])}
    outputs = {
        "mir": (function(name, case) for name, case in cases.items()),
        "c": driver(cases),
        "rules": (f"{case.rule} {name}" for name, case in cases.items()),
    }
    print("\n".join(outputs[sys.argv[1]]))


if __name__ == "__main__":
    main()
