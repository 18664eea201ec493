// The card for what was just clicked, with the things that it can become.
import { choicesFor } from "./choices.js";
import { $, button, collapse, fill, h, iconButton, isEnter } from "./dom.js";
import { readings, suggestedName, wider } from "./picking.js";
import { alike } from "./repeats.js";
import { act, activeField, state, update } from "./store.js";
import { mark } from "./viewer.js";
import { t } from "./words.js";

export function pick(element, text) {
  const values = { ...readings(element), ...(text && { text }) };
  const liked = state.origin?.reading;
  const reading = !text && values[liked] && alike(state.origin.element, element).length ? liked : Object.keys(values)[0];
  if (!reading) return;
  const partial = Boolean(text) && text !== readings(element).text;
  const typed = state.pick?.typed && state.pick.name;
  update({ pick: { element, values, reading, value: values[reading], name: typed || suggestedName(element), typed, partial } });
  focusCard();
}

function focusCard() {
  const first = $("pick").querySelector(".primary:not(.naming)") ?? $("name");
  first.focus();
  if (!state.pick.typed) first.select?.();
  else if (first === $("name")) first.setSelectionRange(first.value.length, first.value.length);
}

export function drawPick() {
  mark("picked", state.pick ? [state.pick.element] : []);
  mark("alike", []);
  fill($("pick"), state.pick ? card(state.pick) : hint());
}

function hint() {
  const field = state.correcting && activeField();
  const kind = field ? "correct" : "start";
  return h(
    "div",
    { class: "hint" },
    h("h2", {}, t(`${kind}Title`, field?.path?.at(-1))),
    h("p", {}, t(kind)),
    !field && state.view.offers.length > 0 && byName(),
  );
}

function byName() {
  const oninput = (event) => (state.wanted = event.target.value);
  const onkeydown = (event) => {
    const name = collapse(state.wanted);
    if (isEnter(event) && name) act("accept-named", { name }, { wanted: "", active: [name], correcting: false });
  };
  return h("input", { value: state.wanted, placeholder: t("byName"), "aria-label": t("byName"), "data-key": "wanted", oninput, onkeydown });
}

function card(picked) {
  const outer = wider(picked.element);
  const read = (reading) => {
    update({ pick: { ...picked, reading, value: picked.values[reading] } });
    focusCard();
  };
  const tab = (reading) => button(t(reading), () => read(reading), { "aria-pressed": `${reading === picked.reading}` });
  const head = h(
    "div",
    { class: "row" },
    h("div", { class: "tabs grow" }, Object.keys(picked.values).map(tab)),
    outer && button(t("wider"), () => pick(outer), { class: "quiet" }),
    iconButton("close", t("close"), () => update({ pick: null })),
  );
  const choices = h("div", { class: "choices" });
  const onedit = (event) => {
    Object.assign(picked, { value: event.target.value, partial: true });
    drawChoices(choices, picked);
  };
  const value = h("textarea", { id: "value", rows: 2, "aria-label": t("picked"), "data-key": "value", oninput: onedit }, picked.value);
  const name = h("input", {
    id: "name",
    value: picked.name,
    placeholder: t("name"),
    "aria-label": t("name"),
    "data-key": "name",
    autocomplete: "off",
    oninput: (event) => Object.assign(picked, { name: event.target.value, typed: true }),
    onkeydown: (event) => isEnter(event) && choices.querySelector(".naming").click(),
  });
  drawChoices(choices, picked);
  return h("div", { class: "card" }, head, value, name, choices);
}

/** Enter takes the first choice, or in the name's box the first that needs a name. */
function drawChoices(holder, picked) {
  const choices = choicesFor(picked);
  const showRun = (choice) => mark("alike", choice.run || []);
  const drawn = (choice, n) =>
    button(choice.label, choice.take, {
      class: ["choice", n === 0 && "primary", choice.needsName && "naming"].filter(Boolean).join(" "),
      "data-key": `choice ${n}`,
      onmouseenter: () => showRun(choice),
      onmouseleave: () => showRun(choices[0]),
    });
  showRun(choices[0]);
  fill(holder, choices.map(drawn));
}
