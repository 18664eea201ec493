// How a clicked element goes with others: as an item of a list, or as a part of a record.
import { hasLabel, lineage, precedes } from "./picking.js";

const LEVELS = 6; // a list is looked for so far above the click
const LIKELY_ITEMS = 3;

function sharedDepth(one, other) {
  const [first, second] = [lineage(one), lineage(other)];
  return first.filter((element, depth) => element === second[depth]).length;
}

const kin = (element) => [...element.parentElement.children].filter((other) => other.tagName === element.tagName);
const placeOf = (element) => kin(element).indexOf(element) + 1;

/** The elements that are reached from a unit or its siblings by these elements' tags, and the classes that both have. */
function following(first, second) {
  const steps = first.map((element, n) => {
    const classes = [...element.classList].filter((name) => second[n].classList.contains(name));
    const marked = classes.map((name) => `.${CSS.escape(name)}`).join("");
    const isSingledOut = marked && kin(element).filter((other) => other.matches(marked)).length === 1;
    const placed = n && !isSingledOut && placeOf(element) === placeOf(second[n]) ? `:nth-of-type(${placeOf(element)})` : "";
    return CSS.escape(element.localName) + marked + placed;
  });
  return [...first[0].parentElement.querySelectorAll(`:scope > ${steps.join(" > ")}`)];
}

/** All the elements of the run that two alike elements belong to, or none if they are not alike. */
export function alike(one, other) {
  const depth = sharedDepth(one, other);
  const [first, second] = [lineage(one).slice(depth), lineage(other).slice(depth)];
  if (!first.length || first.length !== second.length || first.some((e, n) => e.tagName !== second[n].tagName)) return [];
  return following(first, second);
}

/** The run that one element seems to belong to, and whether its markup alone makes a list likely. */
export function runAround(element) {
  const line = lineage(element);
  const runs = [];
  for (let depth = line.length - 1; depth >= Math.max(2, line.length - LEVELS); depth--) {
    const way = line.slice(depth);
    if (way[0].matches("td, th")) continue; // the cells of a row are different things
    const elements = following(way, way);
    const isMarked = way[0].matches("li, tr, article, [class]");
    if (elements.length > 1) runs.push({ elements, likely: isMarked && elements.length >= LIKELY_ITEMS && !elements.some(hasLabel) });
  }
  return runs.find((run) => run.likely) ?? runs[0] ?? { elements: [], likely: false };
}

/** Which item an element goes with: the nearest in the tree and, among equals, the last before it. */
export function itemOf(element, items) {
  const nearness = items.map((item) => Math.max(0, ...item.map((part) => sharedDepth(part, element))));
  const best = Math.max(...nearness);
  const before = nearness.findLastIndex((near, n) => near === best && items[n][0] && !precedes(element, items[n][0]));
  return before < 0 ? nearness.indexOf(best) : before;
}

/** Whether an element stands within one of the items' records: closer to one than they are to each other, or between two. */
export function isInRecord(element, items) {
  const starts = items.map(([first]) => first).filter(Boolean);
  if (starts.length < 2) return false;
  const listDepth = sharedDepth(starts[0], starts.at(-1));
  const isBetween = precedes(starts[0], element) && precedes(element, starts.at(-1));
  return isBetween || starts.some((start) => sharedDepth(start, element) > listDepth);
}
