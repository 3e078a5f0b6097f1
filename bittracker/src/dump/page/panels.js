// The side panels: the explanation of a bit, and the rewrites of a pass.
/* global html, nonEmpty, bitOf, bitName, blockTitle, holds, rangesText */
/* exported Panels, describeBit */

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

function pair(left, right) {
  return html("li", { class: "pair" }, html("code", {}, left), html("code", {}, right));
}

class Panels {
  // `link` makes a link to a place in the page. `reasons` says what the end of a chain means.
  constructor(link, reasons) {
    this.link = link;
    this.reasons = reasons;
  }

  explanation(history, state, cursor) {
    const definition = state.definitions.get(cursor.register);
    if (!definition) {
      const hint = cursor.register
        ? `${cursor.register} is not defined at this step.`
        : "Point at a bit to light its origin and its copies. Click it to see why it has its value.";
      return [html("h2", {}, "Explanation"), html("p", { class: "hint" }, hint)];
    }
    const { block, inst, result } = definition;
    const readers = state.readers(result.register);
    return [
      html("h2", {}, describeBit(result, cursor.bit)),
      html("ul", {},
        pair("in", blockTitle(block)), pair("known", result.known), pair("demanded", rangesText(result.demanded))),
      html("h3", {}, "Why"),
      ...this.why(state, cursor),
      html("h3", {}, "Demanded by"),
      nonEmpty(readers.map((reader) => this.reader(reader, cursor)), "Nothing reads it."),
      html("h3", {}, "Rewrites of it and its readers"),
      nonEmpty(this.rewritesOf(history, new Set([inst, ...readers].map((it) => it.id))), "No rule matches."),
    ];
  }

  why(state, cursor) {
    const { links, reason } = state.chain(cursor);
    const { phrase, restsOnInputs } = this.reasons[reason];
    const { block, inst } = links[links.length - 1];
    const steps = links.map(({ register, bit, inst: { text } }) =>
      pair(this.link({ register, bit }, bitName({ register, bit })), text));
    const inputs = restsOnInputs ? inst.reads.map((read) => this.input(state, block, read)) : [];
    return [html("ul", {}, steps), html("p", { class: "verdict" }, phrase), html("ul", {}, inputs)];
  }

  input(state, block, { register, predecessor }) {
    const definition = state.definitions.get(register);
    let text = definition ? definition.result.known : "undef";
    if (predecessor !== undefined) {
      text += ` from bb.${predecessor}${state.isExecutable(predecessor, block.number) ? "" : " (dead)"}`;
    }
    return pair(this.link({ register }, register), text);
  }

  reader(inst, { register, bit }) {
    const ranges = inst.reads.filter((read) => read.register === register).map((read) => read.demanded);
    const item = pair([...new Set(ranges.map(rangesText))].join(" "), this.link({ inst: inst.id }, inst.text));
    item.classList.toggle("hint", !ranges.flat().some((range) => holds(range, bit)));
    return item;
  }

  rewritesOf(history, ids) {
    return history.steps.flatMap((step, index) =>
      step.rewrites.filter((it) => ids.has(it.instruction)).map((it) => this.rewrite(it, index + 1)));
  }

  rewrites(history, number) {
    if (number === 0) {
      const hint = history.steps.length > 0
        ? "This is the input. Step through the passes with the arrows above, or with [ and ]."
        : "No pass rewrites this function.";
      return [html("h2", {}, "Rewrites"), html("p", { class: "hint" }, hint)];
    }
    const { pass, rewrites } = history.steps[number - 1];
    const items = rewrites.map((rewrite) => this.rewrite(rewrite, number));
    return [html("h2", {}, `Rewrites of ${pass}`), nonEmpty(items, "The pass gave no reasons.")];
  }

  rewrite({ instruction, rule, reason, obstacle, before, after }, step) {
    return html("li", { class: "rewrite" },
      html("b", { class: obstacle && "dead" }, obstacle ? "Declined " : "Made "),
      this.link({ step, inst: instruction, before: false }, rule),
      `: ${reason}`,
      html("code", { class: "old" }, `− ${before}`),
      after.map((line) => html("code", { class: "new" }, `+ ${line}`)),
      obstacle && html("p", { class: "verdict" }, `${obstacle.kind}: ${obstacle.text}`));
  }
}
