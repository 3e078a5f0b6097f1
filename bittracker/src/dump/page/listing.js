// The code, with a strip of bits beside each definition. Only the rows in view exist as elements, so the
// size of a function costs little.
/* global html, bitOf, bitName, blockTitle, granuleOf */
/* exported Listing */

const ROW_HEIGHT = 20;
const SPARE_ROWS = 12;
const BITS_PER_ROW = 32;
const WIDEST_CODE = 50;
const MARKS = { added: "+", removed: "−", declined: "!" };
const SIGNS = { zero: "0", one: "1", unknown: "?", copy: "=", inverted: "~", undefined: "u" };

// `other` is the state on the other side of the pass, if there is one, and `declined` has the ids of the
// instructions that the pass tried in vain to rewrite.
/** @typedef {{ sources: Source[], state: State, other?: State, isAfter: boolean, declined: Set<number> }} View */

// The instructions of `block` as [instruction, mark]. After a pass, those that it removed or changed stay
// in sight as bare text. Before it, they are only marked.
/** @type {(block: Block, state: State, other: State | undefined, isAfter: boolean) => [Instruction, Mark][]} */
function marked(block, state, other, isAfter) {
  // A lost kill flag is no change worth two rows.
  const gist = (/** @type {Instruction} */ inst) => inst?.text.replaceAll("killed ", "");
  /** @type {(inst: Instruction, from: State) => boolean} */
  const differs = (inst, from) => gist(inst) !== gist(from.insts.get(inst.id));
  const insts = block.instructions.map((id) => state.insts.get(id));
  if (!other || !isAfter) return insts.map((inst) => [inst, other && differs(inst, other) ? "removed" : false]);
  const old = other.blocks.get(block.number).instructions.map((id) => other.insts.get(id));
  /** @type {[Instruction, Mark][]} */
  const merged = [];
  let next = 0;
  const takeRemoved = () => {
    for (; next < old.length && differs(old[next], state); next++) {
      merged.push([{ ...old[next], results: [] }, "removed"]);
    }
  };
  for (const inst of insts) {
    takeRemoved();
    const isNew = differs(inst, other);
    merged.push([inst, isNew ? "added" : false]);
    if (!isNew) next++;
  }
  takeRemoved();
  return merged;
}

// One row for each stretch of a result's bits, from the highest down.
/** @type {(result: Result) => Strip[]} */
function stripRows(result) {
  const granule = granuleOf(result);
  const rows = [];
  for (let low = 0; low < result.width; low += BITS_PER_ROW * granule) {
    rows.unshift({ result, granule, low, end: Math.min(low + BITS_PER_ROW * granule, result.width) });
  }
  return rows;
}

/** @type {(view: View) => Row[]} */
function rowsOf({ sources, state, other, isAfter, declined }) {
  const rows = [];
  for (const block of state.blocks.values()) {
    rows.push({ block });
    let lastSource;
    for (const [inst, change] of marked(block, state, other, isAfter)) {
      const mark = change || (declined.has(inst.id) && "declined");
      if (inst.source !== undefined && inst.source !== lastSource) {
        rows.push({ block, source: sources[inst.source] });
        lastSource = inst.source;
      }
      const strips = inst.results.length > 0 ? inst.results.flatMap(stripRows) : [{}];
      strips.forEach((strip, index) => rows.push({ block, inst, mark, isFirst: index === 0, ...strip }));
    }
  }
  return rows;
}

class Listing {
  // `link` makes a link to a place in the page.
  /** @param {HTMLElement} viewport @param {Linker} link */
  constructor(viewport, link) {
    this.viewport = viewport;
    this.sheet = viewport.querySelector("div");
    this.link = link;
    /** @type {Row[]} */
    this.rows = [];
    /** @type {Bit} */
    this.cursor = {};
    viewport.addEventListener("scroll", () => this.draw());
    window.addEventListener("resize", () => this.draw());
  }

  /** @type {(view: View) => void} */
  show(view) {
    this.rows = rowsOf(view);
    const widths = this.rows.filter((row) => row.result).map((row) => row.inst.text.length);
    const widest = widths.reduce((most, width) => Math.max(most, width), 0);
    this.sheet.style.setProperty("--code-width", `${Math.min(widest, WIDEST_CODE) + 3}ch`);
    this.sheet.style.height = `${this.rows.length * ROW_HEIGHT}px`;
  }

  /** @type {(bit: Bit) => number} */
  rowOf({ register, bit }) {
    return this.rows.findIndex((it) => it.result && it.result.register === register && it.low <= bit && bit < it.end);
  }

  // Scrolls to a row unless it is in view.
  /** @type {(index: number) => void} */
  reveal(index) {
    const { scrollTop, clientHeight } = this.viewport;
    const top = index * ROW_HEIGHT;
    if (index >= 0 && (top < scrollTop || top + ROW_HEIGHT > scrollTop + clientHeight)) {
      this.viewport.scrollTop = top - clientHeight / 3;
    }
  }

  // The bit that lies `down` strips below the cursor and `left` places to its left.
  /** @type {(down: number, left: number) => Bit | undefined} */
  neighbour(down, left) {
    const index = this.rowOf(this.cursor);
    const from = this.rows[index];
    /** @type {(row: Row, bit: number) => Bit} */
    const at = (row, bit) => ({ register: row.result.register, bit });
    if (!from) {
      const first = this.rows.slice(Math.ceil(this.viewport.scrollTop / ROW_HEIGHT)).find((row) => row.result);
      return first && at(first, first.low);
    }
    if (down === 0) {
      return at(from, Math.max(0, Math.min(this.cursor.bit + left * from.granule, from.result.width - from.granule)));
    }
    const ahead = down > 0 ? this.rows.slice(index + 1) : this.rows.slice(0, index).reverse();
    const to = ahead.find((row) => row.result);
    const place = Math.floor((this.cursor.bit - from.low) / from.granule);
    return to && at(to, Math.min(to.low + place * to.granule, to.end - to.granule));
  }

  // Lights the bit named `origin` and every copy of it.
  /** @type {(origin: string | undefined) => void} */
  light(origin) {
    this.origin = origin;
    for (const bit of this.sheet.querySelectorAll("[data-origin]")) {
      bit.classList.toggle("lit", bit.getAttribute("data-origin") === origin);
    }
  }

  draw() {
    const { scrollTop, clientHeight } = this.viewport;
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const end = Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS;
    this.sheet.style.paddingTop = `${first * ROW_HEIGHT}px`;
    this.sheet.replaceChildren(...this.rows.slice(first, end).map((row) => this.drawRow(row)));
    this.light(this.origin);
  }

  /** @type {(row: Row) => HTMLElement} */
  drawRow(row) {
    if (row.inst) return this.drawInst(row);
    if (!row.source) return this.drawHeading(row.block);
    const { file, line, text } = row.source;
    const place = `${file.split("/").pop()}:${line}`;
    return html("div", { class: "row source", title: file }, html("span", {}, `${place}  ${(text || "").trim()}`));
  }

  /** @type {(block: Block) => HTMLElement} */
  drawHeading(block) {
    const exits = block.successors.flatMap((edge) => [
      this.link({ block: edge.block }, `bb.${edge.block}`, { tabindex: -1 }),
      !edge.executable && html("span", { class: "dead" }, "(dead)"),
    ]);
    return html("div", { class: "row block" },
      html("b", {}, blockTitle(block)),
      !block.reached && html("span", { class: "dead" }, "unreached"),
      exits.length > 0 && html("span", {}, "→", exits));
  }

  /** @type {(row: Row) => HTMLElement} */
  drawInst(row) {
    const { block, inst, mark, isFirst, result } = row;
    const isChosen = result && result.register === this.cursor.register;
    const classes = ["row", mark, isChosen && "chosen", !block.reached && "unreached"];
    const known = result && row.end === result.width && `${result.register}: ${result.known}`;
    return html("div", { class: classes, "data-register": result && result.register },
      html("span", { class: "mark" }, mark && isFirst ? MARKS[mark] : ""),
      html("span", { class: "strip" }, result && this.drawBits(row)),
      html("span", { class: "text", title: inst.text }, isFirst ? inst.text : ""),
      known && html("span", { class: "known", title: known }, known));
  }

  /** @type {(strip: Strip) => HTMLElement[]} */
  drawBits({ result, granule, low, end }) {
    const bits = [html("span", { class: "top" }, String(end - 1))];
    for (let bit = end - granule; bit >= low; bit -= granule) {
      const { kind, demanded, origin } = bitOf(result, bit);
      const isCursor = result.register === this.cursor.register && bit === this.cursor.bit;
      const startsByte = (bit / granule) % 8 === 7;
      const marks = [!demanded && "idle", kind === "unknown" && "origin", startsByte && "byte", isCursor && "cursor"];
      const attributes = { class: ["bit", kind, ...marks], "data-bit": bit, "data-origin": origin && bitName(origin) };
      bits.push(html("i", attributes, SIGNS[kind]));
    }
    return bits;
  }
}
