// The frame around the parts: header, pager, keys and start.
import { $, button, fill, h, iconButton, isComposing, keepingPlace, withCode } from "./dom.js";
import { drawFields, nearestField, revealValue, select } from "./fields.js";
import { drawPick, pick } from "./pick.js";
import { prefer, preferred } from "./preferences.js";
import { save } from "./saving.js";
import { searchAgain } from "./search.js";
import { act, fetchView, inTurn, request, state, tell, update } from "./store.js";
import { drawTable, showRow } from "./table.js";
import { drawRecords } from "./values.js";
import { show, showHidden } from "./viewer.js";
import { language, t } from "./words.js";

const FORMATS = { csv: "CSV", xlsx: "Excel", json: "JSON", jsonl: "JSON Lines", xml: "XML" };
const [LEAST_TABLE_HEIGHT, LEAST_PAGE_HEIGHT, RESIZE_STEP] = [42, 200, 40]; // pixels
const DOWNLOAD_KEPT_MS = 60_000;
const root = document.documentElement;

/** Without a `path`, the selected field stays selected. */
async function showPage(page, path) {
  if (page !== state.page || !state.view) {
    const view = await fetchView(page);
    const hadFocus = document.activeElement === $("frame");
    await show(page, pick, onKey);
    if (hadFocus) $("frame").contentWindow.focus();
    showHidden(state.unhidden);
    searchAgain();
    Object.assign(state, { view, page, origin: null });
    history.replaceState(null, "", `#${page + 1}`);
  }
  state.pick = null;
  if (path === undefined) update({});
  else select(path);
  revealValue();
}

const openPage = (page, path) => inTurn(() => showPage(page, path).then(showRow));
const rowNumber = () => state.view.rows.findIndex(({ page }) => page === state.page);

function turn(step) {
  inTurn(async () => {
    const { rows } = state.view;
    await showPage(rows.at((rowNumber() + step) % rows.length).page);
    showRow();
  });
}

const undo = () => act("undo", {}, { pick: null, origin: null });
const redo = () => act("redo", {}, { pick: null, origin: null });

function download(format) {
  $("formats").hidePopover();
  inTurn(async () => {
    const href = URL.createObjectURL(await (await request(`records/${format}`)).blob());
    h("a", { href, download: `${state.view.template.replace(/\.json$/, "")}-records.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_KEPT_MS);
  });
}

function openTemplate() {
  const onchange = ({ target }) => {
    const [file] = target.files;
    const reader = new FileReader(); // the bytes go as base64, since the server knows more encodings than UTF-8
    reader.onload = () => act("open", { name: file.name, content: reader.result.split(",")[1] ?? "" });
    reader.readAsDataURL(file);
  };
  h("input", { type: "file", accept: ".json", onchange }).click();
}

function switchLanguage() {
  prefer("language", language() === "ja" ? "en" : "ja");
  tell("");
  update({});
  inTurn(async () => update({ view: await fetchView(state.page) })); // rules and reasons are worded by the server
}

function switchTheme() {
  const isDark = preferred("theme") ? preferred("theme") === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  prefer("theme", isDark ? "light" : "dark");
  update({});
}

function drawHeader() {
  const { template, saved, undoable, redoable, fields } = state.view;
  const disabled = !fields.length;
  fill(
    $("header"),
    h("img", { src: "icon.svg", alt: "" }),
    h("h1", {}, "unrender ", h("span", {}, "studio")),
    h("span", { class: "file" }, template),
    h("span", { class: "grow faint", id: "status" }, !disabled && t(saved ? "saved" : "draft")),
    button(t("language"), switchLanguage, { class: "quiet", "data-key": "language" }),
    iconButton("theme", t("theme"), switchTheme, { "data-key": "theme" }),
    button(t("undo"), undo, { disabled: !undoable, title: "Ctrl+Z", "data-key": "undo" }),
    button(t("redo"), redo, { disabled: !redoable, title: "Ctrl+Shift+Z", "data-key": "redo" }),
    button(t("open"), openTemplate, { "data-key": "open" }),
    button(t("download"), null, { popovertarget: "formats", disabled, "data-key": "download" }),
    h("div", { id: "formats", popover: true }, Object.entries(FORMATS).map(([format, name]) => button(name, () => download(format), { class: "quiet" }))),
    button(t("save"), () => save(), { class: "primary", disabled, title: "Ctrl+S", "data-key": "save" }),
  );
}

function toggleHidden() {
  showHidden(!state.unhidden);
  update({ unhidden: !state.unhidden });
}

function drawPager() {
  const { rows, detail } = state.view;
  const row = rows[rowNumber()];
  fill(
    $("pager"),
    iconButton("previous", t("previous"), () => turn(-1), { "data-key": "previous" }),
    iconButton("next", t("next"), () => turn(1), { "data-key": "next" }),
    h("h2", {}, row.name),
    h("span", { class: "grow faint" }, t("position", rowNumber() + 1, rows.length)),
    h("span", { class: "faint", id: "sandboxed" }, t("sandboxed")),
    button(t("unhide"), toggleHidden, { class: "quiet", "aria-pressed": `${state.unhidden}`, "data-key": "unhide" }),
  );
  fill($("misfit"), h("b", {}, t("misfit")), " ", withCode(detail.reason)).hidden = row.fits;
}

/** Examples that are kept, but that teach nothing at present. */
function drawNotice() {
  const { shelved, homeless } = state.view;
  const notices = [shelved.length > 0 && t("shelved", shelved.join(", ")), homeless.length > 0 && t("homeless", homeless.join(", "))];
  fill($("notice"), notices.filter(Boolean).join("\n")).hidden = !notices.some(Boolean);
}

state.redraw = () => {
  root.lang = language();
  root.style.colorScheme = preferred("theme") ?? "";
  $("search").placeholder = $("search").ariaLabel = t("search");
  $("frame").title = t("page");
  $("divider").ariaLabel = t("resize");
  keepingPlace(() => {
    drawHeader();
    drawNotice();
    drawPager();
    drawPick();
    drawFields();
    drawRecords();
    drawTable(openPage);
  }, nearestField);
};

function onKey(event) {
  if (isComposing(event) || !state.view || $("question").open) return;
  const typing = event.target.ownerDocument === document && event.target.matches("input, textarea");
  const key = event.ctrlKey || event.metaKey ? `Ctrl+${event.shiftKey ? "Shift+" : ""}${event.key.toLowerCase()}` : event.key;
  const escape = () => {
    tell("");
    update(state.renaming ? { renaming: null } : state.pick ? { pick: null } : { active: null });
  };
  const always = { Escape: escape, "Ctrl+s": save };
  const unlessTyping = {
    "Ctrl+z": undo,
    "Ctrl+Shift+z": redo,
    "Ctrl+y": redo,
    "[": () => turn(-1),
    "]": () => turn(1),
    "/": () => $("search").focus(),
    p: () => $("frame").contentWindow.focus(),
  };
  const command = always[key] ?? (!typing && unlessTyping[key]);
  if (!command) return;
  if (key !== "Escape") event.preventDefault();
  command();
}

function resize(height) {
  $("results").style.height = `${Math.min(Math.max(height, LEAST_TABLE_HEIGHT), innerHeight - LEAST_PAGE_HEIGHT)}px`;
}

$("divider").onpointerdown = (event) => event.target.setPointerCapture(event.pointerId);
$("divider").onpointermove = (event) => event.target.hasPointerCapture(event.pointerId) && resize(innerHeight - event.clientY);
$("divider").onkeydown = (event) => resize($("results").offsetHeight + ({ ArrowUp: RESIZE_STEP, ArrowDown: -RESIZE_STEP }[event.key] ?? 0));
addEventListener("keydown", onKey);

// The first click of a double click may take its row away, and the second would hit the one that moves up.
function ignoreRepeat(event) {
  if (event.detail < 2 || event.target.closest("input, textarea, .whole div, p.whole")) return; // there it selects a word
  event.stopPropagation();
  event.preventDefault();
}

for (const panel of document.querySelectorAll("aside, #records")) {
  for (const type of ["mousedown", "click"]) panel.addEventListener(type, ignoreRepeat, true);
}

inTurn(async () => {
  const { rows } = await fetchView(0);
  const wanted = rows.find(({ page }) => `#${page + 1}` === location.hash);
  await showPage(wanted?.page ?? 0);
});
