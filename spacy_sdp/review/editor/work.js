// The state of all items: its history, and its copy in the browser's storage.
/** @import { Data, Parse } from "./types.d.ts" */
import { toConllu } from "./conllu.js";

export class Work {
  /** @type {{ index: number, parse: Parse }[]} */ past = [];
  /** @type {{ index: number, parse: Parse }[]} */ future = [];
  /** False once the browser has refused to store something. */
  isKept = true;

  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.parses = data.items.map((item) => item.parse);
    this.isSaved = true;
    this.restore();
  }

  /** Take over what an earlier visit, or another tab, has stored. */
  restore() {
    this.parses = this.parses.map((parse, index) => this.read(index) ?? parse);
    this.isSaved = this.read("saved") ?? this.isSaved;
    this.past = [];
    this.future = [];
  }

  /** @param {string | number} key */
  read(key) {
    try {
      return JSON.parse(localStorage.getItem(`spacy-sdp ${this.data.id} ${key}`) ?? "null");
    } catch {
      this.isKept = false;
    }
  }

  /** @param {string | number} key @param {unknown} value */
  write(key, value) {
    try {
      localStorage.setItem(`spacy-sdp ${this.data.id} ${key}`, JSON.stringify(value));
    } catch {
      this.isKept = false;
    }
  }

  /** @param {number} index @param {Parse} parse */
  change(index, parse) {
    this.past.push(this.#swap(index, parse));
    this.future = [];
  }

  /** Undo or redo one change, and give its item's index. @param {boolean} isBack */
  travel(isBack) {
    const [from, to] = isBack ? [this.past, this.future] : [this.future, this.past];
    const step = from.pop();
    if (step) to.push(this.#swap(step.index, step.parse));
    return step?.index;
  }

  /** @param {number} index @param {Parse} parse */
  #swap(index, parse) {
    const before = { index, parse: this.parses[index] };
    this.write(index, this.parses[index] = parse);
    this.write("saved", this.isSaved = false);
    return before;
  }

  /** Download every item, finished or not. */
  save() {
    const { items, file, formalism } = this.data;
    const parts = items.map((item, n) => toConllu(item, this.parses[n], formalism.has_turns));
    const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: file }).click();
    this.write("saved", this.isSaved = true);
  }
}
