// What a field gives on the shown page: as a line, or in full.
import { $, fill, h, iconButton } from "./dom.js";
import { renameOrDrop } from "./names.js";
import { act, activeField, keyOf, textsOf, update } from "./store.js";
import { colourOf } from "./viewer.js";
import { t } from "./words.js";

const MOST_LISTED = 200;
const PREVIEW_LENGTH = 400;

const valueAt = (record, path) => path.reduce((inner, name) => inner?.[name], record);

export function preview(field) {
  const text = textsOf(field.value).join(" · ").slice(0, PREVIEW_LENGTH);
  return h("p", { class: text ? "value" : "value blank" }, text || t("blank"));
}

/** A value in full: a text, or a table of items or records. A field's table has tools, and an offer's has none. */
export function whole(field, isEditable) {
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

/** Records need more width than the panel has, so those of the selected field stand beside the table of pages. */
export function drawRecords() {
  const field = activeField();
  $("records").hidden = field?.kind !== "records";
  if ($("records").hidden) return fill($("records"));
  const count = h("span", { class: "grow faint" }, t("recordsHere", field.value.length));
  const close = iconButton("close", t("close"), () => update({ active: null }));
  const heading = h("div", { class: "bar" }, h("h2", {}, field.path.join(" › ")), count, close);
  fill($("records"), heading, whole(field, true));
}
