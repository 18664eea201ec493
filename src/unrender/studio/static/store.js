// What is on the screen, and the requests that change it.
import { $, fill, h, iconButton, withCode } from "./dom.js";
import { t } from "./words.js";

export const state = {
  view: null, // the server's last answer: fields, offers, rows, and the detail of one page
  page: 0,
  active: null, // the path of the field that is being worked on
  correcting: false, // whether the user chose that field, so that a pick is first of all its right value
  pick: null, // { element, values, reading, value, name, partial }
  origin: null, // the pick that the active field was just taught with
  renaming: null,
  unhidden: false,
  redraw: () => {},
};

export const keyOf = (path) => JSON.stringify(path);
export const textsOf = (value) => (typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(textsOf));

/** The fields or the offers, each with what it gives on the shown page. */
export const entries = (kind) => state.view[kind].map((field, n) => ({ ...field, ...state.view.detail[kind][n] }));
export const activeField = () => entries("fields").find((field) => keyOf(field.path) === keyOf(state.active));

export const showActive = () => $("fields").querySelector(".active")?.scrollIntoView({ block: "nearest" });

export function update(changes) {
  Object.assign(state, changes);
  state.redraw();
}

export function tell(kind, ...content) {
  $("message").className = kind;
  fill($("message"), kind && [h("div", {}, content), iconButton("close", t("close"), () => tell(""))]);
}

export async function request(address, options) {
  const response = await fetch(address, options).catch(() => Promise.reject(new Error(t("offline"))));
  if (!response.ok) throw new Error(await response.text());
  return response;
}

let queue = Promise.resolve();
let waiting = 0;

/** Runs tasks one after another, with a sign of work meanwhile and a message if one fails. */
export function inTurn(task) {
  waiting += 1;
  document.body.ariaBusy = true;
  queue = queue
    .then(task)
    .catch((error) => tell("error", withCode(error.message)))
    .finally(() => (document.body.ariaBusy = --waiting > 0));
  return queue;
}

/** Sends an edit. `changes` apply to the state if it succeeds. */
export function act(action, edit = {}, changes = {}) {
  const body = JSON.stringify({ page: state.page, ...edit });
  if (waiting && body + action === act.last) return queue; // a double click is one edit
  act.last = action !== "undo" && body + action;
  const page = state.page;
  return inTurn(async () => {
    let view = await (await request(`do/${action}`, { method: "POST", body })).json();
    if (view.command) tell("news", t("savedAs", view.template), h("pre", {}, view.command));
    else tell("");
    if (page !== state.page) view = await (await request(`state/${state.page}`)).json();
    update({ view, renaming: null, ...changes });
    if (state.origin) showActive();
  });
}
