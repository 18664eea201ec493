// The card for what was just clicked, with the things that it can become.
import { choicesFor } from "./choices.js";
import { $, button, collapse, fill, h, iconButton, isEnter } from "./dom.js";
import { revealValue } from "./fields.js";
import { readings, suggestedName, wider } from "./picking.js";
import { alike } from "./repeats.js";
import { act, activeField, state, tell, update } from "./store.js";
import { mark } from "./viewer.js";
import { t } from "./words.js";

export function pick(element, text) {
  const values = { ...readings(element), ...(text && { text }) };
  // After one item's link was taught, a click on the next item means its link too.
  const last = state.origin?.reading;
  const goesOn = !text && values[last] && alike(state.origin.element, element).length > 0;
  const reading = goesOn ? last : Object.keys(values)[0];
  if (!reading) return;
  const partial = Boolean(text) && text !== readings(element).text;
  const typed = state.pick?.typed && state.pick.name;
  update({ pick: { element, values, reading, value: values[reading], name: typed || suggestedName(element), typed, partial } });
  focusCard();
}

/** A suggested name is typed over, and a typed one is gone on with. */
function focusCard() {
  const box = $("name");
  box.focus();
  box.setSelectionRange(state.pick.typed ? box.value.length : 0, box.value.length);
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
    !field && byName(),
  );
}

async function findByName() {
  const name = collapse(state.wanted);
  const answer = name && (await act("find", { name }, { wanted: "", correcting: false }));
  if (!answer) return;
  revealValue();
  if (answer.missing.length) tell("news", t("missing", answer.missing.join(", ")));
}

function byName() {
  const oninput = (event) => (state.wanted = event.target.value);
  const onkeydown = (event) => isEnter(event) && findByName();
  const box = h("input", { value: state.wanted, placeholder: t("byName"), "aria-label": t("byName"), "data-key": "wanted", oninput, onkeydown });
  return h("div", { class: "row" }, box, button(t("find"), findByName, { "data-key": "find" }));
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
  const holder = h("div", { class: "choices" });
  let choices = choicesFor(picked);
  const onedit = (event) => {
    Object.assign(picked, { value: event.target.value, partial: true });
    choices = choicesFor(picked);
    drawChoices(holder, choices, picked);
  };
  const value = h("textarea", { id: "value", rows: 2, "aria-label": t("picked"), "data-key": "value", oninput: onedit }, picked.value);
  const name = h("input", {
    id: "name",
    value: picked.name,
    placeholder: t("name"),
    "aria-label": t("name"),
    "data-key": "name",
    autocomplete: "off",
    oninput: (event) => {
      Object.assign(picked, { name: event.target.value, typed: Boolean(event.target.value) });
      drawChoices(holder, choices, picked);
    },
    onkeydown: (event) => isEnter(event) && holder.querySelector(".primary").click(),
  });
  drawChoices(holder, choices, picked);
  return h("div", { class: "card" }, head, value, name, holder);
}

/** Enter takes the first choice, or once a name is typed the first that needs one. */
function drawChoices(holder, choices, { typed }) {
  const primary = typed ? choices.find((choice) => choice.needsName) : choices[0];
  const showRun = (choice) => mark("alike", choice.run || []);
  const drawn = (choice, n) =>
    button(choice.label, choice.take, {
      class: choice === primary ? "choice primary" : "choice",
      "data-key": `choice ${n}`,
      onmouseenter: () => showRun(choice),
      onmouseleave: () => showRun(primary),
    });
  showRun(primary);
  fill(holder, choices.map(drawn));
}
