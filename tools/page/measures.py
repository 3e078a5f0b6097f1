"""JavaScript expressions that measure what a reader sees of a page."""

# Each text on show, as the element that holds it and the rectangle that it fills.
TEXTS = """[...document.querySelectorAll("body *:not(script, style, noscript, option, title)")].flatMap((element) =>
  [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim()).map((node) => {
    const range = document.createRange();
    range.selectNode(node);
    return { element, text: node.data, box: range.getBoundingClientRect() };
  })).filter(({ box }) => box.width > 0)"""

# The texts that reach past the side of the window or of an element that clips them, or into the text beside them.
# The graph is a picture to pan, so it does not count.
CUT_OFF = f"""{TEXTS}.filter(({{ element, text, box }}) => {{
  if (element.closest("#graph")) return text.includes("…");
  for (let it = element; it; it = it.parentElement) {{
    const {{ left }} = it.getBoundingClientRect();
    const clips = it === document.documentElement || getComputedStyle(it).overflowX !== "visible";
    if (clips && (box.left < left - 1 || box.right > left + it.clientLeft + it.clientWidth + 1)) return true;
  }}
  return element.matches(".text") && box.right > element.nextElementSibling?.getBoundingClientRect().left;
}}).map(({{ text }}) => text)"""

# The texts whose contrast with their background, as WCAG 2 defines it, is below 4.5.
FAINT = f"""(() => {{
  const channels = (color) => color.match(/[\\d.]+/g).map(Number);
  const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const luminance = (color) =>
    [0.2126, 0.7152, 0.0722].reduce((sum, weight, at) => sum + weight * linear(channels(color)[at] / 255), 0.05);
  const behind = (element) => {{
    const color = getComputedStyle(element).backgroundColor;
    return channels(color)[3] === 0 ? behind(element.parentElement) : color;
  }};
  const inks = {TEXTS}.map(({{ element, text }}) => {{
    const style = getComputedStyle(element);
    return [text, element, element.matches("svg *") ? style.fill : style.color];
  }});
  for (const box of document.querySelectorAll("input")) {{
    inks.push([box.placeholder, box, getComputedStyle(box, "::placeholder").color]);
  }}
  return inks.filter(([, element, ink]) => {{
    const ratio = luminance(ink) / luminance(behind(element));
    return getComputedStyle(element).opacity < 1 || Math.max(ratio, 1 / ratio) < 4.5;
  }}).map(([text, element]) => `${{element.className}}: ${{text}}`);
}})()"""
