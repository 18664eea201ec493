// How a clicked element goes with others: as an item of a list, or as a part of a record.
import { hasLabel, lineage, precedes } from "./picking.js";

const LIKELY_ITEMS = 3;

function sharedDepth(one, other) {
  const [first, second] = [lineage(one), lineage(other)];
  return first.filter((element, depth) => element === second[depth]).length;
}

const withTag = (elements, model) => [...elements].filter((element) => element.tagName === model.tagName);
const sameTagSiblings = (element) => withTag(element.parentElement.children, element);
const isMajority = (elements, test) => elements.filter(test).length > elements.length / 2;

/** Classes count without their digits, since sites number them: item1, item2. */
const classesOf = (element) => [...element.classList].map((name) => name.replace(/\d+/g, ""));
const sharedClasses = (one, other) => classesOf(one).filter((name) => classesOf(other).includes(name));
const resembles = (one, other) => sharedClasses(one, other).length > 0 || !(one.classList.length || other.classList.length);

/** Those of the elements that share the most classes with the model. */
function mostLike(model, elements) {
  const most = Math.max(...elements.map((element) => sharedClasses(model, element).length));
  return elements.filter((element) => resembles(model, element) && sharedClasses(model, element).length === most);
}

/** The children of another parent that stand for the model. Among equals it is the one in its place, or else all. */
function counterparts(model, parent, isPlaced) {
  const children = withTag(parent.children, model);
  // The cells of a column go by their place alone: their classes often tell of their values.
  const [own, others] = model.matches("td, th") ? [sameTagSiblings(model), children] : [mostLike(model, sameTagSiblings(model)), mostLike(model, children)];
  const place = own.indexOf(model);
  return isPlaced ? others.slice(place, place + 1) : others;
}

/**
 * `way` leads from one unit down to an element in it. This gives the elements that the same way leads to in all units.
 * `isPlaced` says for each step's number whether only the child in the same place is taken.
 */
function alongWay(units, way, isPlaced = () => true) {
  const stepDown = (parents, model, n) => parents.flatMap((parent) => counterparts(model, parent, isPlaced(n + 1)));
  return way.slice(1).reduce(stepDown, units);
}

/** All the elements of the run that two alike elements belong to, or none if they are not alike. */
export function alike(one, other) {
  const depth = sharedDepth(one, other);
  const [first, second] = [lineage(one).slice(depth), lineage(other).slice(depth)];
  if (!first.length || first.length !== second.length || first.some((e, n) => e.tagName !== second[n].tagName)) return [];
  const shared = sharedClasses(first[0], second[0]);
  const units = sameTagSiblings(first[0]).filter((unit) => shared.every((name) => classesOf(unit).includes(name)));
  const isPlaced = (n) => counterparts(first[n], second[n].parentElement, true).includes(second[n]);
  return alongWay(units, first, isPlaced);
}

/** The runs that an element may belong to, from the nearest outward. `likely` says that the markup looks like a list's. */
export function runsAround(element) {
  const line = lineage(element);
  const runs = [];
  for (let depth = line.length - 1; line[depth]?.matches("body *"); depth--) {
    const unit = line[depth];
    if (unit.matches("td, th")) continue; // the cells of a row are different things
    const units = sameTagSiblings(unit).filter((other) => resembles(unit, other));
    const elements = units.length > 1 ? alongWay(units, line.slice(depth)) : [];
    const isItem = unit.matches("li, tr, article, a, [class]") && !isMajority(elements, hasLabel);
    if (elements.length > 1) runs.push({ elements, depth, isItem, likely: isItem && elements.length >= LIKELY_ITEMS });
  }
  return runs;
}

/** The run within the element's own record, if any. It is likely a list if other records have another number of such. */
export function runInRecord(element, items) {
  const runs = runsAround(element);
  const item = itemOf(element, items);
  const inner = runs.find((run) => itemOf(run.elements[0], items) === item && itemOf(run.elements.at(-1), items) === item);
  if (!inner) return undefined;
  const outer = runs.filter((run) => run.depth < inner.depth).flatMap((run) => run.elements);
  const counts = new Set(outer.map((other) => sameTagSiblings(lineage(other)[inner.depth]).length));
  return { ...inner, likely: inner.isItem && counts.size > 1 };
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

/** Whether an element is in one run with the first and the last of the items, as one that the list has missed. */
export function isFurtherItem(element, items) {
  const ends = [items[0]?.[0], items.at(-1)?.[0]];
  return runsAround(element).some((run) => ends.every((end) => run.elements.includes(end)));
}
