// Building elements. A string always becomes text, and is never read as HTML.

/** An element, as in h("button.primary", { onclick }, "Deal"). Null and false are left out. */
export function h(description, properties = {}, ...children) {
  const [tag, ...classes] = description.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  return fill(element, ...children);
}

export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, ...children);
}

export function fill(element, ...children) {
  const present = children
    .flat(Infinity)
    .filter((child) => (child ?? false) !== false && child !== "");
  element.replaceChildren(...present);
  return element;
}

/** Sets custom properties, which the style sheets turn into sizes and positions. */
export function setVariables(element, variables) {
  for (const [name, value] of Object.entries(variables)) {
    element.style.setProperty(`--${name}`, value);
  }
  return element;
}

export function table(headings, rows) {
  const heads = headings.map((text) => h("th", { scope: "col" }, text));
  const body = rows.map(([name, ...cells]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      cells.map((cell) => h("td", {}, cell)),
    ),
  );
  return h("table", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, body));
}
