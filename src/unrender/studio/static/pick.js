// The card for what was just clicked, with the things that it can become.
import { $, button, fill, h, iconButton, isEnter } from "./dom.js";
import { alike, itemOf, precedes, readings, suggestedName, wider } from "./picking.js";
import { act, activeField, keyOf, showActive, state, tell, update } from "./store.js";
import { elementsOf, mark } from "./viewer.js";
import { t } from "./words.js";

export function pick(element, text) {
  const values = { ...readings(element), ...(text && { text }) };
  const liked = state.origin?.reading;
  const reading = !text && values[liked] && alike(state.origin.element, element).length ? liked : Object.keys(values)[0];
  if (!reading) return;
  const partial = Boolean(text) && text !== readings(element).text;
  update({ pick: { element, values, reading, value: values[reading], name: suggestedName(element), partial } });
  const first = $("pick").querySelector(".primary.choice") ?? $("name");
  first.focus();
  first.select?.();
}

export function drawPick() {
  const { pick: picked, correcting } = state;
  const field = activeField();
  mark("picked", picked ? [picked.element] : []);
  mark("alike", []);
  if (!picked) {
    const hint = field && correcting ? "correct" : "start";
    return fill($("pick"), h("div", { class: "hint" }, h("h2", {}, t(`${hint}Title`, field?.path.at(-1))), h("p", {}, t(hint))));
  }
  const outer = wider(picked.element);
  const read = (reading) => update({ pick: { ...picked, reading, value: picked.values[reading] } });
  const tab = (reading) => button(t(reading), () => read(reading), { "aria-pressed": `${reading === picked.reading}`, "data-key": reading });
  const head = h(
    "div",
    { class: "row" },
    h("div", { class: "tabs grow" }, Object.keys(picked.values).map(tab)),
    outer && button(t("wider"), () => pick(outer), { class: "quiet" }),
    iconButton("close", t("close"), () => update({ pick: null })),
  );
  const onedit = (event) => Object.assign(picked, { value: event.target.value, partial: true });
  const value = h("textarea", { id: "value", rows: 2, "aria-label": t("picked"), oninput: onedit }, picked.value);
  const name = h("input", {
    id: "name",
    value: picked.name,
    placeholder: t("name"),
    "aria-label": t("name"),
    "data-key": "name",
    autocomplete: "off",
    oninput: (event) => (picked.name = event.target.value),
    onkeydown: (event) => isEnter(event) && add(),
  });
  const leads = field && correcting && field.kind !== "records";
  const naming = h("div", { class: "row" }, name, button(t("add"), add, { class: !leads && "primary" }));
  const others = field ? choices(field, picked) : [];
  if (leads) others[0].classList.add("primary");
  fill($("pick"), h("div", { class: "card" }, head, value, leads ? [others, naming] : [naming, others]));
}

function named(then) {
  const name = state.pick.name.replace(/\s+/g, " ").trim();
  if (name) return then(name);
  tell("error", t("needsName"));
  $("name").focus();
}

function add() {
  named((name) => {
    if (state.view.fields.some((field) => field.path[0] === name)) return tell("error", t("nameTaken", name));
    act("add", { name, value: state.pick.value }, { pick: null, origin: state.pick, active: [name], correcting: false });
  });
}

/** What a pick can do for the active field. */
function choices(field, picked) {
  const { path, kind } = field;
  const name = path.at(-1);
  const items = field.items.map(elementsOf);
  const choice = (label, onclick) => button(label, onclick, { class: "choice" });
  const teach = (value) => act("correct", { path, value }, { pick: null, origin: picked });
  const item = itemOf(picked.element, items);
  const column = async (name, value = picked.value) => {
    const place = state.view.fields.findIndex((other) => keyOf(other.path) === keyOf(path));
    await act("column", { path, item, name, value }, { pick: null, origin: { ...picked, column: name }, correcting: false });
    update({ active: state.view.fields[place]?.path }); // a list gets a new name as it turns into records
    showActive();
  };
  const addColumn = item >= 0 && choice(t("addColumn", name), () => named(column));
  const before = state.origin?.element ?? (kind !== "records" && items[0]?.[0]);
  const run = before && !picked.partial && !state.origin?.partial ? alike(before, picked.element) : [];
  const all = run.map((element) => readings(element)[picked.reading]).filter(Boolean);
  if (kind === "records") {
    const last = state.origin?.column;
    const listed = last && all.length > 1 && itemOf(before, items) === item;
    if (listed) mark("alike", run);
    const makeList = listed && choice(t("makeList", all.length, last), () => column(last, all));
    const own = item < 0 ? [] : field.columns.filter((inner) => inner.length === 1);
    return [makeList, addColumn, ...own.map(([inner]) => choice(t("useColumn", inner, item + 1), () => column(inner)))].filter(Boolean);
  }
  const use = choice(t("use", name), () => teach(picked.value));
  if (!field.value?.length) return [use];
  const had = [field.value].flat();
  const found = all.length > 1 && had.every((text) => all.includes(text)) && all.length > had.length;
  if (found) mark("alike", run);
  const later = kind === "text" ? (before && precedes(picked.element, before) ? 0 : 1) : items.findIndex(([e]) => e && precedes(picked.element, e));
  const extend = found
    ? choice(t("makeList", all.length, name), () => teach(all))
    : choice(t("addItem", name), () => teach(had.toSpliced(later < 0 ? had.length : later, 0, picked.value)));
  return kind === "list" ? [extend, addColumn, use].filter(Boolean) : [use, extend];
}
