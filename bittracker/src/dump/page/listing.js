// The code, with a strip of bits beside each definition. Only the rows in view exist as elements, so the
// size of a function costs little.
/* global html, bitOf, bitName, counterpart, holds, rowsOf */
/* exported Listing */

// These two are in pixels, and style.css agrees with them. The second is the width of a row's mark and strip.
const ROW_HEIGHT = 20;
const TEXT_LEFT = 366;
const SPARE_ROWS = 12;
// With less room than this, the listing scrolls sideways.
const FEWEST_COLUMNS = 32;
const MARKS = { added: "+", removed: "−", declined: "!" };
const SIGNS = { zero: "0", one: "1", unknown: "?", copy: "=", inverted: "~", undefined: "u" };

// How far above the lowest of the alike `lanes` lies the one that has `bit`. It is 0 if none has.
/** @type {(lanes: Lanes | undefined, bit: number) => number} */
function laneOffset(lanes, bit) {
  return lanes && holds(lanes.bits, bit) ? Math.floor((bit - lanes.bits[0]) / lanes.width) * lanes.width : 0;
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
    /** @type {Cursor} */
    this.cursor = {};
    viewport.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.refit()).observe(viewport);
  }

  // How many characters fit beside the strips.
  room() {
    const pen = document.createElement("canvas").getContext("2d");
    const { fontSize, fontFamily } = getComputedStyle(this.viewport);
    pen.font = `${fontSize} ${fontFamily}`;
    return Math.max(Math.floor((this.viewport.clientWidth - TEXT_LEFT) / pen.measureText("0").width) - 1, FEWEST_COLUMNS);
  }

  /** @type {(view: View) => void} */
  show(view) {
    this.view = view;
    this.columns = this.room();
    const { rows, codeColumns } = rowsOf(view, this.columns);
    this.rows = rows;
    this.sheet.style.setProperty("--code-width", `${codeColumns < this.columns ? codeColumns : 0}ch`);
    this.sheet.style.minWidth = `calc(${TEXT_LEFT}px + ${this.columns}ch)`;
    this.sheet.style.height = `${rows.length * ROW_HEIGHT}px`;
  }

  // Lays the rows out for a new size, and keeps the same code at the top.
  refit() {
    if (this.view && this.room() !== this.columns) {
      const top = this.rows[Math.floor(this.viewport.scrollTop / ROW_HEIGHT)];
      this.show(this.view);
      const index = this.rows.findIndex((row) => row.block === top?.block && (!top.inst || row.inst?.id === top.inst.id));
      this.viewport.scrollTop = index * ROW_HEIGHT;
    }
    this.draw();
  }

  // The row of a bit, or else of an instruction, or else of a block's heading.
  /** @type {(cursor: Cursor) => number} */
  rowOf({ register, bit, inst, block }) {
    if (bit === undefined) {
      return this.rows.findIndex((row) => (inst === undefined ? row.block.number === block : row.inst?.id === inst));
    }
    return this.rows.findIndex(({ result, lanes, low, end }) => {
      const lowest = bit - laneOffset(lanes, bit);
      return result?.register === register && low <= lowest && lowest < end;
    });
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

  // The place that lies one strip or instruction below the cursor, or above it if `down` is -1.
  /** @type {(down: number) => Move | undefined} */
  below(down) {
    const isStop = (/** @type {Row} */ row) => row.granule > 0 || (row.inst && row.isFirst);
    const index = this.rowOf(this.cursor);
    const from = this.rows[index];
    const start = from ? index + 1 : Math.ceil(this.viewport.scrollTop / ROW_HEIGHT);
    const to = (down > 0 || !from ? this.rows.slice(start) : this.rows.slice(0, index).reverse()).find(isStop);
    if (!to?.result) return to && { inst: to.inst.id };
    const { bit = 0 } = this.cursor;
    const place = from?.result ? Math.floor((bit - laneOffset(from.lanes, bit) - from.low) / from.granule) : 0;
    const lowest = Math.min(to.low + place * to.granule, to.end - to.granule);
    return { register: to.result.register, bit: lowest + laneOffset(to.lanes, bit) };
  }

  // The bit that lies one place to the left of the cursor, or to its right if `left` is -1.
  /** @type {(left: number) => Move | undefined} */
  beside(left) {
    const { result, granule } = this.rows[this.rowOf(this.cursor)] ?? {};
    if (this.cursor.bit === undefined) return this.cursor.inst === undefined ? this.below(1) : undefined;
    return { register: result.register, bit: Math.max(0, Math.min(this.cursor.bit + left * granule, result.width - 1)) };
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
    if (row.exits) return this.drawHeading(row);
    return html("div", { class: "row source", title: row.source?.file }, html("span", {}, row.text));
  }

  /** @type {(row: Row) => HTMLElement} */
  drawHeading({ block, text, exits, isFirst }) {
    const links = exits.flatMap((edge) => [
      this.link({ block: edge.block }, `bb.${edge.block}`, { tabindex: -1 }),
      !edge.executable && html("span", { class: "dead" }, "(dead)"),
    ]);
    return html("div", { class: ["row", "block", block.number === this.cursor.block && "chosen"] },
      html("b", {}, text),
      isFirst && !block.reached && html("span", { class: "dead" }, "unreached"),
      links.length > 0 && html("span", {}, "→", links));
  }

  /** @type {(row: Row) => HTMLElement} */
  drawInst(row) {
    const { block, inst, mark, isFirst, result, text = "", known } = row;
    const isChosen = result ? result.register === this.cursor.register : inst.id === this.cursor.inst;
    const classes = ["row", mark, isChosen && "chosen", !block.reached && "unreached"];
    return html("div", { class: classes, "data-register": result?.register, "data-inst": inst.id },
      html("span", { class: "mark" }, mark && isFirst ? MARKS[mark] : ""),
      html("span", { class: "strip" }, row.granule > 0 && this.drawBits(row)),
      html("span", { class: "text" }, text),
      known && html("span", { class: "known" }, known));
  }

  // The bit whose lane stands for the alike lanes of `result`: the chosen bit, or one that is equal to it, or else the
  // bit in the same position.
  /** @type {(result: Result) => number} */
  telling(result) {
    const { register, bit, origin } = this.cursor;
    if (result.register === register || !origin) return bit;
    if (result.register === origin.register) return origin.bit;
    const run = result.cell.find(({ of }) => of?.register === origin.register && holds(of.bits, origin.bit));
    return run ? counterpart({ register: result.register, bits: run.bits }, run.of.bits, origin.bit).bit : bit;
  }

  /** @type {(strip: Strip) => HTMLElement[]} */
  drawBits({ result, granule, lanes, low, end }) {
    const offset = lanes ? laneOffset(lanes, this.telling(result)) : 0;
    const count = lanes && (lanes.bits[1] + 1 - lanes.bits[0]) / lanes.width;
    const bits = [
      ...(lanes ? [html("b", { class: "lanes", title: `One of ${count} lanes that are alike` }, `${count}×`)] : []),
      ...(granule > 1 ? [html("b", { class: "lanes", title: `Each box is ${granule} bits` }, `${granule}b`)] : []),
      html("span", { class: "top" }, String(offset + end - 1)),
    ];
    for (let bit = offset + end - granule; bit >= offset + low; bit -= granule) {
      const isCursor = result.register === this.cursor.register && holds([bit, bit + granule - 1], this.cursor.bit);
      const { kind, demanded, origin } = bitOf(result, isCursor ? this.cursor.bit : bit);
      const startsByte = (bit / granule) % 8 === 7;
      const marks = [!demanded && "idle", kind === "unknown" && "origin", startsByte && "byte", isCursor && "cursor"];
      const attributes = { class: ["bit", kind, ...marks], "data-bit": bit, "data-origin": origin && bitName(origin) };
      bits.push(html("i", attributes, SIGNS[kind]));
    }
    return bits;
  }
}
