// The template's fields and the discovered ones, with their values on the shown page.
import { $, button, fill, h, iconButton, withCode } from "./dom.js";
import { nameRow, renameOrDrop } from "./names.js";
import { act, activeField, entries, keyOf, showActive, state, tell, textsOf, update } from "./store.js";
import { preview, whole } from "./values.js";
import { elementsOf, highlight, mainHeadings, mark, markActive, reveal } from "./viewer.js";
import { t } from "./words.js";

const MOST_MARKED = 500;

const placesOf = (field) => elementsOf(field?.items.flat().slice(0, MOST_MARKED) ?? []);

/** Scrolls to the selected field's value. Without one, a page opens at its first value and not at its menus. */
export function revealValue() {
  const others = [...entries("fields").flatMap(placesOf), ...mainHeadings(), ...entries("offers").flatMap(placesOf)];
  reveal(placesOf(activeField())[0] ?? others.find((element) => element.matches("body *") && element.checkVisibility()));
}

/** Where the keyboard goes on from when its element is gone. */
export const nearestField = () => $("fields").querySelector(".active button.name") ?? $("fields").querySelector("button");

export function select(path) {
  update({ active: path, correcting: Boolean(path), origin: null });
  reveal(placesOf(activeField())[0]);
  showActive();
}

async function accept(action, edit) {
  const numbered = (await act(action, edit))?.numbered ?? [];
  if (numbered.length) tell("news", t("numbered", numbered.map((path) => path.join(" › ")).join(", ")));
}

export function drawFields() {
  const [fields, offers, active] = [entries("fields"), entries("offers"), activeField()];
  const heading = (key, count, ...more) => h("div", { class: "row heading" }, h("h2", { class: "grow" }, t(key), h("span", {}, `${count}`)), more);
  fill(
    $("fields"),
    fields.length > 0 && [heading("fields", fields.length), h("ul", { id: "accepted" }, fields.map(fieldItem))],
    offers.length > 0 && [
      heading("offers", offers.length, button(t("acceptAll"), () => accept("accept-all"), { class: "quiet", "data-key": "accept all" })),
      h("ul", { id: "offers" }, offers.map(offerItem)),
    ],
  );
  mark("known", fields.flatMap(placesOf));
  const columns = active?.columns?.map((inner) => elementsOf(active.columnElements[inner.join(".")] ?? []));
  markActive(columns?.flat().length ? columns : [placesOf(active)]);
  highlight(placesOf(active), textsOf(active?.value));
}

function title(field) {
  const above = field.path.slice(0, -1).map((name) => `${name} › `);
  return [h("b", { title: field.path.join(" › ") }, h("span", {}, above), field.path.at(-1)), field.kind !== "text" && h("span", { class: "tag" }, t(field.kind))];
}

function fieldItem(field, n) {
  const { path } = field;
  const active = keyOf(path) === keyOf(state.active);
  const toggle = () => select(active && state.correcting ? null : path);
  const count = h("span", { class: "count", title: t("coverage") }, `${field.filled}/${state.view.rows.length}`);
  const label = button([title(field), count], null, { class: "name", "aria-expanded": `${active}`, "data-key": keyOf(path) });
  const onclick = (event) => event.target.closest("input, button:not(.name), .more") || toggle();
  return h("li", { class: active && "active", onclick }, renameOrDrop(path, label, n), active ? details(field) : preview(field));
}

/** What the selected field shows below its name: its whole value, the reason, and what can be taught. */
function details(field) {
  const { path, value } = field;
  const teach = (label, action, key) => button(t(label), () => act(action, { path }, { pick: null }), { "data-key": key });
  const given = value?.length > 0;
  const badge = field.taught ? t("taught") : given && t("confidence", Math.round(100 * field.confidence));
  return h(
    "div",
    { class: "more" },
    field.kind === "records" ? preview(field) : whole(field, true),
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
  const acceptAs = (name) => act("accept-as", { path, name });
  const tools = [
    iconButton("close", t("drop"), () => act("decline", { path }), { "data-key": `decline ${n}` }),
    iconButton("accept", t("accept"), () => accept("accept", { path }), { class: "icon accept", "data-key": `accept ${n}` }),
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
    nameRow(`offer ${keyOf(path)}`, path, h("span", { class: "name" }, title(offer)), acceptAs, tools),
    isUnfolded ? h("div", { class: "more" }, whole(offer, false)) : preview(offer),
  );
}
