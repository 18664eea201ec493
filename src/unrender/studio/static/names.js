// The name of a field, a column or an offer, and changing it.
import { $, collapse, h, iconButton, isEnter } from "./dom.js";
import { act, keyOf, state, update } from "./store.js";
import { t } from "./words.js";

/** A name with its tools or, while it is being changed, the box for that. */
export function nameRow(key, path, label, onrename, ...tools) {
  const { renaming } = state;
  if (renaming?.key !== key) {
    const start = () => {
      update({ renaming: { key, name: path.at(-1) } });
      $("renaming").focus();
      $("renaming").select();
    };
    const rename = iconButton("rename", t("rename"), start, { "data-key": `rename ${key}` });
    return h("div", { class: "row" }, label, h("span", { class: "tools" }, rename, tools));
  }
  const oninput = (event) => (renaming.name = event.target.value);
  const onkeydown = (event) => isEnter(event) && onrename(renaming.name);
  const box = h("input", { id: "renaming", value: renaming.name, "aria-label": t("name"), "data-key": `rename ${key}`, oninput, onkeydown });
  return h("div", { class: "row" }, box, iconButton("accept", t("rename"), () => onrename(renaming.name)));
}

/** `place` names the row for the keyboard, which stays there when the next one moves up. */
export function renameOrDrop(path, label, place) {
  const rename = (typed) => {
    const name = collapse(typed);
    if (name === path.at(-1)) return update({ renaming: null });
    const isActive = keyOf(path) === keyOf(state.active);
    act("rename", { path, name }, isActive ? { active: path.with(-1, name) } : {});
  };
  const drop = iconButton("close", t("drop"), () => act("drop", { path }), { "data-key": `drop ${place}` });
  return nameRow(keyOf(path), path, label, rename, drop);
}
