// Saving, and the question that comes first if the file holds other work.
import { $, button, fill, h } from "./dom.js";
import { act, tell } from "./store.js";
import { t } from "./words.js";

export async function save(action = "save") {
  const view = await act(action);
  if (view?.conflict) ask(view);
  else if (view) tell("news", view.backup && `${t("backedUp", view.backup)}\n`, t("savedAs", view.template), h("pre", {}, view.command));
}

function ask({ template, conflict }) {
  const dialog = $("question");
  const answer = (label, then, attributes) => {
    const onclick = () => {
      dialog.close();
      then();
    };
    return button(t(label), onclick, attributes);
  };
  fill(
    dialog,
    h("p", {}, conflict.opened ? t("replacesOther", template, conflict.opened) : t("changedElsewhere", template)),
    h(
      "div",
      { class: "row wrap" },
      answer("cancel", () => {}, { autofocus: true }),
      answer("reopen", () => act("reopen", {}, { pick: null, origin: null })),
      answer("overwrite", () => save("overwrite"), { class: "primary" }),
    ),
  );
  dialog.showModal();
}
