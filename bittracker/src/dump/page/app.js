// Ties the parts together. The fragment of the URL is the state: every action changes it, and `render` makes the
// page agree with it. Only the theme outlasts a step back in the browser's history.
/* global byId, html, onKeys, targetOf, FunctionHistory, Listing, Graph, Panels, Picker, bitOf, bitName, describeBit */

// How far Shift and an arrow key scroll the code, in pixels.
const SIDEWAYS_STEP = 120;
const KEYS = "In the code, the arrow keys move by bit, and Enter goes to the origin.";
// The ways to say where in a function the reader is. Setting one forgets the others.
/** @type {Move} */
const NOWHERE = { register: undefined, bit: undefined, block: undefined, inst: undefined };

const goBox = /** @type {HTMLInputElement} */ (byId("go"));
const stepper = /** @type {HTMLSelectElement} */ (byId("step"));
/** @type {Index} */
const index = JSON.parse(byId("index").textContent);
const listing = new Listing(byId("listing"), link);
const graph = new Graph(byId("graph"), address);
const panels = new Panels(link, index.reasons);
const picker = new Picker(index.functions,
  (name) => go({ ...NOWHERE, function: name, step: undefined, before: undefined }), () => byId("listing").focus());
/** @type {Shown} */
const shown = {};

function place() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

// The URL of the present place with these changes.
/** @type {(changes: Move) => string} */
function address(changes) {
  const moves = Object.keys(NOWHERE).some((key) => key in changes);
  const entries = Object.entries({ ...place(), ...(moves ? NOWHERE : {}), ...changes });
  const kept = entries.filter(([, value]) => value !== undefined && value !== false);
  return `#${new URLSearchParams(kept.map(([key, value]) => [key, String(value)]))}`;
}

/** @type {Linker} */
function link(changes, text, attributes = {}) {
  return html("a", { href: address(changes), ...attributes }, text);
}

// A small move, such as that of an arrow key, adds nothing to the browser's history.
/** @type {(changes: Move, isSmall?: boolean) => void} */
function go(changes, isSmall = false) {
  window.history[isSmall ? "replaceState" : "pushState"](null, "", address(changes));
  render();
}

/** @type {(text: string | number | undefined, most: number) => number} */
function clamp(text, most) {
  return Math.max(0, Math.min(Number.parseInt(String(text), 10) || 0, most));
}

/** @type {(number: number) => void} */
function showFunction(number) {
  const history = new FunctionHistory(JSON.parse(byId(`function-${number}`).textContent));
  Object.assign(shown, { number, history, view: undefined });
  document.title = `${history.name} · ${index.title}`;
  picker.show(history.name);
  const options = history.steps.map(({ pass, rewrites }, step) => {
    const made = rewrites.filter((rewrite) => rewrite.made).length;
    const declined = rewrites.length > made ? `, ${rewrites.length - made} declined` : "";
    return html("option", {}, `${step + 1}. ${pass} (${made} made${declined})`);
  });
  stepper.replaceChildren(html("option", {}, `Input (steps: ${options.length})`), ...options);
  byId("listing").scrollTop = 0;
}

/** @type {(step: number, isBefore: boolean) => void} */
function showStep(step, isBefore) {
  const { history } = shown;
  const [before, after] = [step > 0 ? history.state(step - 1) : undefined, history.state(step)];
  Object.assign(shown, { step, isBefore, state: isBefore ? before : after });
  const refusals = history.steps[step - 1]?.rewrites.filter((rewrite) => !rewrite.made) ?? [];
  const declined = new Set(refusals.map((rewrite) => rewrite.instruction));
  const other = isBefore ? after : before;
  listing.show({ sources: history.sources, state: shown.state, other, isAfter: !isBefore, declined });
  graph.show(shown.state.blocks);
  byId("rewrites").replaceChildren(...panels.rewrites(history, step));
  stepper.selectedIndex = step;
  ["previous", "before", "after"].forEach((id) => byId(id).toggleAttribute("disabled", step === 0));
  byId("next").toggleAttribute("disabled", step === history.steps.length);
  byId("before").setAttribute("aria-pressed", String(isBefore));
  byId("after").setAttribute("aria-pressed", String(!isBefore));
}

// What a place stands for at this step: a bit, or else an instruction, or else a block. Without a number, the lowest bit
// that is not constant says most.
/** @type {(place: Record<string, string>) => Cursor} */
function cursorAt({ register, bit, block, inst }) {
  const row = listing.rows.find((it) => it.inst && String(it.inst.id) === inst);
  const result = (shown.state.definitions.get(register) ?? row)?.result;
  if (result) {
    const telling = result.cell.find((run) => run.kind !== "constant") || result.cell[0];
    const position = /^\d+$/.test(bit) && Number(bit) < result.width ? Number(bit) : telling.bits[0];
    return { register: result.register, bit: position, origin: bitOf(result, position).origin };
  }
  return row ? { register, inst: row.inst.id } : { register, block: block === undefined ? undefined : Number(block) };
}

// Why a register has no such bit, if it has none.
/** @type {(register: string, bit: string | undefined) => string | undefined} */
function missingBit(register, bit) {
  const width = shown.state.definitions.get(register)?.result.width;
  return Number(bit) >= width ? `${register} has no bit ${bit}: its bits are 0 to ${width - 1}.` : undefined;
}

// Lights a bit's origin and copies, and describes it.
/** @type {(bit: Bit) => void} */
function pointAt({ register, bit }) {
  const result = shown.state.definitions.get(register)?.result;
  const origin = result && bitOf(result, bit).origin;
  listing.light(origin && bitName(origin));
  byId("status").textContent = result ? describeBit(result, bit) : KEYS;
}

// The reader's choice of theme overrides that of an earlier entry in the history.
function keepTheme() {
  shown.theme = shown.chosenTheme ?? place().theme ?? shown.theme;
  if (place().theme !== shown.theme) window.history.replaceState(null, "", address({ theme: shown.theme }));
  document.documentElement.dataset.theme = shown.theme ?? "";
}

// Runs `redraw`, and gives the focus back to the link that had it, or else to that link's panel.
/** @type {(redraw: () => void) => void} */
function keepingFocus(redraw) {
  const focused = document.activeElement;
  const panel = /** @type {HTMLElement} */ (focused.closest("#panels section, #graph"));
  redraw();
  if (panel && !focused.isConnected) {
    const heir = [...panel.querySelectorAll("a")].find((it) => it.getAttribute("href") === focused.getAttribute("href"));
    (heir ?? panel).focus({ preventScroll: true });
  }
}

function render() {
  keepTheme();
  keepingFocus(renderPlace);
}

function renderPlace() {
  const now = place();
  document.querySelector("main").classList.toggle("enlarged", Boolean(now.graph));
  byId("enlarge").textContent = now.graph ? "Shrink" : "Enlarge";
  const named = index.functions.findIndex(({ name }) => name === now.function);
  if (shown.number !== Math.max(named, 0)) showFunction(Math.max(named, 0));
  const step = clamp(now.step, shown.history.steps.length);
  const isBefore = step > 0 && Boolean(now.before);
  // Links carry the whole place, so those that are drawn once for a step depend on this much of it.
  const view = JSON.stringify([step, isBefore, now.theme, now.graph]);
  const isNewView = shown.view !== view;
  if (isNewView) showStep(step, isBefore);
  shown.view = view;

  const cursor = cursorAt(now);
  const hasMoved = JSON.stringify(cursor) !== JSON.stringify(listing.cursor);
  const row = listing.rowOf(cursor);
  const target = row < 0 && isNewView ? listing.rows.findIndex((it) => it.mark) : row;
  listing.cursor = cursor;
  listing.reveal(target);
  listing.draw();
  pointAt(cursor);
  if (listing.rows.length > 0 && (target >= 0 || isNewView)) graph.focus(listing.rows[Math.max(target, 0)].block.number);
  byId("explanation").replaceChildren(...panels.explanation(shown.history, shown.state, cursor));
  // A reader who goes through the cards of a pass would lose their place in the list.
  if (hasMoved && !byId("rewrites").contains(document.activeElement)) byId("panels").scrollTop = 0;
  const complaint = named < 0 && now.function ? `There is no function ${now.function} in this page.` : missingBit(now.register, now.bit);
  if (complaint) byId("status").textContent = complaint;
}

// The place that the reader means by `%7`, `%7:3`, `%7[3]`, `bb.2`, a variable or `f.c:12`, if this step has it.
/** @type {(typed: string) => Move | undefined} */
function placeCalled(typed) {
  const { blocks, definitions, insts } = shown.state;
  const [, block] = typed.match(/^%?bb\.(\d+)/) || [];
  if (block) return blocks.has(Number(block)) ? { block } : undefined;
  const [, name, afterColon, inBrackets] = typed.match(/^%?(.*?)(?::(\d+)|\[(\d+)\])?$/);
  const holder = definitions.get(`%${name}`) ?? [...definitions.values()].find(({ result }) => result.variables?.includes(name));
  if (holder) return { register: holder.result.register, bit: afterColon ?? inBrackets };
  const isLine = (/** @type {Source} */ source) => source?.line === Number(afterColon) && `/${source.file}`.endsWith(`/${name}`);
  const inst = [...insts.values()].find(({ source }) => isLine(shown.history.sources[source]));
  return inst && { inst: inst.id };
}

function goToTyped() {
  const typed = goBox.value.trim();
  const to = placeCalled(typed);
  const complaint = to ? missingBit(String(to.register), String(to.bit)) : `There is no ${typed} at this step.`;
  goBox.setAttribute("aria-invalid", String(Boolean(complaint)));
  if (complaint) {
    byId("status").textContent = complaint;
  } else {
    go(to);
    byId("listing").focus();
  }
}

function wireHeader() {
  const stepTo = (/** @type {number} */ step) => go({ step: clamp(step, shown.history.steps.length) || undefined });
  const isDark = () => (place().theme || (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
  const clicks = {
    previous: () => stepTo(shown.step - 1),
    next: () => stepTo(shown.step + 1),
    before: () => go({ before: 1 }),
    after: () => go({ before: false }),
    theme: () => {
      shown.chosenTheme = isDark() ? "light" : "dark";
      render();
    },
    enlarge: () => go({ graph: !place().graph && "large" }, true),
  };
  Object.entries(clicks).forEach(([id, action]) => byId(id).addEventListener("click", action));
  stepper.addEventListener("change", () => stepTo(stepper.selectedIndex));
  goBox.addEventListener("focus", () => goBox.select());
  onKeys(goBox, () => ({ Enter: goToTyped, Escape: () => byId("listing").focus() }));
  onKeys(document.documentElement, (event) => targetOf(event).matches("input") ? {} : {
    "/": () => byId("search").focus(),
    g: () => goBox.focus(),
    "[": clicks.previous,
    "]": clicks.next,
    b: shown.isBefore ? clicks.after : clicks.before,
  });
}

function wireListing() {
  /** @type {(event: Event) => Cursor | undefined} */
  const under = (event) => {
    const { register, inst } = /** @type {HTMLElement} */ (targetOf(event).closest("[data-inst]"))?.dataset ?? {};
    const { bit } = targetOf(event).dataset;
    if (register) return { register, bit: bit ? Number(bit) : undefined };
    return inst ? { inst: Number(inst) } : undefined;
  };
  const move = (/** @type {Move} */ to) => to && go(to, true);
  const viewport = byId("listing");
  viewport.addEventListener("mouseover", (event) =>
    pointAt(targetOf(event).dataset.bit ? under(event) : listing.cursor));
  viewport.addEventListener("mouseleave", () => pointAt(listing.cursor));
  // A drag that selects text is no click.
  viewport.addEventListener("click", (event) => {
    const { register, bit, inst } = under(event) ?? {};
    if ((register ?? inst) !== undefined && getSelection().isCollapsed) go({ register, bit, inst });
  });
  onKeys(viewport, ({ shiftKey }) => ({
    ArrowUp: () => move(listing.below(-1)),
    ArrowDown: () => move(listing.below(1)),
    ArrowLeft: () => (shiftKey ? viewport.scrollBy(-SIDEWAYS_STEP, 0) : move(listing.beside(1))),
    ArrowRight: () => (shiftKey ? viewport.scrollBy(SIDEWAYS_STEP, 0) : move(listing.beside(-1))),
    Enter: () => {
      const origin = shown.state.chain(listing.cursor).links.pop();
      if (origin) go({ register: origin.register, bit: origin.bit });
    },
    Escape: () => go(NOWHERE),
  }));
}

byId("title").textContent = index.title;
if (index.functions.length === 0) {
  byId("status").textContent = "The input has no functions.";
} else {
  wireHeader();
  wireListing();
  window.addEventListener("hashchange", render);
  render();
}
