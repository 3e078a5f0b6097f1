// Reads the JSON of one function, as docs/json.md describes it. It holds no rule of the analysis: the
// cause of each bit is in the data, and this only follows it.
/* exported FunctionHistory, bitOf, bitName, blockTitle, holds, rangesText */

function holds([low, high], bit) {
  return low <= bit && bit <= high;
}

// The bit of `field` that lies at `bit` of `bits`. A field of one bit is repeated.
function counterpart(field, bits, bit) {
  return { register: field.register, bit: Math.min(field.bits[0] + bit - bits[0], field.bits[1]) };
}

function bitName({ register, bit }) {
  return `${register}[${bit}]`;
}

function blockTitle(block) {
  return `bb.${block.number}${block.name ? "." + block.name : ""}`;
}

function rangesText(ranges) {
  const parts = ranges.map(([low, high]) => (low === high ? low : `${high}:${low}`));
  return parts.length > 0 ? `[${parts.reverse().join(",")}]` : "none";
}

// One bit of a result: its kind, its origin unless it is constant or undefined, and whether it is demanded.
function bitOf(result, bit) {
  const run = result.cell.find((it) => holds(it.bits, bit));
  const demanded = result.demanded.some((range) => holds(range, bit));
  switch (run.kind) {
    case "constant":
      return { kind: (BigInt(run.value) >> BigInt(bit - run.bits[0])) % BigInt(2) ? "one" : "zero", demanded };
    case "undefined":
      return { kind: run.kind, demanded };
    case "unknown":
      return { kind: run.kind, demanded, origin: { register: result.register, bit } };
    default:
      return { kind: run.kind, demanded, origin: counterpart(run.of, run.bits, bit) };
  }
}

// The function between two passes.
class State {
  constructor(previous, changes) {
    this.blocks = new Map(previous ? previous.blocks : []);
    changes.blocks.forEach((block) => this.blocks.set(block.number, block));
    const changed = new Map(changes.instructions.map((inst) => [inst.id, inst]));
    this.insts = new Map();
    this.homes = new Map();
    this.definitions = new Map();
    for (const block of this.blocks.values()) {
      for (const id of block.instructions) {
        const inst = changed.get(id) || previous.insts.get(id);
        this.insts.set(id, inst);
        this.homes.set(id, block);
        inst.results.forEach((result) => this.definitions.set(result.register, { block, inst, result }));
      }
    }
  }

  readers(register) {
    return [...this.insts.values()].filter((inst) => inst.reads.some((read) => read.register === register));
  }

  isExecutable(from, to) {
    return this.blocks.get(from).successors.some((edge) => edge.block === to && edge.executable);
  }

  // The bits that `start` came through, itself first, and the reason at which they end.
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
  constructor(record) {
    this.name = record.name;
    this.sources = record.sources;
    this.steps = record.steps;
    this.states = [new State(undefined, record)];
  }

  // The function after `count` steps.
  state(count) {
    for (let known = this.states.length; known <= count; known++) {
      this.states.push(new State(this.states[known - 1], this.steps[known - 1]));
    }
    return this.states[count];
  }
}
