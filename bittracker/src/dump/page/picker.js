// The box that finds a function by a part of its symbol or of its demangled name.
/* global byId, html, onKeys, targetOf */
/* exported Picker */

const MOST_MATCHES = 500;

// How well an entry matches: 0 if a name is the query, 1 if only its case or parameters differ, 2 if it starts so, 3 if
// it contains the query, and otherwise Infinity.
/** @type {(entry: Entry, query: string) => number} */
function rankOf({ name, demangled = name }, query) {
  if (name === query || demangled === query) return 0;
  const [names, wanted] = [[name.toLowerCase(), demangled.toLowerCase()], query.toLowerCase()];
  if (names.some((it) => it.split("(")[0] === wanted)) return 1;
  if (names.some((it) => it.startsWith(wanted))) return 2;
  return names.some((it) => it.includes(wanted)) ? 3 : Infinity;
}

class Picker {
  // `choose` gets the symbol of the function that is picked, and `leave` moves the focus elsewhere.
  /** @param {Entry[]} entries @param {(name: string) => void} choose @param {() => void} leave */
  constructor(entries, choose, leave) {
    this.entries = entries;
    this.box = /** @type {HTMLInputElement} */ (byId("search"));
    this.list = byId("matches");
    this.title = "";
    const pick = (/** @type {Element | null} */ item) => {
      if (!item?.id) return;
      choose(item.getAttribute("data-name"));
      leave();
    };
    this.box.addEventListener("focus", () => {
      this.box.select();
      this.showMatches("");
    });
    this.box.addEventListener("input", () => this.showMatches(this.box.value.trim()));
    this.box.addEventListener("blur", () => this.setOpen(false));
    // The box must keep the focus, or the list would close before the click.
    this.list.addEventListener("mousedown", (event) => event.preventDefault());
    this.list.addEventListener("click", (event) => pick(targetOf(event).closest("li")));
    onKeys(this.box, () => {
      const current = this.list.querySelector('[aria-selected="true"]');
      return {
        ArrowDown: () => this.highlight(current?.nextElementSibling),
        ArrowUp: () => this.highlight(current?.previousElementSibling),
        Enter: () => pick(current),
        Escape: leave,
      };
    });
  }

  // Sets what the box says while it is closed.
  /** @type {(title: string) => void} */
  show(title) {
    this.title = this.box.value = this.box.title = title;
  }

  /** @type {(query: string) => void} */
  showMatches(query) {
    const ranked = this.entries.map((entry) => ({ ...entry, rank: rankOf(entry, query) }));
    const matches = ranked.filter(({ rank }) => rank < Infinity).sort((a, b) => a.rank - b.rank);
    const items = matches.slice(0, MOST_MATCHES).map(({ name, demangled, size }, number) =>
      html("li", { id: `match-${number}`, role: "option", "data-name": name },
        html("span", {}, demangled ?? name), html("small", {}, `${size} instructions`)));
    const rest = matches.length === 0 ? "No function matches." : `Type to find ${matches.length - items.length} more.`;
    const isWhole = items.length > 0 && items.length === matches.length;
    this.list.replaceChildren(...items, ...(isWhole ? [] : [html("li", { class: "hint" }, rest)]));
    this.setOpen(true);
    this.highlight(items[0]);
  }

  /** @type {(isOpen: boolean) => void} */
  setOpen(isOpen) {
    this.list.hidden = !isOpen;
    this.box.setAttribute("aria-expanded", String(isOpen));
    if (!isOpen) this.box.value = this.title;
  }

  /** @type {(item: Element | null | undefined) => void} */
  highlight(item) {
    if (!item?.id) return;
    for (const other of this.list.children) other.setAttribute("aria-selected", String(other === item));
    this.box.setAttribute("aria-activedescendant", item.id);
    item.scrollIntoView({ block: "nearest" });
  }
}
