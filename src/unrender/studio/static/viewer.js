// The scraped page. It runs no script: ours reaches into its frame from outside.
import { $, collapse } from "./dom.js";
import { flag, putOverlaysAway, unhide } from "./obstacles.js";
import { lineage, neighbour, selectedText, wider } from "./picking.js";
import { layersAt } from "./pointer.js";

const STYLE = await (await fetch("page.css")).text(); // the page's own policy would not let it load ours
const COLOURS = ["#f08c00", "#1c7ed6", "#ae3ec9", "#2f9e44", "#e03131", "#0c8599", "#846358", "#d6336c"];
const MOST_HIGHLIGHTED = 300;

const frame = $("frame");
const page = () => frame.contentDocument;
let byNumber = new Map();

export const numberOf = (element) => Number(element.dataset.uNumber);
export const elementsOf = (numbers) => numbers.map((number) => byNumber.get(number)).filter(Boolean);
export const mainHeadings = () => [...page().querySelectorAll("h1")].filter((heading) => heading.textContent.trim());
export const colourOf = (column) => COLOURS[column % COLOURS.length];

export function mark(kind, elements) {
  for (const element of page().querySelectorAll(`[data-u-${kind}]`)) element.removeAttribute(`data-u-${kind}`);
  flag(kind, elements);
}

/** Outlines the selected field: each column's elements in a colour of their own. */
export function markActive(columns) {
  for (const element of page().querySelectorAll("[data-u-active]")) element.style.removeProperty("--u-column");
  mark("active", columns.flat());
  columns.forEach((elements, n) => elements.forEach((element) => element.style.setProperty("--u-column", colourOf(n))));
}

export function textNodes(element = page().body) {
  const nodes = [];
  const walker = page().createTreeWalker(element ?? page(), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes.filter((node) => !node.parentElement.closest("style, svg"));
}

export function paint(name, stretches) {
  const range = ({ node, start, end }) => new StaticRange({ startContainer: node, startOffset: start, endContainer: node, endOffset: end });
  frame.contentWindow.CSS.highlights?.set(name, new frame.contentWindow.Highlight(...stretches.map(range)));
}

/** Colours the values themselves, which may be only a part of their elements' text. */
export function highlight(elements, texts) {
  const stretches = [];
  for (const node of elements.slice(0, MOST_HIGHLIGHTED).flatMap((element) => textNodes(element))) {
    const whole = collapse(node.data);
    const part = whole && (texts.some((text) => text.includes(whole)) ? node.data : texts.find((text) => node.data.includes(text)));
    if (!part) continue;
    const start = node.data.indexOf(part);
    stretches.push({ node, start, end: start + part.length });
  }
  paint("value", stretches);
}

export function showHidden(wanted) {
  if (wanted) return unhide([...page().querySelectorAll("body *")]);
  mark("unhidden", []);
  mark("unfolded", []);
}

export function reveal(element) {
  if (!element) return;
  unhide(lineage(element).filter((outer) => outer.matches("body *")));
  const box = element.getBoundingClientRect();
  if (box.top < 0 || box.bottom > frame.clientHeight || box.left < 0 || box.left > frame.clientWidth) {
    element.scrollIntoView({ block: box.height < frame.clientHeight ? "center" : "start" });
  }
}

/** Shows a page. `onPick` gets an element, and the text if only a part is selected. */
export function show(number, onPick, onKey) {
  return new Promise((resolve) => {
    frame.onload = () => {
      if (page()) {
        prepare(page());
        listenToMouse(page(), onPick);
        listenToKeys(page(), onPick, onKey);
      }
      resolve();
    };
    frame.contentWindow.location.replace(new URL(`show/${number}`, location.href));
  });
}

function prepare(page) {
  byNumber = new Map([...page.querySelectorAll("[data-u-number]")].map((element) => [numberOf(element), element]));
  // An important rule in a style attribute would beat ours.
  for (const element of page.querySelectorAll("[style*=pointer-events i]")) element.style.removeProperty("pointer-events");
  const style = page.createElement("style");
  style.textContent = STYLE;
  page.documentElement.prepend(style);
  if (page.body) putOverlaysAway(page);
}

/** The element that is seen at the pointer. The layers above it let the pointer through, so that its text can be selected too. */
function pointedAt({ clientX, clientY }) {
  mark("through", []);
  const layers = layersAt(page(), clientX, clientY);
  const seen = layers.pop();
  mark("through", layers);
  return seen;
}

function caretAt(event) {
  pointedAt(event);
  const caret = page().caretPositionFromPoint(event.clientX, event.clientY);
  return caret && { node: caret.offsetNode, offset: caret.offset, isCovered: Boolean(page().querySelector("[data-u-through]")) };
}

function listenToMouse(page, onPick) {
  const on = (type, listener) => page.addEventListener(type, listener, true);
  const selection = page.getSelection();
  let start = null; // where a drag began
  for (const type of ["click", "auxclick", "submit", "dragstart"]) on(type, (event) => event.preventDefault());
  on("mousedown", (event) => {
    start = event.detail === 1 && !event.shiftKey ? caretAt(event) : null;
    if (start) selection.removeAllRanges();
    if (event.target.closest?.("input, select")) event.preventDefault(); // or it would open, or take the keys
  });
  on("mousemove", (event) => {
    const seen = pointedAt(event);
    mark("hover", seen && !event.buttons ? [seen] : []);
  });
  on("mouseout", (event) => event.relatedTarget || mark("hover", []));
  on("mouseup", (event) => {
    if (event.button) return;
    // The browser's own selection goes astray where the pointer comes under another layer on its way.
    const end = start && caretAt(event);
    const isInText = end && [start, end].every(({ node }) => node.nodeType === Node.TEXT_NODE);
    if (isInText && (start.isCovered || end.isCovered)) selection.setBaseAndExtent(start.node, start.offset, end.node, end.offset);
    const range = selection.rangeCount && selection.getRangeAt(0);
    const text = range && selectedText(range);
    const holder = text ? range.commonAncestorContainer : pointedAt(event);
    if (holder) onPick(holder.nodeType === Node.TEXT_NODE ? holder.parentElement : holder, text || undefined);
  });
  frame.contentWindow.addEventListener("blur", () => mark("hover", []));
}

function listenToKeys(page, onPick, onKey) {
  page.addEventListener("keydown", (event) => {
    const cursor = page.querySelector("[data-u-cursor]");
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const next = step ? neighbour(page, cursor, step) : event.key === "ArrowLeft" && cursor && wider(cursor);
    if (next) {
      mark("cursor", [next]);
      reveal(next);
    } else if (event.key === "Enter" && cursor) onPick(cursor);
    else return onKey(event);
    event.preventDefault();
  });
}
