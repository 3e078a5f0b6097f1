#!/usr/bin/env python3
"""prove_floats.py BEFORE.mir AFTER.mir: asks z3 whether each changed function of one block keeps its results.

The results are what is stored or copied to a physical register. Wherever the first version's are not poison,
the second's must be the same numbers, with the same zeros, or NaNs that are quiet where the first's are.
`nnan`, `ninf`, `nsz` and the denormal switches of `mode:` count.

With `# REALS` in a function's header, the values are real numbers and rounding is an unknown odd function,
which is left out where `contract` or `reassoc` allows. That shows the same terms and no forbidden change of
rounding, but says nothing of zeros' signs, infinities and NaNs. `# NO-MODEL` admits that an opcode has no
model here.
"""

import itertools
import re
import struct
import subprocess
import sys
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

FORMATS = {16: (5, 11), 32: (8, 24), 64: (11, 53)}
LINE = re.compile(r"(?:([%$][\w.]+)(?::\w+\(([^)]+)\))? = )?((?:[a-z]+ )*)(G_\w+|COPY) ?(.*?)(?: ::.*)?")
ARITHMETIC = {"G_FMUL": "mul", "G_FDIV": "div", "G_FMA": "fma", "G_FSQRT": "sqrt"}
OPERATORS = {"G_FADD": "+", "G_FSUB": "-", "G_FMUL": "*"}
INTEGER = {
    "G_ADD": "bvadd",
    "G_AND": "bvand",
    "G_OR": "bvor",
    "G_XOR": "bvxor",
    "G_SHL": "bvshl",
    "G_LSHR": "bvlshr",
}
TO_INTEGRAL = {"G_INTRINSIC_TRUNC": "RTZ", "G_INTRINSIC_ROUND": "RNA", "G_INTRINSIC_ROUNDEVEN": "RNE"}
TO_INTEGRAL |= {"G_FRINT": "RNE", "G_FNEARBYINT": "RNE"}
RELATIONS = {"eq": "fp.eq", "gt": "fp.gt", "ge": "fp.geq", "lt": "fp.lt", "le": "fp.leq"}
# The legalizer's and the front end's names for one instruction.
ALIASES = {"G_AMDGPU_FMED3": "fmed3", "G_AMDGPU_RCP_IFLAG": "rcp"}


class NoModel(Exception):
    pass


@dataclass(frozen=True)
class Inst:
    result: str
    width: int
    marks: frozenset[str]
    opcode: str
    inputs: list[str]
    text: str


@dataclass(frozen=True)
class Value:
    """`bits` is empty for a result of arithmetic, and `number` for a width that is no float's."""

    width: int
    number: str
    bits: str = ""
    signals: str = "false"
    poison: str = "false"


def parse(document: str) -> list[Inst]:
    lines = [line.strip() for line in document.partition("\nbody:")[2].splitlines()]
    if sum(line.startswith("bb.") for line in lines) != 1:
        raise NoModel("control flow")
    insts = []
    for match in filter(None, map(LINE.fullmatch, lines)):
        result, kind, marks, opcode, text = (group or "" for group in match.groups())
        if kind.startswith("<"):
            raise NoModel("a vector")
        if called := re.match(r"intrinsic\(@llvm\.amdgcn\.([\w.]+)\)", text):
            opcode = called[1]
        width = int(kind[1:]) if kind.startswith("s") else 64
        inputs = re.findall(r"[%$][\w.]+", text)
        insts.append(Inst(result, width, frozenset(marks.split()), ALIASES.get(opcode, opcode), inputs, text))
    return insts


def to_float(width: int) -> str:
    return "(_ to_fp {} {})".format(*FORMATS[width])


def special(name: str, width: int) -> str:
    return "(_ {} {} {})".format(name, *FORMATS[width])


def constant(inst: Inst) -> int:
    """The bits of a G_CONSTANT or G_FCONSTANT."""
    kind, word = inst.text.replace("true", "1").replace("false", "0").split()
    if kind not in ("float", "double"):
        return int(word[3:], 16) if kind == "half" else int(word) % (1 << inst.width)
    value = struct.unpack(">d", int(word, 16).to_bytes(8, "big"))[0] if word[:2] == "0x" else float(word)
    return int.from_bytes(struct.pack(">f" if kind == "float" else ">d", value), "big")


def of_bits(width: int, bits: str) -> Value:
    if width not in FORMATS:
        return Value(width, "", bits)
    number, quiet = f"({to_float(width)} {bits})", FORMATS[width][1] - 2
    signals = f"(and (fp.isNaN {number}) (= ((_ extract {quiet} {quiet}) {bits}) #b0))"
    return Value(width, number, bits, signals)


def extreme(is_minimum: bool, a: str, b: str) -> str:
    """A NaN loses, and -0 is below +0."""
    low, high = (a, b) if is_minimum else (b, a)
    is_below = f"(or (fp.lt {low} {high}) (and (fp.eq {low} {high}) (fp.isNegative {low})))"
    return f"(ite (or (fp.isNaN {b}) {is_below}) {a} {b})"


def median(a: str, b: str, c: str) -> str:
    """As AMD's manuals describe the instruction."""
    top = extreme(False, extreme(False, a, b), c)
    rest = f"(ite (fp.eq {top} {b}) {extreme(False, a, c)} {extreme(False, a, b)})"
    ordered = f"(ite (fp.eq {top} {a}) {extreme(False, b, c)} {rest})"
    least = extreme(True, extreme(True, a, b), c)
    return f"(ite (or (fp.isNaN {a}) (fp.isNaN {b}) (fp.isNaN {c})) {least} {ordered})"


def scaled(width: int, number: str, exponent: Value) -> str:
    """The product is exact in a format with a far wider range, and past the clamp nothing changes."""
    size, digits = FORMATS[width][0] + 4, FORMATS[width][1]
    wide, limit = f"((_ sign_extend {64 - exponent.width}) {exponent.bits})", f"(_ bv{1 << size - 3} 64)"
    raised = f"(ite (bvslt {wide} (bvneg {limit})) (bvneg {limit}) {wide})"
    clamped = f"(ite (bvsgt {wide} {limit}) {limit} {raised})"
    field = f"((_ extract {size - 1} 0) (bvadd {clamped} (_ bv{(1 << size - 1) - 1} 64)))"
    power = f"(fp #b0 {field} (_ bv0 {digits - 1}))"
    return f"({to_float(width)} RNE (fp.mul RNE ((_ to_fp {size} {digits}) RNE {number}) {power}))"


class Floats:
    """One query about floating-point numbers."""

    logic = "QF_BVFP"

    def __init__(self, document: str) -> None:
        self.declarations: dict[str, str] = {}
        self.sources: dict[str, set[str]] = {}
        self.normal: set[str] = set()
        switches = {16: "fp64-fp16", 32: "fp32", 64: "fp64-fp16"}
        self.flushed = {
            width
            for width, name in switches.items()
            if re.search(rf"{name}-input-denormals: +false", document)
        }

    def unknown(self, name: str, sort: str) -> str:
        self.declarations[name] = f"(declare-const |{name}| {sort})"
        return f"|{name}|"

    def shared(self, width: int, number: str) -> str:
        """A short name for `number`."""
        if not number.startswith("("):
            return number
        definition = f"(define-fun t{len(self.declarations)} () {special('FloatingPoint', width)} {number})"
        name = self.declarations.setdefault(number, definition).split()[1]
        inherited = (self.sources[part] for part in re.findall(r"\bt\d+", number))
        self.sources[name] = set(re.findall(r"\|.*?\|", number)).union(*inherited)
        return name

    def sum(self, *terms: str) -> str:
        """The solver takes long to see that addition commutes, so the terms are put in order."""
        return f"(fp.add RNE {' '.join(sorted(terms, key=lambda term: sorted(self.sources[term])))})"

    def flush(self, width: int, number: str) -> str:
        if width not in self.flushed or number in self.normal:
            return self.shared(width, number)
        number = self.shared(width, number)
        zero = f"(ite (fp.isNegative {number}) {special('-zero', width)} {special('+zero', width)})"
        self.normal.add(name := self.shared(width, f"(ite (fp.isSubnormal {number}) {zero} {number})"))
        return name

    def exact(self, inst: Inst, inputs: list[Value]) -> Value | None:
        """The result of an instruction that only moves or computes bits."""
        width, bits = inst.width, [value.bits for value in inputs]
        match inst.opcode, inputs:
            case "COPY", []:
                return of_bits(width, self.unknown(inst.inputs[0], f"(_ BitVec {width})"))
            case "COPY" | "G_ANYEXT", [value]:
                return value
            case "G_CONSTANT" | "G_FCONSTANT", []:
                return of_bits(width, f"(_ bv{constant(inst)} {width})")
            case "G_FNEG" | "G_FABS", [value]:
                return Value(width, f"(fp.{inst.opcode[3:].lower()} {value.number})", "", value.signals)
            case "G_XOR", [value, mask] if value.number and mask.bits == f"(_ bv{1 << width - 1} {width})":
                return Value(width, f"(fp.neg {value.number})", "", value.signals)
            case "G_SELECT", [condition, a, b]:
                fields = (a.number, b.number), (a.bits, b.bits), (a.signals, b.signals)
                return Value(
                    width, *(x and y and f"(ite (= {condition.bits} #b1) {x} {y})" for x, y in fields)
                )
            case "G_SEXT" | "G_ZEXT", [value] if value.bits:
                kind = "sign" if inst.opcode == "G_SEXT" else "zero"
                return of_bits(width, f"((_ {kind}_extend {width - value.width}) {value.bits})")
            case "G_TRUNC", _ if all(bits):
                return of_bits(width, f"((_ extract {width - 1} 0) {bits[0]})")
            case opcode, _ if opcode in INTEGER and all(bits):
                return of_bits(width, f"({INTEGER[opcode]} {bits[0]} {bits[1]})")
            case "G_FCMP", _ if predicate := re.match(r"floatpred\(([ou])(eq|[gl][te])\)", inst.text):
                x, y = (self.flush(value.width, value.number) for value in inputs)
                unordered = f"(or (fp.isNaN {x}) (fp.isNaN {y}))" if predicate[1] == "u" else "false"
                return of_bits(1, f"(ite (or {unordered} ({RELATIONS[predicate[2]]} {x} {y})) #b1 #b0)")
            case "G_FPTOSI" | "G_FPTOUI", [value]:
                return of_bits(width, f"((_ fp.to_{inst.opcode[6].lower()}bv {width}) RTZ {value.number})")
        return None

    def rounded(self, inst: Inst, inputs: list[Value]) -> str:
        width, opcode = inst.width, inst.opcode
        numbers = [self.flush(value.width, value.number) if value.number else "" for value in inputs]
        match opcode, numbers:
            case "G_FADD", [a, b]:
                return self.sum(a, b)
            case "G_FSUB", [a, b]:
                return self.sum(a, self.shared(width, f"(fp.neg {b})"))
            case _ if opcode in ARITHMETIC:
                return f"(fp.{ARITHMETIC[opcode]} RNE {' '.join(numbers)})"
            case _, [a] if opcode in TO_INTEGRAL:
                return f"(fp.roundToIntegral {TO_INTEGRAL[opcode]} {a})"
            case "G_FMAD", [a, b, c]:
                return self.sum(self.flush(width, f"(fp.mul RNE {a} {b})"), c)
            case "G_FCANONICALIZE", [a]:
                return a
            case "G_FPEXT" | "G_FPTRUNC", [a]:
                return f"({to_float(width)} RNE {a})"
            case "G_SITOFP" | "G_UITOFP", _:
                convert = to_float(width).replace("to_fp", "to_fp" if opcode[2] == "S" else "to_fp_unsigned")
                return f"({convert} RNE {inputs[0].bits})"
            case "G_FLDEXP", [a, _]:
                return scaled(width, a, inputs[1])
            case "rcp", [a]:
                return f"(fp.div RNE ({to_float(width)} RNE 1.0) {a})"
            case "fmul.legacy", [a, b]:
                has_zero = f"(or (fp.isZero {a}) (fp.isZero {b}))"
                return f"(ite {has_zero} {special('+zero', width)} (fp.mul RNE {a} {b}))"
            case "fmed3", [a, b, c]:
                return median(a, b, c)
            case "G_AMDGPU_FMIN_LEGACY" | "G_AMDGPU_FMAX_LEGACY", [a, b]:
                return f"(ite ({'fp.lt' if 'MIN' in opcode else 'fp.geq'} {a} {b}) {a} {b})"
            case _, [a, b] if opcode.startswith(("G_FMIN", "G_FMAX")):
                if opcode.endswith("IMUM"):
                    is_nan = f"(or (fp.isNaN {a}) (fp.isNaN {b}))"
                else:
                    is_nan = "false" if "IMUM" in opcode else f"(or {inputs[0].signals} {inputs[1].signals})"
                return f"(ite {is_nan} {special('NaN', width)} {extreme('MIN' in opcode, a, b)})"
        raise NoModel(opcode)

    def results(self, insts: list[Inst], flips: dict[str, str]) -> list[Value]:
        """`flips` says, for each result with `nsz`, whether a zero has the other sign."""
        values: dict[str, Value] = {}
        results = []
        for inst in insts:
            inputs = [values[name] for name in inst.inputs if name in values]
            if not inst.result.startswith("%"):
                results.append(inputs[0])
                continue
            value = self.exact(inst, inputs) or Value(
                inst.width, self.flush(inst.width, self.rounded(inst, inputs))
            )
            if inst.opcode in ("G_FMINNUM", "G_FMAXNUM"):
                # These need not make a NaN quiet.
                value = replace(value, signals=f"(or {inputs[0].signals} {inputs[1].signals})")
            if inst.result in flips and value.number:
                number = self.shared(value.width, value.number)
                flipped = f"(ite (and {flips[inst.result]} (fp.isZero {number})) (fp.neg {number}) {number})"
                value = replace(value, number=flipped, bits="")
            poisons = [it.poison for it in inputs]
            if inst.opcode == "G_SELECT":
                poisons[1:] = [f"(ite (= {inputs[0].bits} #b1) {poisons[1]} {poisons[2]})"]
            checked = (
                [value]
                if inst.opcode == "G_SELECT"
                else [value, *inputs[: 1 if inst.opcode == "G_FLDEXP" else 3]]
            )
            for mark, test in ("nnan", "fp.isNaN"), ("ninf", "fp.isInfinite"):
                poisons += [f"({test} {it.number})" for it in checked if it.number and mark in inst.marks]
            values[inst.result] = replace(value, poison=f"(or false {' '.join(poisons)})")
        return results

    def claim(self, before: list[Inst], after: list[Inst]) -> str:
        """Whatever zeros the second version picks, the first has a choice with the same results."""
        free = [[inst.result for inst in insts if "nsz" in inst.marks] for insts in (before, after)]
        new = self.results(after, {name: self.unknown(f"flip{name}", "Bool") for name in free[1]})
        ways = []
        for flips in itertools.product(["false", "true"], repeat=len(free[0])):
            pairs = zip(self.results(before, dict(zip(free[0], flips, strict=True))), new, strict=True)
            ways.append(f"(and true {' '.join(itertools.starmap(self.refines, pairs))})")
        return f"(or false {' '.join(ways)})"

    @staticmethod
    def refines(old: Value, new: Value) -> str:
        same = f"(= {old.bits} {new.bits})" if old.bits and new.bits else f"(= {old.number} {new.number})"
        return f"(or {old.poison} (and (not {new.poison}) {same} (=> {new.signals} {old.signals})))"


class Reals(Floats):
    """One query about real numbers."""

    logic = "QF_UFNRA"

    def round(self, width: int, term: str) -> str:
        self.declarations[f"round{width}"] = f"(declare-fun round{width} (Real) Real)"
        return f"(- (round{width} {term}) (round{width} (- {term})))"

    def is_waived(self, name: str, mark: str, insts: list[Inst]) -> bool:
        """Whether only sums with `mark` read `name`, behind any negations and widenings."""
        return all(
            self.is_waived(inst.result, mark, insts)
            if inst.opcode in ("G_FNEG", "G_FPEXT")
            else mark in inst.marks and inst.opcode in ("G_FADD", "G_FSUB", "G_FMA", "G_FMAD")
            for inst in insts
            if name in inst.inputs
        )

    def terms(self, insts: list[Inst]) -> list[str]:
        values: dict[str, str] = {}
        for inst in insts:
            mark = "contract" if inst.opcode == "G_FMUL" else "reassoc"
            is_exact = mark in inst.marks and self.is_waived(inst.result, mark, insts)
            match inst.opcode, [values[name] for name in inst.inputs if name in values]:
                case "COPY", []:
                    term, is_exact = self.unknown(inst.inputs[0], "Real"), True
                case "COPY" | "G_TRUNC" | "G_ANYEXT" | "G_FPEXT", [term]:
                    is_exact = True
                case "G_FCONSTANT", [] if inst.width == 32:
                    ratio = Fraction(struct.unpack(">f", constant(inst).to_bytes(4, "big"))[0])
                    sign = "-" if ratio < 0 else "+"
                    term, is_exact = f"({sign} 0 (/ {abs(ratio.numerator)} {ratio.denominator}))", True
                case "G_FNEG", [a]:
                    term, is_exact = f"(- {a})", True
                case "G_FADD" | "G_FSUB" | "G_FMUL", [a, b]:
                    term = f"({OPERATORS[inst.opcode]} {a} {b})"
                case "G_FMA" | "G_FMAD", [a, b, c]:
                    is_fused = inst.opcode == "G_FMA" or "contract" in inst.marks
                    term = f"(+ {f'(* {a} {b})' if is_fused else self.round(inst.width, f'(* {a} {b})')} {c})"
                case _:
                    raise NoModel(inst.opcode)
            values[inst.result] = term if is_exact else self.round(inst.width, term)
        return [term for name, term in values.items() if name.startswith("$")]

    def claim(self, before: list[Inst], after: list[Inst]) -> str:
        pairs = zip(self.terms(before), self.terms(after), strict=True)
        return f"(and true {' '.join(f'(= {old} {new})' for old, new in pairs)})"


def verdict(before: str, after: str) -> str:
    query = Reals(before) if "\n# REALS" in before else Floats(before)
    try:
        claim = query.claim(parse(before), parse(after))
    except NoModel as cause:
        return "admitted" if "\n# NO-MODEL" in before else f"no model of {cause}"
    if "\n# NO-MODEL" in before:
        return "'# NO-MODEL' is needless"
    declarations = "\n".join(query.declarations.values())
    script = f"(set-logic {query.logic}) {declarations} (assert (not {claim})) (check-sat)"
    answer = subprocess.run(
        ["z3", "-in", "-T:120"], input=script, capture_output=True, text=True, check=False
    )
    return {"unsat\n": "proved", "sat\n": "refuted"}.get(answer.stdout, answer.stdout + answer.stderr)


def functions(path: str) -> dict[str, str]:
    parts = re.split(r"(?m)^---", Path(path).read_text())
    return {name[1]: part for part in parts if (name := re.search(r"(?m)^name: *(\S+)", part))}


def main() -> None:
    before, after = map(functions, sys.argv[1:])
    changed = [name for name in before if before[name] != after[name]]
    verdicts = set()
    for name in changed:
        verdicts.add(answer := verdict(before[name], after[name]))
        print(f"{name}: {answer}", flush=True)
    sys.exit("proved" not in verdicts or not verdicts <= {"proved", "admitted"})


if __name__ == "__main__":
    main()
