// Every page's record, the most doubtful first.
import { $, button, fill, h } from "./dom.js";
import { keyOf, state, tell } from "./store.js";
import { t } from "./words.js";

const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const BATCH = 25; // rows are drawn as they are scrolled to: laying out thousands of cells takes longer than learning
const ROW_HEIGHT = 30; // at least
let drawn = ""; // what the table was last drawn from
let stopKey = ""; // Tab stops at one cell, and the arrows move that stop

/** `onOpen` gets a page's number and a field's path. */
export function drawTable(onOpen) {
  const { rows, fields, total, unreadable, changed } = state.view;
  const content = JSON.stringify([rows, fields, changed, t("page")]);
  if (content !== drawn) {
    drawn = content;
    const cells = rows.flatMap((row) => row.cells);
    const legend = (kind, count) => count > 0 && h("span", { class: `tag ${kind}` }, `${t(kind)} ${count}`);
    const showChange = () => {
      const changes = rows.flatMap((row) => row.cells.flatMap((cell, n) => (cell.was === null ? [] : [[row.page, fields[n].path]])));
      const at = changes.findIndex(([page, path]) => page === state.page && keyOf(path) === keyOf(state.active));
      onOpen(...changes[(at + 1) % changes.length]);
    };
    const shown = rows.length + unreadable.length;
    fill(
      $("summary"),
      h("h2", {}, shown < total ? t("sample", rows.length, total) : t("pages", rows.length)),
      h("span", { class: "grow faint" }, fields.length > 0 && t("order")),
      unreadable.length > 0 && button(t("unreadable", unreadable.length), () => tell("error", unreadable.join("\n")), { class: "tag unfit" }),
      changed > 0 && button(t("changed", changed), showChange, { class: "tag changed", "data-key": "changed" }),
      legend("unfit", rows.filter((row) => !row.fits).length),
      ["blank", "low", "doubted", "taught"].map((kind) => legend(kind, cells.filter((cell) => cell.mark === kind).length)),
    );
    fill($("table"), fields.length ? table(rows, fields, onOpen) : h("p", { class: "empty" }, t("noFields")));
  }
  markSelection();
}

/** Scrolls to the selected cell or the shown page's row, drawing the rows before it. */
export function showRow() {
  const find = () => $("table").querySelector(`[data-page="${state.page}"]`);
  while (!find() && drawMore());
  (find()?.querySelector("[aria-selected]") ?? find()?.cells[0])?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function markSelection() {
  const { fields } = state.view;
  for (const each of $("table").querySelectorAll("[aria-selected]")) each.removeAttribute("aria-selected");
  const row = $("table").querySelector(`[data-page="${state.page}"]`);
  const cell = row?.cells[fields.findIndex((field) => keyOf(field.path) === keyOf(state.active)) + 1];
  for (const each of row ? [row, cell] : []) each.ariaSelected = true;
}

function tableRow({ page, name, fits, cells }) {
  const cell = ({ text, mark, count, was }, n) => {
    const title = [text, mark && t(mark), was !== null && t("was", was || "—")].filter(Boolean).join("\n");
    const attributes = { class: was === null ? mark : `${mark} changed`, title, "data-key": `cell ${page} ${n}` };
    return h("td", attributes, count > 0 && h("span", { class: "tag" }, `${count}`), text || "—");
  };
  const heading = h("th", { scope: "row", "data-key": `cell ${page} name` }, !fits && h("span", { class: "tag unfit" }, t("unfit")), name);
  return h("tr", { "data-page": page }, heading, cells.map(cell));
}

/** Returns whether there were more rows. */
function drawMore() {
  const body = $("table").querySelector("tbody");
  const more = body ? state.view.rows.slice(body.rows.length, body.rows.length + BATCH) : [];
  body?.append(...more.map(tableRow));
  markSelection();
  return more.length > 0;
}

function table(rows, fields, onOpen) {
  const head = h("tr", {}, h("th", {}, t("page")), fields.map(({ path }) => h("th", { title: path.join(" › ") }, path.join(" › "))));
  const stopRow = rows.findIndex(({ page }) => stopKey.startsWith(`cell ${page} `));
  const count = Math.max(BATCH, stopRow + 1, ($("table").scrollTop + innerHeight) / ROW_HEIGHT);
  const body = h("tbody", {}, rows.slice(0, count).map(tableRow));
  $("table").onscroll = ({ target }) => target.scrollHeight - target.scrollTop <= 2 * target.clientHeight && drawMore();
  let stop = body.querySelector(`[data-key="${stopKey}"]`) ?? body.rows[0].cells[0];
  stop.tabIndex = 0;
  const go = (target) => {
    stop.removeAttribute("tabindex");
    stop = target;
    stopKey = stop.dataset.key;
    stop.tabIndex = 0;
    stop.focus();
  };
  const open = (target) => onOpen(Number(target.parentElement.dataset.page), fields[target.cellIndex - 1]?.path ?? null);
  body.onclick = (event) => {
    const target = event.target.closest("td, th");
    if (!target) return;
    go(target);
    open(target);
  };
  body.onkeydown = (event) => {
    if (event.key === "Enter") return open(stop);
    if (!MOVES[event.key]) return;
    const [down, right] = MOVES[event.key];
    go(body.rows[stop.parentElement.sectionRowIndex + down]?.cells[stop.cellIndex + right] ?? stop);
    event.preventDefault();
  };
  return h("table", { role: "grid" }, h("thead", {}, head), body);
}
