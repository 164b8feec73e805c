// The item on the screen, what is selected in it, and the commands that change it.
/** @import { Arrow, Box, Data, Edge, Parse, Problem } from "./types.d.ts" */
import { draw, highlight, UNSURE } from "./drawing.js";
import { graphRules, joins } from "./graph.js";
import { layOut } from "./layout.js";
import { byId, element, pickLabel } from "./picker.js";
import { treeRules } from "./tree.js";
import { Work } from "./work.js";

/** @type {(problem: Problem) => boolean} */
const isFault = (problem) => !problem.isGap;

export class Editor {
  index = 0;
  cursor = 0;
  /** @type {number | undefined} The first of the two words of a new edge. */ head;
  /** @type {Edge | undefined} */ edge;
  /** @type {Box[]} */ boxes = [];
  /** @type {Problem[]} */ problems = [];
  showsSyntax = true;
  wraps = true;

  /** @param {Data} data */
  constructor(data) {
    const { items, formalism } = this.data = data;
    this.work = new Work(data);
    this.meanings = new Map(formalism.labels);
    this.allRules = items.map((item) =>
      (formalism.has_turns ? treeRules : graphRules)(item, formalism)
    );
    this.listItems();
    this.open(this.work.read("index") ?? Math.max(0, items.findIndex((item) => !item.parse.done)));
  }

  get item() {
    return this.data.items[this.index];
  }
  get parse() {
    return this.work.parses[this.index];
  }
  get rules() {
    return this.allRules[this.index];
  }
  get shownEdges() {
    return this.parse.edges.filter((e) => this.showsSyntax || this.rules.joinsEdus(this.parse, e));
  }

  /** @param {string} message */
  say(message, isRefusal = false) {
    Object.assign(byId("status"), { textContent: message, className: isRefusal ? "refusal" : "" });
  }

  /** @param {Edge} edge */
  name({ head, dependent, label }) {
    return `${this.item.words[head]} –${label}→ ${this.item.words[dependent]}`;
  }

  /** @param {Edge} edge */
  describe(edge) {
    const score = edge.score < 1 && !this.parse.done && `score ${edge.score.toFixed(2)}`;
    const problem = this.problems.find((each) => each.edge === edge)?.message;
    return [this.name(edge), this.meanings.get(edge.label), score, problem].filter(Boolean).join(
      " · ",
    );
  }

  /** An item's line in the list. A file may call one done that breaks the rules.
   * @param {number} index */
  entry(index) {
    const parse = this.work.parses[index];
    const sign = !parse.done ? "○" : this.allRules[index].problems(parse).some(isFault) ? "✗" : "✓";
    return `${sign} ${index + 1}. ${this.data.items[index].words.slice(0, 7).join(" ")}`;
  }

  listItems() {
    const options = new DocumentFragment();
    this.data.items.forEach((_, index) => options.append(element("option", this.entry(index))));
    byId("items").replaceChildren(options);
  }

  render() {
    const { item, parse, rules, work, data } = this;
    const label = data.formalism.has_turns ? "root" : "top";
    /** @type {Arrow[]} */
    const arrows = [
      ...parse.tops.map((dependent) => ({ head: null, dependent, label, isBelow: false })),
      ...this.shownEdges.map((edge) => ({ ...edge, edge, isBelow: rules.joinsEdus(parse, edge) })),
    ];
    const stage = byId("stage");
    const layout = layOut(item, arrows, this.wraps ? stage.clientWidth : Infinity);
    [this.boxes, this.problems] = [layout.words, rules.problems(parse)];
    const titleOf = (/** @type {Arrow} */ { edge }) => (edge ? this.describe(edge) : label);
    stage.replaceChildren(draw(item, parse, layout, this.problems, titleOf));
    highlight(stage, parse.edges, this);

    const list = /** @type {HTMLSelectElement} */ (byId("items"));
    list.options[this.index].textContent = this.entry(this.index);
    list.selectedIndex = this.index;
    byId("progress").textContent = `${this.nDone} of ${data.items.length} done`;
    byId("text").textContent = data.formalism.has_turns
      ? item.id
      : item.lines.find((line) => line.startsWith("# text = "))?.slice(9) ?? item.words.join(" ");
    const [first, ...others] = this.problems;
    byId("problems").textContent = (first?.message ?? "") +
      (others.length ? ` (+${others.length})` : "");
    byId("unkept").hidden = work.isKept;
    document.body.classList.toggle("done", parse.done);
    document.body.classList.toggle("unsaved", !work.isSaved);
  }

  get nDone() {
    return this.work.parses.filter((parse) => parse.done).length;
  }

  /** @param {number} index */
  open(index) {
    if (!this.data.items[index]) return this.say("There are no more in that direction.");
    [this.index, this.cursor, this.head, this.edge] = [index, 0, undefined, undefined];
    this.work.write("index", index);
    this.render();
    byId("stage").scrollTo(0, 0);
    this.say(
      "To add an edge, click its head and then its dependent. To change one, click its label.",
    );
  }

  /** @param {number} word @param {Edge} [edge] */
  select(word, edge) {
    if (!this.boxes[word]) return;
    [this.cursor, this.edge] = [word, edge];
    highlight(byId("stage"), this.parse.edges, this);
    document.querySelector(".cursor")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    const waiting = this.head !== undefined &&
      `From “${this.item.words[this.head]}” to which word?`;
    this.say(edge ? this.describe(edge) : waiting || `“${this.item.words[word]}”`);
  }

  /** Go to the nearest word in the row above or below. @param {number} step */
  changeRow(step) {
    const here = this.boxes[this.cursor];
    const beyond = this.boxes.filter((box) => Math.sign(box.y - here.y) === step);
    const distance = (/** @type {Box} */ box) =>
      1e4 * Math.abs(box.y - here.y) + Math.abs(box.x - here.x);
    this.select(this.boxes.indexOf(beyond.sort((a, b) => distance(a) - distance(b))[0]));
  }

  /** Select each edge at the cursor in turn, first those that end there. */
  nextEdge() {
    const own = [
      ...this.shownEdges.filter((edge) => edge.dependent === this.cursor),
      ...this.shownEdges.filter((edge) => edge.head === this.cursor),
    ];
    this.head = undefined;
    this.select(this.cursor, own[(own.findIndex((edge) => edge === this.edge) + 1) % own.length]);
  }

  /** Go to the next fault or, if there is none, the next gap or unsure edge. */
  nextDoubt() {
    const unsure = this.shownEdges.filter((edge) => edge.score < UNSURE)
      .map((edge) => ({ edge, word: edge.dependent, message: "" }));
    const faults = this.problems.filter(isFault);
    const stops = faults.length ? faults : [...this.problems, ...unsure];
    stops.sort((a, b) => a.word - b.word);
    const at = stops.findLastIndex(({ word, edge }) => word === this.cursor && edge === this.edge);
    const stop = (at < 0 ? stops.find(({ word }) => word >= this.cursor) : stops[at + 1]) ??
      stops[0];
    if (!stop) return this.say("No edge here is unsure.");
    this.head = undefined;
    this.select(stop.word, stop.edge);
    if (!stop.edge) this.say(stop.message);
  }

  cancel() {
    this.head = undefined;
    this.select(this.cursor);
  }

  /** Take a word as a new edge's head, or then as its dependent. @param {number} word */
  pick(word) {
    const { head } = this;
    this.head = head === undefined ? word : undefined;
    this.select(word);
    if (head === undefined || head === word) return;
    const dependent = this.rules.aim(this.parse, head, word);
    if (typeof dependent === "string") return this.say(dependent, true);
    this.label(head, dependent, this.parse.edges.find((edge) => joins(edge, head, dependent)));
  }

  /** @param {number} head @param {number} dependent @param {Edge} [old] */
  label(head, dependent, old) {
    const { rules, item: { words } } = this;
    const used = this.work.parses.flatMap((parse) => parse.edges.map((edge) => edge.label));
    const labels = new Map(this.meanings);
    for (const label of used) labels.set(label, labels.get(label) ?? "");
    const allows = (/** @type {string} */ label) =>
      rules.allows(this.parse, head, dependent, label);
    [this.head, this.edge] = [undefined, old];
    this.select(dependent, old);
    highlight(byId("stage"), this.parse.edges, { cursor: dependent, head, edge: old });
    byId("picker").classList.toggle("left", this.boxes[dependent].x > innerWidth / 2);
    pickLabel(`${words[head]} → ${words[dependent]}`, labels, allows, old?.label, (label) => {
      if (label === undefined) return this.remove();
      const edge = { head, dependent, label, score: 1 };
      const parse = rules.connect(this.parse, edge);
      const gone = this.parse.edges.filter((other) => !parse.edges.includes(other));
      const names = gone.map((other) => this.name(other));
      const instead = names.filter((name) => name !== this.name(edge)).join(" and ");
      this.apply(parse, this.name(edge) + (instead && `, in place of ${instead}`));
    });
  }

  /** The selected edge or, if the cursor's word has only one head, that edge. */
  target() {
    const incoming = this.shownEdges.filter((edge) => edge.dependent === this.cursor);
    const edge = this.edge ?? (incoming.length === 1 ? incoming[0] : undefined);
    if (!edge) this.say("Select an edge first: click it, or press E at one of its words.", true);
    return edge;
  }

  relabel(edge = this.target()) {
    if (edge) this.label(edge.head, edge.dependent, edge);
  }

  remove(edge = this.target()) {
    if (edge) this.apply(this.rules.remove(this.parse, edge), `Deleted ${this.name(edge)}`);
  }

  setTop() {
    const message = this.data.formalism.has_turns ? "Changed the turn's root." : "Changed the top.";
    if (this.boxes.length) this.apply(this.rules.setTop(this.parse, this.cursor), message);
  }

  toggleBoundary(word = this.cursor) {
    this.cursor = word;
    if (this.boxes.length) {
      this.apply(this.rules.toggleBoundary(this.parse, word), "Changed the EDUs.");
    }
  }

  toggleSyntax() {
    this.showsSyntax = !this.showsSyntax || !this.data.formalism.has_turns;
    this.render();
    this.cancel();
  }

  toggleWrapping() {
    this.wraps = !this.wraps;
    this.render();
    this.cancel();
  }

  /** An edit that leaves a fault, or brings a new gap, opens a finished item again.
   * @param {Parse | string} parse @param {string} message */
  apply(parse, message) {
    [this.head, this.edge] = [undefined, undefined];
    if (typeof parse === "string") {
      this.cancel();
      return this.say(parse, true);
    }
    const left = this.rules.problems(parse);
    const reopens = parse.done && (left.some(isFault) || left.length > this.problems.length);
    this.work.change(this.index, reopens ? { ...parse, done: false } : parse);
    this.render();
    this.select(this.cursor);
    this.say(message + (reopens ? " (This item is no longer marked as done.)" : ""));
  }

  /** Mark the item as gold and go on to the next that isn't, or take the mark off. */
  toggleDone() {
    const { parse, problems, index } = this;
    if (parse.done) return this.apply({ ...parse, done: false }, "No longer marked as done.");
    const fault = problems.find(isFault);
    if (fault) {
      this.select(fault.word, fault.edge);
      return this.say(`Not done yet: ${fault.message}`, true);
    }
    this.apply({ ...parse, done: true }, "");
    const open = [...this.work.parses.keys()].filter((n) => !this.work.parses[n].done);
    if (open.length) this.open(open.find((n) => n > index) ?? open[0]);
    const gaps = problems.length ? `, with a gap: ${problems[0].message}` : ".";
    this.say(
      `Number ${index + 1} is done${gaps}${open.length ? "" : " That was the last, so save."}`,
    );
  }

  /** @param {boolean} isBack */
  travel(isBack) {
    const index = this.work.travel(isBack);
    if (index === undefined) return this.say(`There is nothing to ${isBack ? "undo" : "redo"}.`);
    [this.head, this.edge] = [undefined, undefined];
    if (index === this.index) this.render();
    else this.open(index);
    this.say(isBack ? "Undone." : "Redone.");
  }

  save() {
    this.work.save();
    this.render();
    const { file, items } = this.data;
    this.say(
      `Saved all ${items.length} as ${file}. Those that are done (${this.nDone}) count as gold.`,
    );
  }
}
