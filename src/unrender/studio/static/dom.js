export const $ = (id) => document.getElementById(id);

export const collapse = (text) => text.replace(/\s+/g, " ").trim();

/** An element. Strings become text nodes, so that nothing from a page is ever read as markup. */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const button = (label, onclick, attributes = {}) => h("button", { type: "button", onclick, ...attributes }, label);

/** A message whose parts in backticks are set as code. */
export const withCode = (text) => text.split(/`([^`]*)`/).map((part, n) => (n % 2 ? h("code", {}, part) : part));

const ICONS = {
  previous: "M10 3 5 8l5 5",
  next: "m6 3 5 5-5 5",
  close: "m4 4 8 8m0-8-8 8",
  accept: "m3 8.5 3.2 3.2L13 5",
  rename: "m3 13 .7-3L11 2.7 13.3 5 6 12.3zM9.5 4.2l2.3 2.3",
  theme: "M8 2.5a5.5 5.5 0 1 0 5.5 6.2A4.5 4.5 0 0 1 8 2.5z",
};

export function iconButton(icon, label, onclick, attributes = {}) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 16 16");
  path.setAttribute("d", ICONS[icon]);
  svg.append(path);
  return button(svg, onclick, { class: "icon", title: label, "aria-label": label, ...attributes });
}

/**
 * Redraws without losing the user's place. The element with the same `data-key` gets the focus and the caret again,
 * and one with the same `data-scroll` is scrolled as far. If the focused element is gone, `fallback` names another.
 */
export function keepingPlace(draw, fallback) {
  const { dataset, selectionStart, selectionEnd } = document.activeElement ?? {};
  const scrolled = [...document.querySelectorAll("[data-scroll]")].map((e) => [e.dataset.scroll, e.scrollLeft, e.scrollTop]);
  const find = (name, key) => document.querySelector(`[data-${name}="${CSS.escape(key)}"]`);
  draw();
  for (const [key, left, top] of scrolled) find("scroll", key)?.scrollTo(left, top);
  if (!dataset?.key) return;
  const same = find("key", dataset.key);
  if (document.activeElement === document.body) (same ?? fallback())?.focus({ preventScroll: true });
  if (selectionStart != null) same?.setSelectionRange?.(selectionStart, selectionEnd);
}

/** Enter and Esc also end the composing of Japanese text. Safari marks them only by this key code. */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;
export const isEnter = (event) => event.key === "Enter" && !isComposing(event);
