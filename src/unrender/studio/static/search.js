// The search in the shown page. Unlike the browser's own, it also finds what is hidden.
import { $, collapse, isEnter } from "./dom.js";
import { paint, reveal, textNodes } from "./viewer.js";
import { t } from "./words.js";

const fold = (text) => collapse(text.normalize("NFKC").toLowerCase());
let place = 0;

function search(step) {
  const wanted = fold($("search").value);
  const found = wanted ? textNodes().filter((node) => fold(node.data).includes(wanted)) : [];
  place = step && found.length ? (place + step + found.length) % found.length : 0;
  const node = found[place];
  $("matches").textContent = wanted && t("position", node ? place + 1 : 0, found.length);
  paint("found", node ? [{ node, start: 0, end: node.length }] : []);
  reveal(node?.parentElement);
}

export const searchAgain = () => search(0);

$("search").addEventListener("input", searchAgain);
$("search").addEventListener("keydown", (event) => isEnter(event) && search(event.shiftKey ? -1 : 1));
