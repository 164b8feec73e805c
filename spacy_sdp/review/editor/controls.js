// The keys, the buttons and the mouse.
import { highlight } from "./drawing.js";
import { Editor } from "./editor.js";
import { byId } from "./picker.js";

const editor = new Editor(JSON.parse(byId("data").textContent));

/** By key. A button names its key in `data-key`. @type {Record<string, () => void>} */
const COMMANDS = {
  arrowleft: () => editor.select(editor.cursor - 1),
  arrowright: () => editor.select(editor.cursor + 1),
  arrowup: () => editor.changeRow(-1),
  arrowdown: () => editor.changeRow(1),
  home: () => editor.select(0),
  end: () => editor.select(editor.boxes.length - 1),
  enter: () => (editor.edge ? editor.relabel() : editor.pick(editor.cursor)),
  escape: () => editor.cancel(),
  e: () => editor.nextEdge(),
  q: () => editor.nextDoubt(),
  l: () => editor.relabel(),
  delete: () => editor.remove(),
  t: () => editor.setTop(),
  b: () => editor.toggleBoundary(),
  h: () => editor.toggleSyntax(),
  w: () => editor.toggleWrapping(),
  u: () => editor.travel(true),
  r: () => editor.travel(false),
  d: () => editor.toggleDone(),
  p: () => editor.open(editor.index - 1),
  n: () => editor.open(editor.index + 1),
  s: () => editor.save(),
};
/** @type {Record<string, string>} */
const ALIASES = { " ": "enter", backspace: "delete", "^z": "u", "^Z": "r", "^y": "r", "^s": "s" };
/** Not repeated by a held key or a double click, which would mark unseen items as done. */
const ONCE = ["d", "s"];

addEventListener("keydown", (event) => {
  // On a keyboard without Latin letters, a key counts by its place.
  const isForeign = event.key > "~" && event.code.startsWith("Key");
  let key = (isForeign ? event.code.slice(3) : event.key).toLowerCase();
  if (event.ctrlKey || event.metaKey) key = `^${event.shiftKey ? key.toUpperCase() : key}`;
  key = ALIASES[key] ?? key;
  const target = /** @type {Element} */ (event.target);
  const isNative = target.matches("select") || (key === "enter" && target.matches("button")) ||
    byId("picker").hasAttribute("open");
  // The browser's own Ctrl+S would save the page, which holds no corrections.
  const isSaving = key === "s" && (event.ctrlKey || event.metaKey);
  if (!COMMANDS[key] || (isNative && !isSaving) || event.altKey) return;
  event.preventDefault();
  if (!(event.repeat && ONCE.includes(key))) COMMANDS[key]();
});

for (const button of document.querySelectorAll("button")) {
  const { key } = button.dataset;
  if (!key) continue;
  button.onclick = (event) => {
    byId("stage").focus();
    if (!(event.detail > 1 && ONCE.includes(key))) COMMANDS[key]();
  };
}

byId("stage").onclick = (event) => {
  const { word, edge, gap } = /** @type {Element} */ (event.target).closest("g")?.dataset ?? {};
  const { scrollLeft, scrollTop } = byId("stage");
  if (word) editor.pick(Number(word));
  else if (edge) editor.relabel(editor.parse.edges[Number(edge)]);
  else if (gap) editor.toggleBoundary(Number(gap));
  else editor.cancel();
  byId("stage").scrollTo(scrollLeft, scrollTop); // the picture stays put under the mouse
};

byId("items").onchange = (event) => {
  editor.open(/** @type {HTMLSelectElement} */ (event.target).selectedIndex);
  byId("stage").focus();
};

byId("picker").onclose = () => highlight(byId("stage"), editor.parse.edges, editor);

addEventListener("resize", () => editor.render());
addEventListener("storage", ({ key }) => {
  if (!key?.includes(editor.data.id) || key.endsWith("index")) return;
  /** @type {HTMLDialogElement} */ (byId("picker")).close();
  editor.work.restore();
  editor.listItems();
  editor.render();
  editor.cancel();
});
addEventListener("beforeunload", (event) => {
  if (!editor.work.isKept && !editor.work.isSaved) event.preventDefault();
});

document.body.classList.toggle("graphs", !editor.data.formalism.has_turns);
byId("stage").focus();
