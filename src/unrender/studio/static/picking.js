// What a click on the page means. These functions only read the page.
import { collapse } from "./dom.js";
import { coveringLink } from "./pointer.js";

const UNSEEN = "style, svg, textarea";
const INLINE = /^(a|abbr|b|bdi|big|cite|code|em|font|i|mark|q|rb|rt|ruby|s|small|span|strong|sub|sup|time|tt|u|var)$/;
const COLON = /\s*[:：]$/;
const OPENING_LABEL = /^[^:：\d]{1,20}[:：]/; // as in "Size: M"
const LONGEST_NAME = 40;

/** Unlike innerText, this has the page's own spelling, and hidden text, as extraction does. */
function rawText(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (node.matches?.(UNSEEN)) return "";
  const text = [...node.childNodes].map(rawText).join("");
  return INLINE.test(node.localName) ? text : ` ${text} `;
}

const textOf = (node) => collapse(rawText(node));

/** A label that opens an element and is no part of its value, as in <p><b>Size:</b> M</p>. */
function innerLabel(element) {
  const label = element.firstElementChild ? textOf(element.firstElementChild) : "";
  const whole = COLON.test(label) ? textOf(element) : "";
  return whole.startsWith(label) && whole !== label ? label : "";
}

function shownText(element) {
  if (element.matches("input")) return element.getAttribute("value") || element.placeholder;
  if (element.matches("select")) return textOf(element.selectedOptions[0] ?? element);
  return textOf(element).slice(innerLabel(element).length);
}

/** The values that an element offers: its text, its link's address and its image's. */
export function readings(element) {
  const near = (css) => element.closest(css) ?? element.querySelector(css);
  const found = {
    text: collapse(shownText(element)),
    image: near("[data-u-image]")?.dataset.uImage,
    link: (near("[data-u-link]") ?? coveringLink(element))?.dataset.uLink,
  };
  return Object.fromEntries(Object.entries(found).filter(([, value]) => value));
}

export const selectedText = (range) => textOf(range.cloneContents());

function labelOf(element) {
  if (innerLabel(element)) return innerLabel(element);
  const before = (element.closest("td, dd") ?? element).previousElementSibling;
  const text = before ? textOf(before) : "";
  return before?.matches("th, dt") || COLON.test(text) ? text : "";
}

export const hasLabel = (element) => Boolean(labelOf(element)) || OPENING_LABEL.test(textOf(element));

/** The label that stands before a value, as a name to start from. */
export function suggestedName(element) {
  const name = labelOf(element).replace(COLON, "");
  return name.length <= LONGEST_NAME ? name : "";
}

/** The nearest element around this one that holds more text. */
export function wider(element) {
  const length = textOf(element).length;
  let outer = element.parentElement;
  while (outer && textOf(outer).length === length) outer = outer.parentElement;
  return outer?.closest("body") ? outer : null;
}

/** From the root down to the element. */
export const lineage = (element) => (element ? [...lineage(element.parentElement), element] : []);

export const precedes = (one, other) => Boolean(one.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING);

/** The next or the previous element that shows a value, for the arrow keys. */
export function neighbour(page, element, step) {
  const showsValue = (e) => e.matches("img, input, select") || [...e.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const all = [...page.body.querySelectorAll("*")].filter((e) => e === element || (showsValue(e) && e.getClientRects().length));
  return all[all.indexOf(element) + step] ?? element ?? all[0];
}
