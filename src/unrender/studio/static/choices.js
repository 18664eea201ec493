// What a pick can become, the likeliest first. A choice is { label, take, needsName, run }.
import { $ } from "./dom.js";
import { precedes, readings } from "./picking.js";
import { alike, isInRecord, itemOf, runAround } from "./repeats.js";
import { act, activeField, entries, keyOf, showActive, state, tell, update } from "./store.js";
import { elementsOf, numberOf } from "./viewer.js";
import { t } from "./words.js";

const itemsOf = (field) => field.items.map(elementsOf);
const isRead = (field, element) => itemsOf(field).flat().some((each) => each.contains(element));

/** A value as the server takes it: the text, and where it was clicked. */
const valueOf = (picked) => ({ text: picked.value, element: numberOf(picked.element) });
const valuesOf = (run, reading) => run.map((e) => ({ text: readings(e)[reading], element: numberOf(e) })).filter(({ text }) => text);

export function choicesFor(picked) {
  const active = activeField();
  const lists = [active, ...entries("fields")].filter((field) => field && field.kind !== "text");
  const around = lists.find((field) => isInRecord(picked.element, itemsOf(field)));
  const isNewPart = around && !isRead(around, picked.element);
  const holder = around ?? (active && active.kind !== "text" && active.items.length > 0 && active);
  const column = holder && newColumn(holder, picked);
  const fresh = isNewPart ? [column, ...newFields(picked)] : [...newFields(picked), column];
  const own = active ? corrections(active, picked) : [];
  const ownLead = state.correcting ? !(isNewPart && around.kind === "list") && active?.kind !== "records" : own[0]?.run;
  return (ownLead ? [...own, ...fresh] : [...fresh, ...own]).filter(Boolean);
}

function naming(label, take, run) {
  const named = () => {
    const name = state.pick.name.replace(/\s+/g, " ").trim();
    if (name) return take(name);
    tell("error", t("needsName"));
    $("name").focus();
  };
  return { label, take: named, needsName: true, run };
}

function newFields(picked) {
  const add = (value) => (name) => act("add", { name, value }, { pick: null, origin: picked, active: [name], correcting: false });
  const single = naming(t("add"), add(valueOf(picked)));
  const { elements, likely } = runAround(picked.element);
  const all = picked.partial ? [] : valuesOf(elements, picked.reading);
  if (all.length < 2) return [single];
  const list = naming(t("addList", all.length), add(all), elements);
  // Discovery has seen all the pages, so its word counts more than the markup of one.
  const found = entries("offers").find((offer) => itemsOf(offer).flat().some((each) => each === picked.element));
  const isList = found ? found.kind !== "text" : likely;
  return isList ? [list, single] : [single, list];
}

async function setColumn(field, picked, name, value) {
  const { path } = field;
  const place = state.view.fields.findIndex((other) => keyOf(other.path) === keyOf(path));
  const edit = { path, item: itemOf(picked.element, itemsOf(field)), name, value };
  if (!(await act("column", edit, { pick: null, origin: { ...picked, column: name }, correcting: false }))) return;
  update({ active: state.view.fields[place].path }); // a list gets a new name as it turns into records
  showActive();
}

function newColumn(field, picked) {
  const take = (name) => {
    if (field.columns?.some(([taken]) => taken === name)) return tell("error", t("nameTaken", name));
    setColumn(field, picked, name, valueOf(picked));
  };
  return naming(t("addColumn", field.path.at(-1)), take);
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
  const makeList = isListed && { label: t("makeList", all.length, last), take: () => setColumn(field, picked, last, all), run };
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
    const isLikely = kind === "list" || runAround(picked.element).likely;
    const makeList = { label: t("makeList", all.length, name), take: teach("correct", { value: all }), run: isLikely && run };
    return kind === "text" && state.correcting ? [use, makeList] : [makeList, use];
  }
  const later = firsts.findIndex((first) => first && precedes(picked.element, first));
  const insert = { label: t("addItem", name), take: teach("insert", { item: later < 0 ? had.length : later, value: valueOf(picked) }) };
  return kind === "list" ? [insert, use] : [use, insert];
}
