// A saved page waits for scripts that never run: to close its banners, and to open its tabs and folds.

const DIALOG = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";
const CONSENT = ["cookie", "consent"].flatMap((word) => [`[id*=${word} i]`, `[class*=${word} i]`]).join(", ");
const NEVER_SHOWN = "style, link, title, input[type=hidden], option, datalist, rp, svg *";
const COVERING = 0.2; // of the window

/** Sets `data-u-KIND` on these elements. All of them are chosen first, since each change has the page laid out anew. */
export function flag(kind, elements) {
  for (const element of elements) element.setAttribute(`data-u-${kind}`, "");
}

function coveredShare(element) {
  const { innerWidth, innerHeight } = element.ownerDocument.defaultView;
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const overlap = (start, end, size) => Math.max(0, Math.min(end, size) - Math.max(start, 0)) / size;
  return overlap(left, right, innerWidth) * overlap(top, bottom, innerHeight);
}

/** Dialogs and whatever covers the window are hidden. Smaller bars stay, but scroll with the page. */
export function putOverlaysAway(page) {
  const allText = page.body.innerText.length;
  const isContent = (element) => element.querySelector("main") || element.innerText?.length > allText / 2;
  const isDialog = (element) => element.matches(`${DIALOG}, ${CONSENT}`);
  const floats = (element) => {
    const { position } = getComputedStyle(element);
    return position === "fixed" || (position === "absolute" && element.matches(DIALOG));
  };
  const floating = [...page.body.querySelectorAll("*")].filter((element) => floats(element) && coveredShare(element) > 0);
  const overlays = floating.filter((element) => isDialog(element) || (coveredShare(element) > COVERING && !isContent(element)));
  const bars = floating.filter((element) => coveredShare(element) <= COVERING);
  flag("overlay", overlays);
  flag("unfixed", [...overlays, ...bars]);
}

function isHidden(element) {
  const { display, visibility } = getComputedStyle(element);
  return display === "none" || visibility === "hidden";
}

function isFolded(element) {
  const { overflowY, opacity } = getComputedStyle(element);
  const isClipped = ["hidden", "clip"].includes(overflowY) && element.scrollHeight > element.clientHeight + 1;
  return opacity === "0" || (isClipped && element.textContent.trim());
}

export function unhide(elements) {
  const showable = elements.filter((element) => !element.matches(NEVER_SHOWN));
  for (const element of showable) if (element.matches("details")) element.open = true;
  flag("unhidden", showable.filter(isHidden));
  flag("unfolded", showable.filter(isFolded)); // only now, since what is not displayed has no height
}
