// Builds elements. A model's text only ever becomes a text node, never markup.

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {Record<string, string | number>} Attributes */

/** @template {Element} E @param {E} element @param {Attributes} attributes @param {Child[]} children */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
export function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {Child} content @param {() => void} action @param {Attributes} attributes */
export function button(content, action, attributes = {}) {
  const element = html("button", attributes, content);
  element.addEventListener("click", action);
  return element;
}

/** A long list, a page at a time. @template T @param {T[]} items @param {(item: T) => Child} show */
export function paged(items, show) {
  const PAGE = 50;
  const list = html("div", {});
  let count = 0;
  const more = button("", addPage, { class: "item faint" });
  function addPage() {
    more.remove();
    filled(list, {}, items.slice(count, (count += PAGE)).map(show));
    more.textContent = `${counted(items.length - count, "more")}…`;
    if (count < items.length) list.append(more);
  }
  addPage();
  return list;
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 || noun === "more" ? "" : "s"}`;
}

/** `Class.Member`, without its namespace. @param {string} name */
export function shortName(name) {
  return /^[\w.]+$/.test(name) ? name.split(".").slice(-2).join(".") : name;
}

/** One line of at most `length` characters. @param {string} text @param {number} length */
export function clipped(text, length) {
  const line = text.replace(/\s+/g, " ");
  return line.length > length ? `${line.slice(0, length - 1)}…` : line;
}
