// What a pick can become, the likeliest first. A choice is { label, take, needsName, run }:
// `run` has the elements of the list that it makes, which are outlined.
import { $, collapse } from "./dom.js";
import { precedes, readings } from "./picking.js";
import { alike, isFurtherItem, isInRecord, itemOf, runInRecord, runsAround } from "./repeats.js";
import { act, activeField, entries, state, tell, textsOf } from "./store.js";
import { elementsOf, numberOf } from "./viewer.js";
import { t } from "./words.js";

const itemsOf = (field) => field.items.map(elementsOf);

/** Whether a field has the picked value already. Its element may hold other values too. */
function isRead(field, { element, value }) {
  const overlaps = (text) => text.includes(value) || value.includes(text);
  return itemsOf(field).some((item, n) => item.some((each) => each.contains(element)) && textsOf(field.value[n]).some(overlaps));
}

/** A value as the server takes it: the text, and where it was clicked. */
const valueOf = (picked) => ({ text: picked.value, element: numberOf(picked.element) });
const valuesOf = (run, reading) => run.map((e) => ({ text: readings(e)[reading], element: numberOf(e) })).filter(({ text }) => text);

export function choicesFor(picked) {
  const active = activeField();
  const lists = [active, ...entries("fields")].filter((field) => field && field.kind !== "text");
  const around = lists.find((field) => isInRecord(picked.element, itemsOf(field)));
  const isNewPart = around && !isRead(around, picked) && !isFurtherItem(picked.element, itemsOf(around));
  const holder = around ?? (active && active.kind !== "text" && active.items.length > 0 && active);
  const columns = holder ? newColumns(holder, picked) : [];
  const additions = isNewPart ? [...columns, ...newFields(picked)] : [...newFields(picked), ...columns];
  const changes = active ? corrections(active, picked) : [];
  return isCorrectionLikelier(active, changes, isNewPart && around === active) ? [...changes, ...additions] : [...additions, ...changes];
}

function isCorrectionLikelier(active, [firstChange], isItsNewPart) {
  const carriesOnRun = Boolean(firstChange?.run);
  if (active?.kind === "records") return carriesOnRun;
  if (isItsNewPart) return false;
  return state.correcting || carriesOnRun; // a field that was just taught is done with
}

/** The run that an element is taken to be in. Discovery has seen all the pages, so its word counts more than the markup of one. */
function likeliestRun(element) {
  const runs = runsAround(element);
  const { text } = readings(element);
  const isSame = (other) => other === element || ((other.contains(element) || element.contains(other)) && readings(other).text === text);
  const offer = entries("offers").find((each) => itemsOf(each).flat().some(isSame));
  if (!offer || offer.kind === "text") {
    const run = runs.find(({ likely }) => likely) ?? runs[0];
    return run && { ...run, likely: run.likely && !offer };
  }
  const gap = (run) => Math.abs(run.elements.length - offer.items.length);
  const [nearest] = runs.toSorted((one, other) => gap(one) - gap(other));
  return nearest && { ...nearest, likely: true };
}

/** A choice for the picked value alone and, if it is in a run, one for the whole run. */
function oneOrAll(picked, run, take, label, listLabel) {
  const single = naming(label, take(valueOf(picked)));
  const all = run && !picked.partial ? valuesOf(run.elements, picked.reading) : [];
  if (all.length < 2) return [single];
  const list = naming(listLabel(all.length), take(all), run.elements);
  return run.likely ? [list, single] : [single, list];
}

function naming(label, take, run) {
  const named = () => {
    const name = collapse(state.pick.name);
    if (name) return take(name);
    tell("error", t("needsName"));
    $("name").focus();
  };
  return { label, take: named, needsName: true, run };
}

function newFields(picked) {
  const add = (value) => (name) => act("add", { name, value }, { pick: null, origin: picked, correcting: false });
  return oneOrAll(picked, likeliestRun(picked.element), add, t("add"), (count) => t("addList", count));
}

function setColumn(field, picked, name, value) {
  const edit = { path: field.path, item: itemOf(picked.element, itemsOf(field)), name, value };
  act("column", edit, { pick: null, origin: { ...picked, column: name }, correcting: false });
}

function newColumns(field, picked) {
  const add = (value) => (name) => {
    if (field.columns?.some(([taken]) => taken === name)) return tell("error", t("nameTaken", name));
    setColumn(field, picked, name, value);
  };
  const name = field.path.at(-1);
  const items = itemsOf(field);
  const run = isInRecord(picked.element, items) && runInRecord(picked.element, items);
  return oneOrAll(picked, run, add, t("addColumn", name), (count) => t("addListColumn", name, count));
}

/** The run that this click and the one before it belong to. */
function runFrom(before, picked) {
  const run = before && !picked.partial && !state.origin?.partial ? alike(before, picked.element) : [];
  return { run, all: valuesOf(run, picked.reading) };
}

function corrections(field, picked) {
  return field.kind === "records" ? columnCorrections(field, picked) : valueCorrections(field, picked);
}

function columnCorrections(field, picked) {
  const items = itemsOf(field);
  const item = itemOf(picked.element, items);
  if (item < 0) return [];
  const { element: before, column: last } = state.origin ?? {};
  const { run, all } = runFrom(before, picked);
  const isListed = last && all.length > 1 && itemOf(before, items) === item;
  const take = () => setColumn(field, picked, last, all);
  const makeList = isListed && { label: t("makeList", all.length, last), take, run: runInRecord(picked.element, items)?.likely && run };
  const use = ([name]) => ({ label: t("useColumn", name, item + 1), take: () => setColumn(field, picked, name, valueOf(picked)) });
  return [makeList, ...field.columns.filter((inner) => inner.length === 1).map(use)].filter(Boolean);
}

function valueCorrections(field, picked) {
  const { path, kind } = field;
  const name = path.at(-1);
  const teach = (action, edit) => () => act(action, { path, ...edit }, { pick: null, origin: picked });
  const use = { label: t("use", name), take: teach("correct", { value: valueOf(picked) }) };
  const had = [field.value ?? []].flat();
  if (!had.length) return [use];
  const firsts = itemsOf(field).map(([first]) => first);
  const { run, all } = runFrom(state.origin?.element ?? firsts[0], picked);
  const texts = all.map(({ text }) => text);
  if (all.length > had.length && had.every((text) => texts.includes(text))) {
    const isLikely = kind === "list" || likeliestRun(picked.element)?.likely;
    const makeList = { label: t("makeList", all.length, name), take: teach("correct", { value: all }), run: isLikely && run };
    return kind === "text" && state.correcting ? [use, makeList] : [makeList, use];
  }
  const later = firsts.findIndex((first) => first && precedes(picked.element, first));
  const insert = { label: t("addItem", name), take: teach("insert", { item: later < 0 ? had.length : later, value: valueOf(picked) }) };
  return kind === "list" ? [insert, use] : [use, insert];
}
