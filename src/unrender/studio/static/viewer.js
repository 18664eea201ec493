// The scraped page. It runs no script: ours reaches into its frame from outside.
import { $ } from "./dom.js";
import { neighbour, selectedText, wider } from "./picking.js";

const STYLE = `
  * { cursor: crosshair !important; user-select: text !important; outline-offset: 1px !important; }
  [data-u-known] { outline: 1.5px solid #12a58c99 !important; }
  [data-u-hover], [data-u-cursor] { outline: 2px dashed #3b5bdb !important; }
  [data-u-active] { outline: 2px solid #f08c00 !important; }
  [data-u-alike] { outline: 2px dotted #3b5bdb !important; }
  [data-u-picked] { outline: 2px solid #3b5bdb !important; }
  td, th { outline-offset: -2px !important; }
  [data-u-unhidden] { display: revert !important; visibility: visible !important; }
  [data-u-unhidden][hidden] { display: block !important; }
  ::highlight(value) { background: #ffe8a3; color: #000; }`;

const frame = $("frame");
const page = () => frame.contentDocument;

export const elementsOf = (numbers) => numbers.map((n) => page().querySelector(`[data-u-number="${n}"]`)).filter(Boolean);

export function mark(kind, elements) {
  for (const element of page().querySelectorAll(`[data-u-${kind}]`)) element.removeAttribute(`data-u-${kind}`);
  for (const element of elements) element.setAttribute(`data-u-${kind}`, "");
}

/** Colours the values themselves, which may be only a part of their elements' text. */
export function highlight(elements, texts) {
  const ranges = [];
  for (const element of elements.slice(0, 300)) {
    const walker = page().createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
      const whole = node.data.replace(/\s+/g, " ").trim();
      const part = whole && (texts.some((text) => text.includes(whole)) ? node.data : texts.find((text) => node.data.includes(text)));
      if (!part) continue;
      const start = node.data.indexOf(part);
      ranges.push(new StaticRange({ startContainer: node, startOffset: start, endContainer: node, endOffset: start + part.length }));
    }
  }
  frame.contentWindow.CSS.highlights?.set("value", new frame.contentWindow.Highlight(...ranges));
}

function unhide(element) {
  if (element.matches("style, link, title, input, option, rp, svg *")) return;
  if (element.matches("details")) element.open = true;
  const { display, visibility } = frame.contentWindow.getComputedStyle(element);
  if (display === "none" || visibility === "hidden") element.setAttribute("data-u-unhidden", "");
}

/** Tabs and folded sections wait for scripts that never run, so they are opened from here. */
export function showHidden(wanted) {
  if (wanted) page().body?.querySelectorAll("*").forEach(unhide);
  else mark("unhidden", []);
}

export function reveal(element) {
  for (let outer = element; outer?.closest("body"); outer = outer.parentElement) unhide(outer);
  const box = element?.getBoundingClientRect();
  if (box && (box.top < 0 || box.bottom > frame.clientHeight || box.left > frame.clientWidth)) {
    element.scrollIntoView({ block: box.height < frame.clientHeight ? "center" : "start" });
  }
}

/** Shows a page. `onPick` gets an element, and the text if only a part is selected. */
export function show(number, onPick, onKey) {
  return new Promise((resolve) => {
    frame.onload = () => {
      if (page()) listen(page(), onPick, onKey);
      resolve();
    };
    frame.contentWindow.location.replace(new URL(`show/${number}`, location.href));
  });
}

function listen(page, onPick, onKey) {
  const style = page.createElement("style");
  style.textContent = STYLE;
  page.documentElement.append(style);
  const on = (type, listener) => page.addEventListener(type, listener, true);
  const inner = (element) => (element.matches?.("html, body") === false ? [element] : []);
  for (const type of ["click", "auxclick", "submit", "dragstart"]) on(type, (event) => event.preventDefault());
  on("mousedown", (event) => event.detail === 1 && !event.shiftKey && page.getSelection().removeAllRanges());
  on("mouseover", (event) => mark("hover", inner(event.target)));
  on("mouseout", () => mark("hover", []));
  on("mouseup", (event) => {
    if (event.button) return;
    const selection = page.getSelection();
    const range = selection.rangeCount && selection.getRangeAt(0);
    const text = range && selectedText(range);
    const holder = text && range.commonAncestorContainer;
    if (text) onPick(holder.nodeType === Node.TEXT_NODE ? holder.parentElement : holder, text);
    else if (inner(event.target).length) onPick(event.target);
  });
  on("keydown", (event) => {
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
  frame.contentWindow.addEventListener("blur", () => mark("hover", []));
}
