// What the pages cannot do from Python: the keys for undoing, and keeping the user's place when a page is built again.

window.studio = {
  setValue(id, value) {
    const input = getHtmlElement(id);
    if (input) input[input.type === "checkbox" ? "checked" : "value"] = value;
  },
  isTyping: () => document.activeElement.matches(":is(textarea, [type=text])[data-typed]"),
  isBusy: () => studio.isTyping() || document.querySelector("[aria-invalid=true], .dialog") !== null,
  setQuery: (query) => history.replaceState(null, "", query),
  refocus() {
    setTimeout(() => {
      if (document.activeElement !== document.body || !studio.focused) return;
      const same = [...document.querySelectorAll("[aria-label], [data-key]")].find((one) => studio.keyOf(one) === studio.focused);
      same?.focus({ preventScroll: true });
    }, 50);
  },
  focus(id) {
    const input = getHtmlElement(id);
    input?.closest("details")?.setAttribute("open", "");
    input?.focus();
  },
  reveal: (id) => setTimeout(() => getHtmlElement(id)?.scrollIntoView({ block: "nearest" }), 50),
  keyOf: (element) => element.dataset?.key ?? element.getAttribute?.("aria-label"),
};

addEventListener("focusin", (event) => (studio.focused = studio.keyOf(event.target)));
addEventListener("input", (event) => (event.target.dataset.typed = "yes"), true);
for (const kind of ["change", "focusout"]) addEventListener(kind, (event) => delete event.target.dataset.typed, true);
addEventListener("beforeunload", (event) => studio.isTyping() && event.preventDefault());
addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
  if (studio.isTyping()) return; // While there is unsaved text in a field, these keys are the field's own.
  event.preventDefault();
  document.querySelector(key === "y" || event.shiftKey ? ".redo" : ".undo")?.click();
});
// A page that the browser brings back from its memory has lost its connection.
addEventListener("pageshow", (event) => event.persisted && location.reload());
