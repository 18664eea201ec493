// The template's fields and the discovered ones, with their values on the shown page.
import { $, button, fill, h, iconButton, isEnter, withCode } from "./dom.js";
import { act, activeField, entries, keyOf, showActive, state, tell, textsOf, update } from "./store.js";
import { elementsOf, highlight, mark, reveal } from "./viewer.js";
import { t } from "./words.js";

const placesOf = (field) => elementsOf(field?.items.flat().slice(0, 500) ?? []);

export function select(path) {
  update({ active: path, correcting: Boolean(path), origin: null });
  reveal(placesOf(activeField())[0]);
  showActive();
}

export function drawFields() {
  const [fields, offers, active] = [entries("fields"), entries("offers"), activeField()];
  const heading = (key, count, ...more) => h("div", { class: "row heading" }, h("h2", { class: "grow" }, t(key), h("span", {}, `${count}`)), more);
  fill(
    $("fields"),
    fields.length > 0 && [heading("fields", fields.length), h("ul", { id: "accepted" }, fields.map(fieldItem))],
    offers.length > 0 && [
      heading("offers", offers.length, button(t("acceptAll"), () => act("accept-all"), { class: "quiet" })),
      h("ul", { id: "offers" }, offers.map(offerItem)),
    ],
  );
  $("renaming")?.focus();
  $("renaming")?.select();
  mark("known", fields.flatMap(placesOf));
  mark("active", placesOf(active));
  highlight(placesOf(active), textsOf(active?.value));
}

/** A name with its tools or, while it is being changed, the box for that. */
function nameRow(key, path, label, onrename, ...tools) {
  if (state.renaming !== key) {
    const rename = iconButton("rename", t("rename"), () => update({ renaming: key }), { "data-key": `rename ${key}` });
    return h("div", { class: "row" }, label, h("span", { class: "tools" }, rename, tools));
  }
  const onkeydown = (event) => isEnter(event) && onrename(event.target.value);
  const box = h("input", { id: "renaming", value: path.at(-1), "aria-label": t("name"), "data-key": `rename ${key}`, onkeydown });
  return h("div", { class: "row" }, box, iconButton("accept", t("rename"), () => onrename(box.value)));
}

function renameOrDrop(path, label, follow) {
  const rename = (name) =>
    name.trim() === path.at(-1) ? update({ renaming: null }) : act("rename", { path, name }, follow ? { active: path.with(-1, name.trim()) } : {});
  return nameRow(keyOf(path), path, label, rename, iconButton("close", t("drop"), () => act("drop", { path })));
}

function title(field) {
  const above = field.path.slice(0, -1).map((name) => `${name} › `);
  return [h("b", { title: field.path.join(" › ") }, h("span", {}, above), field.path.at(-1)), field.kind !== "text" && h("span", { class: "tag" }, t(field.kind))];
}

function preview(field) {
  const text = textsOf(field.value).join(" · ").slice(0, 400);
  return h("p", { class: text ? "value" : "value blank" }, text || t("blank"));
}

function fieldItem(field) {
  const { path } = field;
  const active = keyOf(path) === keyOf(state.active);
  const toggle = () => select(active && state.correcting ? null : path);
  const count = h("span", { class: "count", title: t("coverage") }, `${field.filled}/${state.view.rows.length}`);
  const label = button([title(field), count], null, { class: "name", "aria-expanded": `${active}`, "data-key": keyOf(path) });
  const onclick = (event) => event.target.closest("input, button:not(.name), .more") || toggle();
  return h("li", { class: active && "active", onclick }, renameOrDrop(path, label, active), !(active && field.value?.map && field.value.length) && preview(field), active && more(field));
}

function more(field) {
  const { path, value } = field;
  const teach = (value) => () => act("correct", { path, value }, { pick: null });
  const remove = async (n) => {
    await teach(value.toSpliced(n, 1))();
    if (field.columns && activeField()?.value.length === value.length) tell("error", t("unmet"));
  };
  const item = (each, n) =>
    h("li", { class: "row" }, h("span", { class: "grow" }, textsOf(each).join(" · ")), iconButton("close", t("removeItem"), () => remove(n)));
  const column = (inner) => renameOrDrop([...path, ...inner], h("span", { class: "grow" }, inner.join(" › ")));
  const given = value?.length > 0;
  const badge = field.taught ? t("taught") : given && t("confidence", Math.round(100 * field.confidence));
  return h(
    "div",
    { class: "more" },
    field.columns && h("div", { class: "columns" }, field.columns.map(column)),
    given && value.map && h("ol", {}, value.slice(0, 200).map(item)),
    h("p", { class: "reason" }, badge && h("span", { class: `tag ${field.taught ? "taught" : field.low ? "low" : ""}` }, badge), withCode(given ? field.rule : field.why)),
    given && field.why && !field.taught && h("p", { class: "note" }, field.why),
    field.unmet && h("p", { class: "note" }, t("unmet")),
    field.note && h("p", { class: "note" }, withCode(field.note)),
    h(
      "div",
      { class: "row wrap" },
      field.taught ? button(t("forget"), () => act("forget", { path })) : given && button(t("confirm"), teach(value)),
      (given || !field.taught) && button(t("absent"), teach(null)),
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
  return h(
    "li",
    { onmouseenter: point, onmouseleave: () => mark("hover", []), onclick: (event) => event.target.closest("input, button") || reveal(placesOf(offer)[0]) },
    nameRow(`offer ${keyOf(path)}`, path, h("span", { class: "name" }, title(offer)), accept, tools),
    preview(offer),
  );
}
