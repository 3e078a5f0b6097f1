// Makes elements, and hears their keys. Strings only ever become text nodes and attribute values, never markup.
/* exported byId, html, svg, nonEmpty, onKeys, targetOf */

/** @type {(id: string) => HTMLElement} */
function byId(id) {
  return document.getElementById(id);
}

// Attributes that are false or undefined are left out, and so are such children.
/** @type {<T extends Element>(element: T, attributes: Attributes, children: (Child | Child[])[]) => T} */
function furnish(element, attributes, children) {
  const isPresent = (/** @type {unknown} */ value) => value !== false && value !== undefined;
  for (const [name, value] of Object.entries(attributes)) {
    const text = Array.isArray(value) ? value.filter(Boolean).join(" ") : String(value);
    if (isPresent(value)) element.setAttribute(name, text);
  }
  for (const child of children.flat().filter(isPresent)) element.append(child || "");
  return element;
}

/** @type {(tag: string, attributes: Attributes, ...children: (Child | Child[])[]) => HTMLElement} */
function html(tag, attributes, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/** @type {(tag: string, attributes: Attributes, ...children: (Child | Child[])[]) => SVGElement} */
function svg(tag, attributes, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// A list of `items`, or a hint if there are none.
/** @type {(items: HTMLElement[], hint: string) => HTMLElement} */
function nonEmpty(items, hint) {
  return items.length > 0 ? html("ul", {}, items) : html("p", { class: "hint" }, hint);
}

/** @type {(event: Event) => HTMLElement} */
function targetOf(event) {
  return /** @type {HTMLElement} */ (event.target);
}

// Runs the action for a key. `actions` gives the table of them, and is asked at each key.
/** @type {(element: HTMLElement, actions: (event: KeyboardEvent) => Record<string, () => void>) => void} */
function onKeys(element, actions) {
  element.addEventListener("keydown", (event) => {
    const action = actions(event)[event.key];
    if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action();
    }
  });
}
