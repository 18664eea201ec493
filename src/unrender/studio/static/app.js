// The frame around the parts: header, pager, keys and start.
import { $, button, fill, h, iconButton, keepingFocus, withCode } from "./dom.js";
import { drawFields, select } from "./fields.js";
import { drawPick, pick } from "./pick.js";
import { act, inTurn, request, state, tell, update } from "./store.js";
import { drawTable } from "./table.js";
import { show, showHidden } from "./viewer.js";
import { language, t } from "./words.js";

const FORMATS = { csv: "CSV", xlsx: "Excel", json: "JSON", jsonl: "JSON Lines", xml: "XML" };
const root = document.documentElement;

function openPage(page, path) {
  return inTurn(async () => {
    if (page !== state.page || !state.view) {
      const view = await (await request(`state/${page}`)).json();
      await show(page, pick, onKey);
      showHidden(state.unhidden);
      Object.assign(state, { view, page, origin: null });
      history.replaceState(null, "", `#${page + 1}`);
    }
    state.pick = null;
    if (path === undefined) update({});
    else select(path);
  });
}

const turn = (step) => openPage((state.page + step + state.view.rows.length) % state.view.rows.length);
const undo = () => act("undo", {}, { pick: null, origin: null });

function download(format) {
  $("formats").hidePopover();
  inTurn(async () => {
    const href = URL.createObjectURL(await (await request(`records/${format}`)).blob());
    h("a", { href, download: `${state.view.template.replace(/\.json$/, "")}-records.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

function openTemplate() {
  const onchange = async ({ target: { files: [file] } }) => act("open", { name: file.name, text: await file.text() });
  h("input", { type: "file", accept: ".json", onchange }).click();
}

function prefer(name, value) {
  localStorage[name] = value;
  update({});
}

function drawHeader() {
  const { template, saved, undoable, fields } = state.view;
  const dark = (localStorage.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
  const disabled = !fields.length;
  fill(
    $("header"),
    h("img", { src: "icon.svg", alt: "" }),
    h("h1", {}, "unrender ", h("span", {}, "studio")),
    h("span", { class: "file" }, template),
    h("span", { class: "grow faint", id: "status" }, !disabled && t(saved ? "saved" : "draft")),
    button(t("language"), () => prefer("language", language() === "ja" ? "en" : "ja"), { class: "quiet", "data-key": "language" }),
    iconButton("theme", t("theme"), () => prefer("theme", dark ? "light" : "dark"), { "data-key": "theme" }),
    button(t("undo"), undo, { disabled: !undoable, title: "Ctrl+Z", "data-key": "undo" }),
    button(t("open"), openTemplate, { "data-key": "open" }),
    button(t("download"), null, { popovertarget: "formats", disabled, "data-key": "download" }),
    h("div", { id: "formats", popover: true }, Object.entries(FORMATS).map(([format, name]) => button(name, () => download(format), { class: "quiet" }))),
    button(t("save"), () => act("save"), { class: "primary", disabled, title: "Ctrl+S", "data-key": "save" }),
  );
}

function unhide() {
  showHidden(!state.unhidden);
  update({ unhidden: !state.unhidden });
}

function drawPager() {
  const { rows, detail } = state.view;
  const row = rows.find(({ page }) => page === state.page);
  fill(
    $("pager"),
    iconButton("previous", t("previous"), () => turn(-1), { "data-key": "previous" }),
    iconButton("next", t("next"), () => turn(1), { "data-key": "next" }),
    h("h2", {}, row.name),
    h("span", { class: "grow faint" }, t("position", state.page + 1, rows.length)),
    h("span", { class: "faint", id: "sandboxed" }, t("sandboxed")),
    button(t("unhide"), unhide, { class: "quiet", "aria-pressed": `${state.unhidden}`, "data-key": "unhide" }),
  );
  fill($("misfit"), h("b", {}, t("misfit")), " ", withCode(detail.reason)).hidden = row.fits;
}

state.redraw = () => {
  root.lang = language();
  root.style.colorScheme = localStorage.theme ?? "";
  $("frame").title = t("page");
  $("divider").ariaLabel = t("resize");
  keepingFocus(() => {
    drawHeader();
    drawPager();
    drawPick();
    drawFields();
    drawTable(openPage);
  });
};

function onKey(event) {
  if (event.isComposing || !state.view) return;
  const typing = event.target.ownerDocument === document && event.target.matches("input, textarea");
  const key = (event.ctrlKey || event.metaKey ? "Ctrl+" : "") + event.key;
  const escape = () => {
    tell("");
    update(state.renaming ? { renaming: null } : state.pick ? { pick: null } : { active: null });
  };
  const always = { Escape: escape, "Ctrl+s": () => act("save") };
  const outside = { "Ctrl+z": undo, "[": () => turn(-1), "]": () => turn(1), p: () => $("frame").contentWindow.focus() };
  const command = always[key] ?? (!typing && outside[key]);
  if (!command) return;
  if (key !== "Escape") event.preventDefault();
  command();
}

const resize = (height) => ($("results").style.height = `${Math.min(Math.max(height, 42), innerHeight - 200)}px`);
$("divider").onpointerdown = (event) => event.target.setPointerCapture(event.pointerId);
$("divider").onpointermove = (event) => event.target.hasPointerCapture(event.pointerId) && resize(innerHeight - event.clientY);
$("divider").onkeydown = (event) => resize($("results").offsetHeight + ({ ArrowUp: 40, ArrowDown: -40 }[event.key] ?? 0));
addEventListener("keydown", onKey);

inTurn(async () => {
  const { rows } = await (await request("state/0")).json();
  const wanted = rows.find(({ page }) => `#${page + 1}` === location.hash);
  openPage(wanted?.page ?? 0);
});
