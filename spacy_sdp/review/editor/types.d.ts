// What page.py puts in the page, and what the modules pass around. Words count from 0.

export interface Edge {
  head: number;
  dependent: number;
  label: string;
  score: number;
}

/** What a person changes. An edit makes a new one. */
export interface Parse {
  edges: Edge[];
  /** A graph's tops, or the roots of turns that have no link. */
  tops: number[];
  /** Each EDU's first word. */
  edus: number[];
  done: boolean;
}

export interface Turn {
  caption: string;
  start: number;
  end: number;
}

export interface Item {
  id: string;
  /** Its CoNLL-U, of which saving rewrites only what a Parse holds. */
  lines: string[];
  words: string[];
  /** A sentence is one turn. */
  turns: Turn[];
  parse: Parse;
}

/** As in formalism.py. */
export interface Formalism {
  has_turns: boolean;
  labels: [label: string, meaning: string][];
  slots: string[];
  allows_cycles: boolean;
  several_tops: boolean;
  relations: string[];
  links_ahead: boolean;
}

export interface Data {
  id: string;
  file: string;
  formalism: Formalism;
  items: Item[];
}

/** A fault keeps an item from being done. A gap is only left unannotated. */
export interface Problem {
  message: string;
  word: number;
  edge?: Edge;
  isGap?: boolean;
}

/** What the formalism allows on one item. A string in place of a result is a refusal. */
export interface Rules {
  /** The word that an edge would really end at. */
  aim(parse: Parse, head: number, dependent: number): number | string;
  allows(parse: Parse, head: number, dependent: number, label: string): boolean;
  connect(parse: Parse, edge: Edge): Parse;
  remove(parse: Parse, edge: Edge): Parse;
  setTop(parse: Parse, word: number): Parse | string;
  toggleBoundary(parse: Parse, word: number): Parse | string;
  joinsEdus(parse: Parse, edge: Edge): boolean;
  problems(parse: Parse): Problem[];
}

/** An edge, or without a head the mark of a top. */
export interface Arrow {
  head: number | null;
  dependent: number;
  label: string;
  isBelow: boolean;
  edge?: Edge;
}

export interface Box {
  x: number;
  y: number;
  width: number;
}

export type Point = [x: number, y: number];

/** An arrow's ports at its head and its dependent, and the heights of its parts. */
export interface Plan {
  ports: number[];
  level: number;
  exit: number;
  entry: number;
  stub: number;
}

export interface Layout {
  width: number;
  height: number;
  words: Box[];
  rows: (Turn & { y: number })[];
  routes: { arrow: Arrow; points: Point[]; label: Box }[];
  captionX: number;
}
