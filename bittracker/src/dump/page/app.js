// Ties the parts together. The fragment of the URL is the only state: every action changes it, and
// `render` makes the page agree with it.
/* global byId, html, FunctionHistory, Listing, Graph, Panels, bitOf, bitName, describeBit, granuleOf */

const MOST_MATCHES = 500;
const KEYS = "In the code, the arrow keys move by bit, and Enter goes to the origin.";
// The ways to say where in a function the reader is. Setting one forgets the others.
/** @type {Move} */
const NOWHERE = { register: undefined, bit: undefined, block: undefined, inst: undefined };

const search = /** @type {HTMLInputElement} */ (byId("search"));
const goBox = /** @type {HTMLInputElement} */ (byId("go"));
const stepper = /** @type {HTMLSelectElement} */ (byId("step"));
/** @type {Index} */
const index = JSON.parse(byId("index").textContent);
const listing = new Listing(byId("listing"), link);
const graph = new Graph(byId("graph"), address);
const panels = new Panels(link, index.reasons);
// What is on show.
/** @type {{ number?: number, history?: FunctionHistory, step?: number, isBefore?: boolean, state?: State, view?: string }} */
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
  search.value = history.name;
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

// The chosen bit, and the row to show. Without a bit, the lowest that is not constant says most.
/** @type {(place: Record<string, string>) => { cursor: Bit, row: number }} */
function locate({ register, bit, block, inst }) {
  const byInst = listing.rows.findIndex((row) => row.inst && String(row.inst.id) === inst);
  const result = (shown.state.definitions.get(register) ?? listing.rows[byInst])?.result;
  if (result) {
    const telling = result.cell.find((run) => run.kind !== "constant") || result.cell[0];
    const position = bit === undefined ? telling.bits[0] : clamp(bit, result.width - 1);
    const cursor = { register: result.register, bit: position - (position % granuleOf(result)) };
    return { cursor, row: listing.rowOf(cursor) };
  }
  const byBlock = listing.rows.findIndex((row) => String(row.block.number) === block);
  return { cursor: { register }, row: Math.max(byInst, byBlock) };
}

// Lights a bit's origin and copies, and describes it.
/** @type {(bit: Bit) => void} */
function pointAt({ register, bit }) {
  const result = shown.state.definitions.get(register)?.result;
  const origin = result && bitOf(result, bit).origin;
  listing.light(origin && bitName(origin));
  byId("status").textContent = result ? describeBit(result, bit) : KEYS;
}

function render() {
  const now = place();
  document.documentElement.dataset.theme = now.theme || "";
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

  const { cursor, row } = locate(now);
  const target = row < 0 && isNewView ? listing.rows.findIndex((it) => it.mark) : row;
  listing.cursor = cursor;
  listing.reveal(target);
  listing.draw();
  pointAt(cursor);
  if (listing.rows.length > 0) graph.focus(listing.rows[Math.max(target, 0)].block.number);
  byId("explanation").replaceChildren(...panels.explanation(shown.history, shown.state, cursor));
  if (named < 0 && now.function) byId("status").textContent = `There is no function ${now.function} in this page.`;
}

/** @type {(query: string) => void} */
function showMatches(query) {
  const matches = index.functions.filter(({ name }) => name.toLowerCase().includes(query.toLowerCase()));
  const items = matches.slice(0, MOST_MATCHES).map(({ name, size }, number) =>
    html("li", { id: `match-${number}`, role: "option", "data-name": name },
      html("span", {}, name), html("small", {}, `${size} instructions`)));
  const rest = matches.length === 0 ? "No function matches." : `Type to find ${matches.length - items.length} more.`;
  const isWhole = items.length > 0 && items.length === matches.length;
  byId("matches").replaceChildren(...items, ...(isWhole ? [] : [html("li", { class: "hint" }, rest)]));
  setPickerOpen(true);
  highlightMatch(items[0]);
}

/** @type {(isOpen: boolean) => void} */
function setPickerOpen(isOpen) {
  byId("matches").hidden = !isOpen;
  search.setAttribute("aria-expanded", String(isOpen));
  if (!isOpen) search.value = shown.history.name;
}

/** @type {(item: Element | null) => void} */
function highlightMatch(item) {
  if (!item || !item.id) return;
  for (const other of byId("matches").children) other.setAttribute("aria-selected", String(other === item));
  search.setAttribute("aria-activedescendant", item.id);
  item.scrollIntoView({ block: "nearest" });
}

/** @type {(item: Element | null) => void} */
function pick(item) {
  if (!item || !item.id) return;
  go({ ...NOWHERE, function: item.getAttribute("data-name"), step: undefined, before: undefined });
  byId("listing").focus();
}

/** @type {(event: Event) => HTMLElement} */
function targetOf(event) {
  return /** @type {HTMLElement} */ (event.target);
}

// Runs the action for a key. `actions` gives the table of them, and is asked at each key.
/** @type {(element: HTMLElement, actions: (event: Event) => Record<string, () => void>) => void} */
function onKeys(element, actions) {
  element.addEventListener("keydown", (event) => {
    const action = actions(event)[event.key];
    if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action();
    }
  });
}

function wirePicker() {
  search.addEventListener("focus", () => {
    search.select();
    showMatches("");
  });
  search.addEventListener("input", () => showMatches(search.value));
  search.addEventListener("blur", () => setPickerOpen(false));
  // The box must keep the focus, or the list would close before the click.
  byId("matches").addEventListener("mousedown", (event) => event.preventDefault());
  byId("matches").addEventListener("click", (event) => pick(targetOf(event).closest("li")));
  onKeys(search, () => {
    const current = byId("matches").querySelector('[aria-selected="true"]');
    return {
      ArrowDown: () => highlightMatch(current && current.nextElementSibling),
      ArrowUp: () => highlightMatch(current && current.previousElementSibling),
      Enter: () => pick(current),
      Escape: () => byId("listing").focus(),
    };
  });
}

function goToTyped() {
  const typed = goBox.value.trim();
  const [, block] = typed.match(/^%?bb\.(\d+)/) || [];
  const [, name, bit] = typed.match(/^%?(.*?)(?::(\d+))?$/);
  const exists = block ? shown.state.blocks.has(Number(block)) : shown.state.definitions.has(`%${name}`);
  goBox.setAttribute("aria-invalid", String(!exists));
  if (!exists) {
    byId("status").textContent = `There is no ${typed} at this step.`;
    return;
  }
  go(block ? { block } : { register: `%${name}`, bit });
  byId("listing").focus();
}

function wireHeader() {
  const stepTo = (/** @type {number} */ step) => go({ step: clamp(step, shown.history.steps.length) || undefined });
  const isDark = () => (place().theme || (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
  const clicks = {
    previous: () => stepTo(shown.step - 1),
    next: () => stepTo(shown.step + 1),
    before: () => go({ before: 1 }),
    after: () => go({ before: false }),
    theme: () => go({ theme: isDark() ? "light" : "dark" }, true),
    enlarge: () => go({ graph: !place().graph && "large" }, true),
  };
  Object.entries(clicks).forEach(([id, action]) => byId(id).addEventListener("click", action));
  stepper.addEventListener("change", () => stepTo(stepper.selectedIndex));
  goBox.addEventListener("focus", () => goBox.select());
  onKeys(goBox, () => ({ Enter: goToTyped, Escape: () => byId("listing").focus() }));
  onKeys(document.documentElement, (event) => targetOf(event).matches("input") ? {} : {
    "/": () => search.focus(),
    g: () => goBox.focus(),
    "[": clicks.previous,
    "]": clicks.next,
    b: shown.isBefore ? clicks.after : clicks.before,
  });
}

function wireListing() {
  /** @type {(event: Event) => Bit | undefined} */
  const under = (event) => {
    const register = targetOf(event).closest("[data-register]")?.getAttribute("data-register");
    const { bit } = targetOf(event).dataset;
    return register ? { register, bit: bit ? Number(bit) : undefined } : undefined;
  };
  const move = (/** @type {Bit} */ to) => to && go(to, true);
  const viewport = byId("listing");
  viewport.addEventListener("mouseover", (event) =>
    pointAt(targetOf(event).dataset.bit ? under(event) : listing.cursor));
  viewport.addEventListener("mouseleave", () => pointAt(listing.cursor));
  // A drag that selects text is no click.
  viewport.addEventListener("click", (event) => under(event) && getSelection().isCollapsed && go(under(event)));
  onKeys(viewport, () => ({
    ArrowUp: () => move(listing.neighbour(-1, 0)),
    ArrowDown: () => move(listing.neighbour(1, 0)),
    ArrowLeft: () => move(listing.neighbour(0, 1)),
    ArrowRight: () => move(listing.neighbour(0, -1)),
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
  wirePicker();
  wireHeader();
  wireListing();
  window.addEventListener("hashchange", render);
  render();
}
