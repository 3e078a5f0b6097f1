// Makes elements. Strings only ever become text nodes and attribute values, never markup.
/* exported byId, html, svg, nonEmpty */

function byId(id) {
  return document.getElementById(id);
}

// Attributes that are false or undefined are left out, and so are such children.
function furnish(element, attributes, children) {
  const isPresent = (value) => value !== false && value !== undefined;
  for (const [name, value] of Object.entries(attributes)) {
    if (isPresent(value)) element.setAttribute(name, Array.isArray(value) ? value.filter(Boolean).join(" ") : value);
  }
  for (const child of children.flat().filter(isPresent)) element.append(child);
  return element;
}

function html(tag, attributes, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// A list of `items`, or a hint if there are none.
function nonEmpty(items, hint) {
  return items.length > 0 ? html("ul", {}, items) : html("p", { class: "hint" }, hint);
}
