// The template's fields and the discovered ones, with their values on the shown page.
import { $, button, fill, h, iconButton, isEnter, withCode } from "./dom.js";
import { act, activeField, entries, keyOf, showActive, state, tell, textsOf, update } from "./store.js";
import { colourOf, elementsOf, highlight, mark, markActive, reveal } from "./viewer.js";
import { t } from "./words.js";

const MOST_MARKED = 500;
const MOST_LISTED = 200;
const PREVIEW_LENGTH = 400;

const placesOf = (field) => elementsOf(field?.items.flat().slice(0, MOST_MARKED) ?? []);
const valueAt = (record, path) => path.reduce((inner, name) => inner?.[name], record);

export const revealActive = () => reveal(placesOf(activeField())[0]);

/** Where the keyboard goes on from when its element is gone. */
export const nearestField = () => $("fields").querySelector(".active button.name") ?? $("fields").querySelector("button");

export function select(path) {
  update({ active: path, correcting: Boolean(path), origin: null });
  revealActive();
  showActive();
}

async function acceptAll() {
  const numbered = (await act("accept-all"))?.numbered ?? [];
  if (numbered.length) tell("news", t("numbered", numbered.map((path) => path.join(" › ")).join(", ")));
}

export function drawFields() {
  const [fields, offers, active] = [entries("fields"), entries("offers"), activeField()];
  const heading = (key, count, ...more) => h("div", { class: "row heading" }, h("h2", { class: "grow" }, t(key), h("span", {}, `${count}`)), more);
  fill(
    $("fields"),
    fields.length > 0 && [heading("fields", fields.length), h("ul", { id: "accepted" }, fields.map(fieldItem))],
    offers.length > 0 && [
      heading("offers", offers.length, button(t("acceptAll"), acceptAll, { class: "quiet", "data-key": "accept all" })),
      h("ul", { id: "offers" }, offers.map(offerItem)),
    ],
  );
  mark("known", fields.flatMap(placesOf));
  const columns = active?.columns?.map((inner) => elementsOf(active.columnElements[inner.join(".")] ?? []));
  markActive(columns?.flat().length ? columns : [placesOf(active)]);
  highlight(placesOf(active), textsOf(active?.value));
}

/** A name with its tools or, while it is being changed, the box for that. */
function nameRow(key, path, label, onrename, ...tools) {
  const { renaming } = state;
  if (renaming?.key !== key) {
    const start = () => {
      update({ renaming: { key, name: path.at(-1) } });
      $("renaming").focus();
      $("renaming").select();
    };
    const rename = iconButton("rename", t("rename"), start, { "data-key": `rename ${key}` });
    return h("div", { class: "row" }, label, h("span", { class: "tools" }, rename, tools));
  }
  const oninput = (event) => (renaming.name = event.target.value);
  const onkeydown = (event) => isEnter(event) && onrename(renaming.name);
  const box = h("input", { id: "renaming", value: renaming.name, "aria-label": t("name"), "data-key": `rename ${key}`, oninput, onkeydown });
  return h("div", { class: "row" }, box, iconButton("accept", t("rename"), () => onrename(renaming.name)));
}

/** `place` names the row for the keyboard, which stays there when the next one moves up. */
function renameOrDrop(path, label, place, follow) {
  const rename = (name) =>
    name.trim() === path.at(-1) ? update({ renaming: null }) : act("rename", { path, name }, follow ? { active: path.with(-1, name.trim()) } : {});
  const drop = iconButton("close", t("drop"), () => act("drop", { path }), { "data-key": `drop ${place}` });
  return nameRow(keyOf(path), path, label, rename, drop);
}

function title(field) {
  const above = field.path.slice(0, -1).map((name) => `${name} › `);
  return [h("b", { title: field.path.join(" › ") }, h("span", {}, above), field.path.at(-1)), field.kind !== "text" && h("span", { class: "tag" }, t(field.kind))];
}

function preview(field) {
  const text = textsOf(field.value).join(" · ").slice(0, PREVIEW_LENGTH);
  return h("p", { class: text ? "value" : "value blank" }, text || t("blank"));
}

/** A value in full: a text, or a table of items or records. A field's table has tools, and an offer's has none. */
function whole(field, isEditable) {
  const { path, value, columns } = field;
  const attributes = { class: "whole", tabindex: 0, "data-scroll": keyOf(path) };
  if (!value?.length) return preview(field);
  if (field.kind === "text") return h("p", attributes, value);
  const heading = (inner, n) => {
    const label = h("span", { class: "grow" }, inner.join(" › "));
    const cell = h("th", { scope: "col" }, isEditable ? renameOrDrop([...path, ...inner], label, `column ${n}`) : label);
    cell.style.borderBottomColor = colourOf(n);
    return cell;
  };
  const cell = (part) => h("td", {}, h("div", {}, textsOf(part).join(" · ")));
  const exclude = (item) => iconButton("close", t("removeItem"), () => act("exclude", { path, item }), { "data-key": `exclude ${item}` });
  const row = (each, n) => h("tr", {}, (columns ?? [[]]).map((inner) => cell(valueAt(each, inner))), isEditable && h("td", { class: "tool" }, exclude(n)));
  const head = columns && h("thead", {}, h("tr", {}, columns.map(heading), isEditable && h("td", { class: "tool" })));
  const rest = value.length > MOST_LISTED && h("p", { class: "faint" }, t("moreItems", value.length - MOST_LISTED));
  return h("div", attributes, h("table", {}, head, h("tbody", {}, value.slice(0, MOST_LISTED).map(row))), rest);
}

function fieldItem(field, n) {
  const { path } = field;
  const active = keyOf(path) === keyOf(state.active);
  const toggle = () => select(active && state.correcting ? null : path);
  const count = h("span", { class: "count", title: t("coverage") }, `${field.filled}/${state.view.rows.length}`);
  const label = button([title(field), count], null, { class: "name", "aria-expanded": `${active}`, "data-key": keyOf(path) });
  const onclick = (event) => event.target.closest("input, button:not(.name), .more") || toggle();
  return h("li", { class: active && "active", onclick }, renameOrDrop(path, label, n, active), active ? more(field) : preview(field));
}

function more(field) {
  const { path, value } = field;
  const teach = (label, action, key) => button(t(label), () => act(action, { path }, { pick: null }), { "data-key": key });
  const given = value?.length > 0;
  const badge = field.taught ? t("taught") : given && t("confidence", Math.round(100 * field.confidence));
  return h(
    "div",
    { class: "more" },
    whole(field, true),
    h("p", { class: "reason" }, badge && h("span", { class: `tag ${field.taught ? "taught" : field.low ? "low" : ""}` }, badge), withCode(given ? field.rule : field.why)),
    given && field.why && !field.taught && h("p", { class: "note" }, field.why),
    field.unmet && h("p", { class: "note" }, t("unmet")),
    field.note && h("p", { class: "note" }, withCode(field.note)),
    h(
      "div",
      { class: "row wrap" },
      field.taught ? teach("forget", "forget", "example") : given && teach("confirm", "confirm", "example"),
      (given || !field.taught) && teach("absent", "correct", "absent"),
    ),
  );
}

function offerItem(offer, n) {
  const { path } = offer;
  const accept = (name) => act("accept", { path, name });
  const tools = [
    iconButton("close", t("drop"), () => act("decline", { path }), { "data-key": `decline ${n}` }),
    iconButton("accept", t("accept"), () => accept(path.at(-1)), { class: "icon accept", "data-key": `accept ${n}` }),
  ];
  const point = () => mark("hover", placesOf(offer));
  const isUnfolded = state.unfolded === keyOf(path);
  const onclick = (event) => {
    if (event.target.closest("input, button, .more")) return;
    update({ unfolded: isUnfolded ? null : keyOf(path) });
    reveal(placesOf(offer)[0]);
  };
  return h(
    "li",
    { onmouseenter: point, onmouseleave: () => mark("hover", []), onclick },
    nameRow(`offer ${keyOf(path)}`, path, h("span", { class: "name" }, title(offer)), accept, tools),
    isUnfolded ? h("div", { class: "more" }, whole(offer, false)) : preview(offer),
  );
}
