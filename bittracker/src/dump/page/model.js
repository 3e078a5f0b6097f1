// Reads the JSON of one function, as docs/dump.schema.json describes it. It holds no rule of the analysis: the
// cause of each bit is in the data, and this only follows it.
/* exported FunctionHistory, bitOf, bitName, blockTitle, counterpart, granuleOf, holds, knownText, rangesText */

const MOST_VARIABLES = 3;

/** @type {(bits: Bits, bit: number) => boolean} */
function holds([low, high], bit) {
  return low <= bit && bit <= high;
}

// The bit of `field` that lies at `bit` of `bits`. A field of one bit is repeated.
/** @type {(field: Field, bits: Bits, bit: number) => Bit} */
function counterpart(field, bits, bit) {
  return { register: field.register, bit: Math.min(field.bits[0] + bit - bits[0], field.bits[1]) };
}

/** @type {(bit: Bit) => string} */
function bitName({ register, bit }) {
  return `${register}[${bit}]`;
}

/** @type {(block: Block) => string} */
function blockTitle(block) {
  return `bb.${block.number}${block.name ? "." + block.name : ""}`;
}

// Bits of `result`, spelt as the text dump does.
/** @type {(ranges: Bits[], result: Result) => string} */
function rangesText(ranges, { width, lanes }) {
  /** @type {(some: Bits[]) => string} */
  const list = (some) => `[${some.map(([low, high]) => (low === high ? low : `${high}:${low}`)).reverse().join(",")}]`;
  if (ranges.length === 0) return "none";
  if (ranges.length === 1 && ranges[0][1] - ranges[0][0] + 1 === width) return "all";
  const lane = lanes?.[0].width ?? width;
  const mask = new Array(width).fill(false);
  ranges.forEach(([low, high]) => mask.fill(true, low, high + 1));
  if (lane === width || mask.some((isSet, bit) => isSet !== mask[bit % lane])) return list(ranges);
  const lowest = ranges.filter(([low]) => low < lane);
  return `${list(lowest.map(([low, high]) => [low, Math.min(high, lane - 1)]))} of each ${lane}`;
}

// What stands beside an instruction for one of its results.
/** @type {(result: Result) => string} */
function knownText({ register, variables, width, known }) {
  const names = variables?.length > MOST_VARIABLES ? [...variables.slice(0, MOST_VARIABLES), "..."] : variables;
  return `${names ? `${names.join(", ")} = ` : ""}${register}: ${known}${width > 64 ? ` (${width} bits)` : ""}`;
}

// One bit of a result: its kind, its origin unless it is constant or undefined, and whether it is demanded.
/** @type {(result: Result, bit: number) => { kind: Kind, demanded: boolean, origin?: Bit }} */
function bitOf(result, bit) {
  const run = result.cell.find((it) => holds(it.bits, bit));
  const demanded = result.demanded.some((range) => holds(range, bit));
  switch (run.kind) {
    case "constant":
      return { kind: (BigInt(run.value) >> BigInt(bit - run.bits[0])) & 1n ? "one" : "zero", demanded };
    case "undefined":
      return { kind: run.kind, demanded };
    case "unknown":
      return { kind: run.kind, demanded, origin: { register: result.register, bit } };
    default:
      return { kind: run.kind, demanded, origin: counterpart(run.of, run.bits, bit) };
  }
}

// How many bits of a result are drawn as one: in a long vector, as many as always go together.
/** @type {(result: Result) => number} */
function granuleOf({ width, cell, demanded }) {
  /** @type {(run: Result["cell"][number]) => boolean} */
  const isEven = (run) => run.kind !== "constant" || BigInt(run.value) === 0n;
  const edges = [...cell.map((run) => run.bits), ...demanded].flatMap(([low, high]) => [low, high + 1]);
  let granule = width > 128 && cell.every(isEven) ? 64 : 1;
  while (edges.some((edge) => edge % granule !== 0)) granule /= 2;
  return granule;
}

// The function between two passes.
class State {
  /** @param {State | undefined} previous @param {Changes} changes */
  constructor(previous, changes) {
    /** @type {Map<number, Block>} */
    this.blocks = new Map(previous ? previous.blocks : []);
    changes.blocks.forEach((block) => this.blocks.set(block.number, block));
    const changed = new Map(changes.instructions.map((inst) => [inst.id, inst]));
    /** @type {Map<number, Instruction>} */
    this.insts = new Map();
    /** @type {Map<string, Definition>} */
    this.definitions = new Map();
    for (const block of this.blocks.values()) {
      for (const id of block.instructions) {
        const inst = changed.get(id) || previous.insts.get(id);
        this.insts.set(id, inst);
        inst.results.forEach((result) => this.definitions.set(result.register, { block, inst, result }));
      }
    }
  }

  /** @type {(register: string) => Instruction[]} */
  readers(register) {
    return [...this.insts.values()].filter((inst) => inst.reads.some((read) => read.register === register));
  }

  /** @type {(from: number, to: number) => boolean} */
  isExecutable(from, to) {
    return this.blocks.get(from).successors.some((edge) => edge.block === to && edge.executable);
  }

  // The bits that `start` came through, itself first, and the reason at which they end.
  /** @type {(start: Bit) => { links: (Bit & Definition)[], reason: string }} */
  chain(start) {
    const links = new Map();
    let at = start;
    while (!links.has(bitName(at))) {
      const definition = this.definitions.get(at.register);
      if (!definition) return { links: [...links.values()], reason: "undefined" };
      const { bit } = at;
      links.set(bitName(at), { ...at, ...definition });
      const cause = definition.result.causes.find((it) => holds(it.bits, bit));
      if (cause.reason) return { links: [...links.values()], reason: cause.reason };
      at = counterpart(cause.follows, cause.bits, bit);
    }
    return { links: [...links.values()], reason: "derived" };
  }
}

class FunctionHistory {
  /** @param {FunctionRecord} record */
  constructor(record) {
    this.name = record.demangled ?? record.name;
    this.sources = record.sources;
    this.steps = record.steps;
    this.states = [new State(undefined, record)];
  }

  // The function after `count` steps.
  /** @type {(count: number) => State} */
  state(count) {
    for (let known = this.states.length; known <= count; known++) {
      this.states.push(new State(this.states[known - 1], this.steps[known - 1]));
    }
    return this.states[count];
  }

  // Where a rewrite of a step shows: at its register, or else at its instruction, or else in its block. If the step has
  // both made and removed the instruction, the register that took over stands in.
  /** @type {(rewrite: Rewrite, step: number) => Move} */
  placeOf({ instruction, block, defines, replacement }, step) {
    const [before, after] = [this.state(step - 1), this.state(step)];
    const heir = before.insts.has(instruction) ? undefined : replacement?.replace(/\.\w+$/, "");
    const register = [defines[0], heir].find((it) => after.definitions.has(it)) ?? defines[0];
    return { step, before: false, register, inst: instruction, block };
  }
}
