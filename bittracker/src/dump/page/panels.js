// The side panels: the explanation of a bit, and the rewrites of a pass.
/* global html, nonEmpty, bitOf, bitName, blockTitle, holds, rangesText */
/* exported Panels, describeBit */

/** @type {(result: Result, bit: number) => string} */
function describeBit(result, bit) {
  const { kind, demanded, origin } = bitOf(result, bit);
  const value = {
    zero: () => "= 0",
    one: () => "= 1",
    unknown: () => "is unknown",
    undefined: () => "has no value",
    copy: () => `= ${bitName(origin)}`,
    inverted: () => `= ~${bitName(origin)}`,
  }[kind]();
  return `${bitName({ register: result.register, bit })} ${value}, ${demanded ? "demanded" : "not demanded"}`;
}

/** @type {(left: Child, right: Child) => HTMLElement} */
function pair(left, right) {
  return html("li", { class: "pair" }, html("code", {}, left), html("code", {}, right));
}

class Panels {
  // `link` makes a link to a place in the page. `reasons` says what the end of a chain means.
  /** @param {Linker} link @param {Reasons} reasons */
  constructor(link, reasons) {
    this.link = link;
    this.reasons = reasons;
  }

  /** @type {(history: FunctionHistory, state: State, cursor: Cursor) => HTMLElement[]} */
  explanation(history, state, cursor) {
    const definition = state.definitions.get(cursor.register);
    if (!cursor.register && cursor.inst !== undefined) return this.instruction(state, state.insts.get(cursor.inst));
    if (!cursor.register) {
      const hint = "Point at a bit to light its origin and its copies. Click it to see why it has its value.";
      return [html("h2", {}, "Explanation"), html("p", { class: "hint" }, hint)];
    }
    const rewrites = [
      html("h3", {}, "Rewrites that touch it"),
      nonEmpty(this.rewritesOf(history, cursor.register), "No rule offers anything."),
    ];
    if (!definition) return [html("h2", {}, `${cursor.register} is not defined at this step`), ...rewrites];
    const { block, result } = definition;
    const readers = state.readers(result.register);
    return [
      html("h2", {}, describeBit(result, cursor.bit)),
      html("ul", {},
        pair("in", blockTitle(block)),
        result.variables && pair("holds", result.variables.join(", ")),
        pair("width", `${result.width} bits`),
        pair("known", result.known),
        pair("demanded", rangesText(result.demanded, result))),
      html("h3", {}, "Why"),
      ...this.why(state, cursor),
      html("h3", {}, "Demanded by"),
      nonEmpty(readers.map((reader) => this.reader(reader, result, cursor.bit)), "Nothing reads it."),
      ...rewrites,
    ];
  }

  // An instruction that writes no register, such as a store or a branch, and the bits that it needs.
  /** @type {(state: State, inst: Instruction | undefined) => HTMLElement[]} */
  instruction(state, inst) {
    if (!inst || inst.results.length > 0) return [html("h2", {}, "This pass replaced or removed the instruction")];
    const reads = inst.reads.filter(({ register }) => state.definitions.has(register)).map(({ register, demanded }) =>
      pair(this.link({ register, bit: demanded[0]?.[0] }, register), rangesText(demanded, state.definitions.get(register).result)));
    return [html("h2", {}, html("code", {}, inst.text)), html("h3", {}, "Demands"), nonEmpty(reads, "It reads no virtual register.")];
  }

  /** @type {(state: State, cursor: Bit) => HTMLElement[]} */
  why(state, cursor) {
    const { links, reason } = state.chain(cursor);
    const { phrase, restsOnInputs } = this.reasons[reason];
    const { block, inst } = links[links.length - 1];
    const steps = links.map(({ register, bit, inst: { text } }) =>
      pair(this.link({ register, bit }, bitName({ register, bit })), text));
    const inputs = restsOnInputs ? inst.reads.map((read) => this.input(state, block, read)) : [];
    return [html("ul", {}, steps), html("p", { class: "verdict" }, phrase), html("ul", {}, inputs)];
  }

  /** @type {(state: State, block: Block, read: Read) => HTMLElement} */
  input(state, block, { register, predecessor }) {
    const definition = state.definitions.get(register);
    let text = definition ? definition.result.known : "undef";
    if (predecessor !== undefined) {
      text += ` from bb.${predecessor}${state.isExecutable(predecessor, block.number) ? "" : " (dead)"}`;
    }
    return pair(this.link({ register }, register), text);
  }

  /** @type {(inst: Instruction, result: Result, bit: number) => HTMLElement} */
  reader(inst, result, bit) {
    const ranges = inst.reads.filter((read) => read.register === result.register).map((read) => read.demanded);
    const texts = new Set(ranges.map((each) => rangesText(each, result)));
    const item = pair([...texts].join(" "), this.link({ inst: inst.id }, inst.text));
    item.classList.toggle("hint", !ranges.flat().some((range) => holds(range, bit)));
    return item;
  }

  /** @type {(history: FunctionHistory, register: string) => HTMLElement[]} */
  rewritesOf(history, register) {
    const touches = (/** @type {Rewrite} */ it) => [...it.defines, ...it.uses, ...it.frees].includes(register);
    return history.steps.flatMap((step, index) => this.byRule(history, step.rewrites.filter(touches), index + 1));
  }

  /** @type {(history: FunctionHistory, number: number) => HTMLElement[]} */
  rewrites(history, number) {
    if (number === 0) {
      const hint = history.steps.length > 0
        ? "This is the input. Step through the passes with the arrows above, or with [ and ]."
        : "No pass rewrites this function.";
      return [html("h2", {}, "Rewrites"), html("p", { class: "hint" }, hint)];
    }
    const { pass, rewrites } = history.steps[number - 1];
    const heading = html("h2", {}, `Step ${number}: ${pass}`);
    return [heading, nonEmpty(this.byRule(history, rewrites, number), "The pass gave no reasons.")];
  }

  // The rewrites of one step, with the reason of each rule said once. Those that were made come first.
  /** @type {(history: FunctionHistory, rewrites: Rewrite[], step: number) => HTMLElement[]} */
  byRule(history, rewrites, step) {
    /** @type {Map<string, Rewrite[]>} */
    const groups = new Map();
    for (const rewrite of [...rewrites].sort((a, b) => Number(b.made) - Number(a.made))) {
      const key = `${rewrite.rule} ${rewrite.obstacle?.kind}`;
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(rewrite);
    }
    return [...groups.values()].map((group) => {
      const { rule, reason, obstacle } = group[0];
      return html("li", { class: "rule" },
        html("b", { class: obstacle && "dead" }, obstacle ? "Declined " : "Made "),
        html("code", {}, rule),
        `${group.length > 1 ? ` ×${group.length}` : ""}: ${reason}`,
        obstacle && [", but ", html("b", {}, obstacle.text)],
        group.map((rewrite) => this.card(rewrite, history.placeOf(rewrite, step))));
    });
  }

  /** @type {(rewrite: Rewrite, place: Move) => HTMLElement} */
  card({ made, before, after, replacement, frees, costs }, place) {
    const link = this.link(place, "", { class: ["rewrite", !made && "declined"] });
    const lines = replacement ? [`its readers read ${replacement}`] : after;
    link.append(html("code", { class: "old" }, `− ${before}`));
    link.append(...lines.map((line) => html("code", { class: "new" }, `+ ${line}`)));
    if (frees.length > 0) link.append(html("code", { class: "hint" }, `  frees ${frees.join(", ")}`));
    if (costs) link.append(html("code", { class: "hint" }, `  cost ${costs.before} before, ${costs.after} after`));
    return link;
  }
}
