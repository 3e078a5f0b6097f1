// Lays the code out in rows of one height. Text that is wider than its column goes on in the next row.
/* global blockTitle, granuleOf, knownText */
/* exported rowsOf */

const BITS_PER_ROW = 32;
// In characters: the widest that the column of instructions gets, and the least room in which the facts stand beside it.
const WIDEST_CODE = 54;
const ROOM_FOR_TWO_COLUMNS = 60;
// The room that one successor needs in a block's heading, and that which the strips add to a heading's row.
const EXIT_WIDTH = 15;
const STRIP_WIDTH = 48;
const CONTINUATION = "  ";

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

// `text` in lines of at most `columns` characters, broken at spaces where it has any.
/** @type {(text: string, columns: number) => string[]} */
function wrapped(text, columns) {
  const lines = [];
  let [indent, start] = ["", 0];
  while (indent.length + text.length - start > columns) {
    const room = text.slice(start, start + columns - indent.length + 1);
    const length = room.lastIndexOf(" ") > 0 ? room.lastIndexOf(" ") : room.length - 1;
    lines.push(indent + room.slice(0, length));
    start += length + Number(room[length] === " ");
    indent = CONTINUATION;
  }
  return [...lines, indent + text.slice(start)];
}

// The strips of a result, from its highest bits down. Lanes that are alike share the strips of the lowest.
/** @type {(result: Result) => Strip[]} */
function stripsOf(result) {
  /** @type {Strip[]} */
  const strips = [];
  /** @type {(low: number, end: number, granule: number, lanes?: Lanes) => void} */
  const add = (low, end, granule, lanes) => {
    for (; low < end; low += BITS_PER_ROW * granule) {
      strips.push({ result, granule, lanes, low, end: Math.min(low + BITS_PER_ROW * granule, end) });
    }
  };
  const granule = granuleOf(result);
  let done = 0;
  for (const lanes of result.lanes ?? []) {
    add(done, lanes.bits[0], granule);
    add(lanes.bits[0], lanes.bits[0] + lanes.width, 1, lanes);
    done = lanes.bits[1] + 1;
  }
  add(done, result.width, granule);
  return strips.reverse();
}

// The rows of one instruction, in `columns` characters of which the code has `codeColumns`.
/** @type {(inst: Instruction, columns: number, codeColumns: number) => Partial<Row>[]} */
function instRows(inst, columns, codeColumns) {
  const isBeside = codeColumns < columns && inst.results.length > 0;
  const code = wrapped(inst.text, isBeside ? codeColumns - 2 : columns);
  /** @type {Partial<Row>[]} */
  const rows = [];
  for (const result of inst.results) {
    const strips = stripsOf(result);
    const known = wrapped(knownText(result), isBeside ? columns - codeColumns : columns);
    const below = isBeside ? 0 : Math.max(code.length - rows.length, 0);
    for (let line = 0; line < Math.max(strips.length, below + known.length); line++) {
      rows.push({ result, ...strips[line], known: known[line - below] });
    }
  }
  code.forEach((text, line) => (rows[line] = { result: inst.results.at(-1), ...rows[line], text }));
  return rows;
}

/** @type {(block: Block, columns: number) => Row[]} */
function headingRows(block, columns) {
  const title = blockTitle(block);
  const room = columns + STRIP_WIDTH - (block.reached ? 0 : "unreached  ".length);
  /** @type {Row[]} */
  const rows = wrapped(title, room).map((text) => ({ block, text, exits: /** @type {Edge[]} */ ([]) }));
  for (const edge of block.successors) {
    const { text, exits } = rows.at(-1);
    if (text.length + 4 + (exits.length + 1) * EXIT_WIDTH > room) rows.push({ block, text: "", exits: [] });
    rows.at(-1).exits.push(edge);
  }
  rows[0].isFirst = true;
  return rows;
}

/** @type {(source: Source | undefined) => string} */
function sourceText(source) {
  if (!source) return "no source line";
  return `${source.file.split("/").pop()}:${source.line}  ${(source.text ?? "").trim().replaceAll("\t", " ")}`;
}

// The rows for text of `columns` characters beside the strips, and how many of those the code takes.
/** @type {(view: View, columns: number) => { rows: Row[], codeColumns: number }} */
function rowsOf({ sources, state, other, isAfter, declined }, columns) {
  let widest = 0;
  for (const { inst } of state.definitions.values()) widest = Math.max(widest, inst.text.length + 2);
  const codeColumns = columns < ROOM_FOR_TWO_COLUMNS ? columns : Math.min(widest, WIDEST_CODE, Math.floor(columns * 0.6));
  /** @type {Row[]} */
  const rows = [];
  for (const block of state.blocks.values()) {
    headingRows(block, columns).forEach((row) => rows.push(row));
    let lastSource = -1;
    for (const [inst, change] of marked(block, state, other, isAfter)) {
      if (sources.length > 0 && inst.source !== lastSource) {
        const source = sources[inst.source];
        wrapped(sourceText(source), columns).forEach((text) => rows.push({ block, source, text }));
        lastSource = inst.source;
      }
      const mark = change || (declined.has(inst.id) ? "declined" : false);
      instRows(inst, columns, codeColumns).forEach((row, line) => rows.push({ ...row, block, inst, mark, isFirst: line === 0 }));
    }
  }
  return { rows, codeColumns };
}
