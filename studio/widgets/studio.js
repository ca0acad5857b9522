// What the pages cannot do from Python: the keys for undoing, and keeping the user's place when a page is built again.

window.studio = {
  setValue(id, value) {
    const input = getHtmlElement(id);
    if (input) input[input.type === "checkbox" ? "checked" : "value"] = value;
  },
  isTextField: (element) => element.matches("textarea, input:is([type=text], [type=date])"),
  isBusy() {
    const typing = studio.isTextField(document.activeElement) && document.activeElement.dataset.typed;
    return Boolean(typing || document.querySelector("[aria-invalid=true], .dialog"));
  },
  setQuery: (query) => history.replaceState(null, "", query),
  refocus() {
    setTimeout(() => {
      if (document.activeElement !== document.body || !studio.focused) return;
      const same = [...document.querySelectorAll("main [aria-label], main [data-key]")].find((one) => studio.keyOf(one) === studio.focused);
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
addEventListener("change", (event) => delete event.target.dataset.typed, true);
addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  // While there is unsaved text in a field, these keys are the field's own.
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
  if (studio.isTextField(event.target) && event.target.dataset.typed) return;
  event.preventDefault();
  document.querySelector(key === "y" || event.shiftKey ? ".redo" : ".undo")?.click();
});
// A page that the browser brings back from its memory has lost its connection.
addEventListener("pageshow", (event) => event.persisted && location.reload());
