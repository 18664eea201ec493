// Every page's record, the most doubtful first.
import { $, button, fill, h } from "./dom.js";
import { keyOf, state, tell } from "./store.js";
import { t } from "./words.js";

const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const BATCH = 25; // rows are drawn as they are scrolled to: laying out thousands of cells takes longer than learning
let drawn = "";

/** `onOpen` gets a page's number and a field's path. */
export function drawTable(onOpen) {
  const { rows, fields, total, unreadable } = state.view;
  const content = JSON.stringify([rows, fields, t("page")]);
  if (content !== drawn) {
    drawn = content;
    const cells = rows.flatMap((row) => row.cells);
    const legend = (kind, count) => count > 0 && h("span", { class: `tag ${kind}` }, `${t(kind)} ${count}`);
    const shown = rows.length + unreadable.length;
    fill(
      $("summary"),
      h("h2", {}, shown < total ? t("sample", rows.length, total) : t("pages", rows.length)),
      h("span", { class: "grow faint" }, fields.length > 0 && t("order")),
      unreadable.length > 0 && button(t("unreadable", unreadable.length), () => tell("error", unreadable.join("\n")), { class: "tag unfit" }),
      legend("unfit", rows.filter((row) => !row.fits).length),
      ["blank", "low", "taught"].map((kind) => legend(kind, cells.filter((cell) => cell.mark === kind).length)),
    );
    fill($("table"), fields.length ? table(rows, fields, onOpen) : h("p", { class: "empty" }, t("noFields")));
  }
  markSelection();
}

function markSelection() {
  const { fields } = state.view;
  for (const each of $("table").querySelectorAll("[aria-selected]")) each.removeAttribute("aria-selected");
  const row = $("table").querySelector(`[data-page="${state.page}"]`);
  const cell = row?.cells[fields.findIndex((field) => keyOf(field.path) === keyOf(state.active)) + 1];
  for (const each of row ? [row, cell] : []) each.ariaSelected = true;
}

function table(rows, fields, onOpen) {
  const cell = ({ text, mark, count }) =>
    h("td", { class: mark, title: mark && t(mark) }, count > 0 && h("span", { class: "tag" }, `${count}`), text || "—");
  const line = (row) =>
    h("tr", { "data-page": row.page }, h("th", { scope: "row" }, !row.fits && h("span", { class: "tag unfit" }, t("unfit")), row.name), row.cells.map(cell));
  const head = h("tr", {}, h("th", {}, t("page")), fields.map(({ path }) => h("th", { title: path.join(" › ") }, path.join(" › "))));
  const body = h("tbody", {}, rows.slice(0, Math.max(BATCH, ($("table").scrollTop + innerHeight) / 30)).map(line));
  $("table").onscroll = ({ target }) => {
    if (target.scrollHeight - target.scrollTop > 2 * target.clientHeight) return;
    body.append(...rows.slice(body.rows.length, body.rows.length + BATCH).map(line));
    markSelection();
  };
  let stop = body.rows[0].cells[0]; // Tab stops at one cell, and the arrows move that stop
  stop.tabIndex = 0;
  const go = (target) => {
    stop.removeAttribute("tabindex");
    stop = target;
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
