// What a click on the page means. These functions only read the page.

const UNSEEN = "style, svg, textarea";
const INLINE = /^(a|abbr|b|bdi|big|cite|code|em|font|i|mark|q|rb|rt|ruby|s|small|span|strong|sub|sup|time|tt|u|var)$/;
const collapse = (text) => text.replace(/\s+/g, " ").trim();

/** Unlike innerText, this has the page's own spelling, and hidden text, as extraction does. */
function rawText(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (node.matches?.(UNSEEN)) return "";
  const text = [...node.childNodes].map(rawText).join("");
  return INLINE.test(node.localName) ? text : ` ${text} `;
}

/** The values that an element offers: its text, its link's address and its image's. */
export function readings(element) {
  const near = (css) => element.closest(css) ?? element.querySelector(css);
  const found = {
    text: collapse(rawText(element)),
    image: near("[data-u-image]")?.dataset.uImage,
    link: near("[data-u-link]")?.dataset.uLink,
  };
  return Object.fromEntries(Object.entries(found).filter(([, value]) => value));
}

export const selectedText = (range) => collapse(rawText(range.cloneContents()));

/** The label that stands before a value, as a name to start from. */
export function suggestedName(element) {
  const label = element.closest("td, dd")?.previousElementSibling;
  const name = label?.matches("th, dt") ? collapse(rawText(label)).replace(/\s*[:：]$/, "") : "";
  return name.length <= 40 ? name : "";
}

/** The nearest element around this one that holds more text. */
export function wider(element) {
  const length = collapse(rawText(element)).length;
  let outer = element.parentElement;
  while (outer && collapse(rawText(outer)).length === length) outer = outer.parentElement;
  return outer?.closest("body") ? outer : null;
}

function lineage(element) {
  return element ? [...lineage(element.parentElement), element] : [];
}

function sharedDepth(one, other) {
  const [first, second] = [lineage(one), lineage(other)];
  return first.filter((element, depth) => element === second[depth]).length;
}

const placeOf = (element) => [...element.parentElement.children].filter((e) => e.tagName === element.tagName).indexOf(element) + 1;

/** All the elements of the run that two alike elements belong to, or none if they are not alike. */
export function alike(one, other) {
  const depth = sharedDepth(one, other);
  const [first, second] = [lineage(one).slice(depth), lineage(other).slice(depth)];
  if (!first.length || first.length !== second.length || first.some((e, n) => e.tagName !== second[n].tagName)) return [];
  const steps = first.map((element, n) => {
    const classes = [...element.classList].filter((name) => second[n].classList.contains(name));
    const marked = classes.map((name) => `.${CSS.escape(name)}`).join("");
    const placed = n && !marked && placeOf(element) === placeOf(second[n]) ? `:nth-of-type(${placeOf(element)})` : "";
    return CSS.escape(element.localName) + marked + placed;
  });
  return [...first[0].parentElement.querySelectorAll(`:scope > ${steps.join(" > ")}`)];
}

export const precedes = (one, other) => Boolean(one.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING);

/** Which item an element goes with: the nearest in the tree and, among equals, the last before it. */
export function itemOf(element, items) {
  const nearness = items.map((item) => Math.max(0, ...item.map((part) => sharedDepth(part, element))));
  const best = Math.max(...nearness);
  const before = nearness.findLastIndex((near, n) => near === best && items[n][0] && !precedes(element, items[n][0]));
  return before < 0 ? nearness.indexOf(best) : before;
}

/** The next or the previous element that shows a value, for the arrow keys. */
export function neighbour(page, element, step) {
  const speaks = (e) => e.matches("img") || [...e.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const all = [...page.body.querySelectorAll("*")].filter((e) => e === element || (speaks(e) && e.getClientRects().length));
  return all[all.indexOf(element) + step] ?? element ?? all[0];
}
