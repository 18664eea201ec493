// What is on the screen, and the requests that change it.
import { $, fill, h, iconButton, withCode } from "./dom.js";
import { language, t } from "./words.js";

export const state = {
  view: null, // the server's last answer: fields, offers, rows, and the detail of one page
  page: 0,
  active: null, // the path of the field that is being worked on
  correcting: false, // whether the user chose that field, so that a pick is first of all its right value
  pick: null, // { element, values, reading, value, name, typed, partial }
  origin: null, // the pick that the active field was just taught with
  renaming: null, // { key, name }
  wanted: "", // the name of a field, as far as it is typed
  unfolded: null, // the offer that is shown in full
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
  const response = await fetch(address, { ...options, headers: { "Accept-Language": language() } }).catch(() => Promise.reject(new Error(t("offline"))));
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

export const fetchView = async (page) => (await request(`state/${page}`)).json();

let lastSent = "";

/** Sends an edit. If it succeeds, `changes` apply to the state and the new view is returned. */
export function act(action, edit = {}, changes = {}) {
  const { page } = state;
  const sent = JSON.stringify([action, page, edit]);
  if (waiting && sent === lastSent && !["undo", "redo"].includes(action)) return; // a repeated key is one edit
  lastSent = sent;
  const seen = state.view.revision;
  return inTurn(async () => {
    // A name still holds after this tab's own earlier edits, but an item's number may not.
    const revision = "item" in edit ? seen : state.view.revision;
    const answer = await (await request(`do/${action}`, { method: "POST", body: JSON.stringify({ page, revision, ...edit }) })).json();
    const view = page === state.page ? answer : await fetchView(state.page);
    if (view.unfold !== state.view.unfold) return location.reload(); // the shown page has other elements now
    if (answer.stale) {
      update({ view, origin: null });
      return tell("error", t("stale"));
    }
    tell("");
    update({ view, renaming: null, active: answer.active ?? state.active, ...changes });
    if (answer.active || changes.active || state.origin) showActive();
    return answer;
  });
}
