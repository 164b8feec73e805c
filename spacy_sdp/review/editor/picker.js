// The dialog in which a label is chosen, or a new one is typed.

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(name: string, ...children: (Node | string)[]) => HTMLElement} */
export function element(name, ...children) {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}

/** What CoNLL-U can hold, less the name of a top. */
const VALID_LABEL = /^(?!(_|root)$)[^\s|\p{C}\uFFFD]+$/u;

/** The labels that match, the best first, and then the typed one if it is new.
 * @type {(typed: string, labels: Map<string, string>, allows: (label: string) => boolean) => [string, string][]} */
function matches(typed, labels, allows) {
  const lower = typed.toLowerCase();
  /** @type {(entry: [string, string]) => number} */
  function rank([label, meaning]) {
    const own = label.toLowerCase();
    const tests = [label === typed, own === lower, own.startsWith(lower), own.includes(lower)];
    return [...tests, meaning.toLowerCase().includes(lower)].indexOf(true);
  }
  // A label that is typed in full, but forbidden here, must not give way to one that is like it.
  if (labels.has(typed) && !allows(typed)) return [];
  const found = [...labels].filter((entry) => allows(entry[0]) && rank(entry) >= 0);
  found.sort((a, b) => rank(a) - rank(b));
  if (!labels.has(typed) && VALID_LABEL.test(typed)) found.push([typed, "a new label of your own"]);
  return found;
}

/** `choose` gets the label, or nothing if the edge is to be deleted. Escape calls nothing.
 * @type {(title: string, labels: Map<string, string>, allows: (label: string) => boolean, current: string | undefined, choose: (label?: string) => void) => void} */
export function pickLabel(title, labels, allows, current, choose) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("picker"));
  const input = /** @type {HTMLInputElement} */ (byId("typed"));
  let shown = matches("", labels, allows);
  let active = Math.max(0, shown.findIndex(([label]) => label === current));
  // Once there is typing to take back, one Backspace too many must not delete the edge.
  let deleting = ["Delete", "Backspace"];

  /** @param {string} [label] */
  function finish(label) {
    dialog.close();
    choose(label);
  }
  function show() {
    const options = shown.map(([label, meaning], n) =>
      Object.assign(element("li", element("b", label), " ", element("span", meaning)), {
        id: `label-${n}`,
        role: "option",
        ariaSelected: `${n === active}`,
        onclick: () => finish(label),
      })
    );
    byId("labels").replaceChildren(...options);
    byId("no-label").textContent = shown.length
      ? ""
      : labels.has(input.value.trim())
      ? "Syntactic labels stay inside an EDU, and discourse labels join two."
      : "A label has no spaces or bars, and can't be “_” or “root”.";
    input.setAttribute("aria-activedescendant", `label-${active}`);
    options[active]?.scrollIntoView({ block: "nearest" });
  }

  input.oninput = () => {
    deleting = ["Delete"];
    [shown, active] = [matches(input.value.trim().normalize(), labels, allows), 0];
    show();
  };
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: shown.length - 1 }[event.key];
    if (event.isComposing || !shown.length) return;
    if (step !== undefined) {
      active = (active + step) % shown.length;
      show();
    } else if (event.key === "Enter") finish(shown[active][0]);
    else if (deleting.includes(event.key) && current && !input.value) finish();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  dialog.onclick = (event) => event.target === dialog && dialog.close();
  Object.assign(byId("delete"), { hidden: !current, onclick: () => finish() });
  byId("ends").textContent = title;
  input.value = "";
  dialog.showModal();
  input.focus();
  show();
}
