// What the user sees under the pointer, which is often not what the browser says was clicked.

// The stand-in for a picture that was not saved can be seen through.
const SELF_SHOWING = "img:not([data-u-missing]), input:not([type=checkbox], [type=radio]), select";
const TRANSPARENT = /^rgba\(|\//;

const holds = (box, x, y) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;

function hasTextAt(element, x, y) {
  const range = element.ownerDocument.createRange();
  return [...element.childNodes].some((node) => {
    if (node.nodeType !== Node.TEXT_NODE || !node.data.trim()) return false;
    range.selectNodeContents(node);
    return [...range.getClientRects()].some((box) => holds(box, x, y));
  });
}

const isVisible = (element) => element.checkVisibility({ opacityProperty: true });
const isOpaque = (element) => !TRANSPARENT.test(getComputedStyle(element).backgroundColor);

/** The elements at a point, from the top down to the one that is seen there. */
export function layersAt(page, x, y) {
  const stack = page.elementsFromPoint(x, y).filter((element) => !element.matches("html, body"));
  const shows = (element) => hasTextAt(element, x, y) || element.matches(SELF_SHOWING);
  const seen = stack.findIndex((element) => isVisible(element) && (shows(element) || isOpaque(element)));
  if (seen >= 0 && shows(stack[seen])) return stack.slice(0, seen + 1);
  // The pointer is on a stand-in, or beside any text, as in a cell's padding.
  const standIn = stack.findIndex((element) => isVisible(element) && element.matches("img"));
  if (standIn >= 0 && (seen < 0 || standIn <= seen)) return stack.slice(0, standIn + 1);
  const withText = stack.findIndex((element) => isVisible(element) && element.textContent.trim());
  return stack.slice(0, Math.max(withText, 0) + 1);
}

/** A link that lies over an element without holding it, as over a whole card. */
export function coveringLink(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const isStretched = (link) => ["::before", "::after"].some((part) => getComputedStyle(link, part).position === "absolute");
  const covers = (link) => isStretched(link) || holds(link.getBoundingClientRect(), x + width / 2, y + height / 2);
  let card = element.parentElement;
  while (card && !card.querySelector("[data-u-link]")) card = card.parentElement;
  const isFrame = card && !card.matches("html, body") && getComputedStyle(card).position !== "static";
  return isFrame ? [...card.querySelectorAll("[data-u-link]")].find(covers) : undefined;
}
