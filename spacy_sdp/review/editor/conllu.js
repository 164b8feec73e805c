// Writing an item's CoNLL-U again, with only the edited cells changed.
/** @import { Edge, Item, Parse } from "./types.d.ts" */

const [HEAD, DEPREL, DEPS, MISC] = [6, 7, 8, 9];

/** @type {(cell: string) => string[]} */
const split = (cell) => (cell === "_" || cell === "" ? [] : cell.split("|"));
/** @type {(parts: string[]) => string} */
const join = (parts) => parts.join("|") || "_";

/** @type {(word: number, edges: Edge[], tops: number[]) => string[]} */
function ownDeps(word, edges, tops) {
  const deps = edges.filter((e) => e.dependent === word).map((e) => `${e.head + 1}:${e.label}`);
  return [...(tops.includes(word) ? ["0:root"] : []), ...deps.sort()];
}

/** A reader ignores the scores of edges that are gone, so only gold needs to lose them.
 * @type {(cells: string[], word: number, edges: Edge[], parse: Parse, start: Parse) => void} */
function setGraphCells(cells, word, edges, { tops, done }, start) {
  const fromEmptyNodes = split(cells[DEPS]).filter((dep) => /^\d+\./.test(dep));
  const own = ownDeps(word, edges, tops);
  const deps = [...own, ...fromEmptyNodes];
  cells[DEPS] = join(deps.sort().sort((a, b) => parseFloat(a) - parseFloat(b)));
  // Training would pass over the edges given to a word that stayed marked as unannotated.
  const isEdited = `${own}` !== `${ownDeps(word, start.edges, start.tops)}`;
  const isStale = (/** @type {string} */ each) =>
    each === "Heads=?" ? isEdited : done && each.startsWith("EdgeScores=");
  cells[MISC] = join(split(cells[MISC]).filter((each) => !isStale(each)));
}

/** @type {(cells: string[], word: number, edges: Edge[], parse: Parse, start: Parse) => void} */
function setTreeCells(cells, word, [edge], { tops, edus, done }, start) {
  const unlinked = tops.includes(word) ? ["0", "root"] : ["_", "_"];
  [cells[HEAD], cells[DEPREL]] = edge ? [`${edge.head + 1}`, edge.label] : unlinked;
  // Signals go with the EDUs by position, so they can't outlast a moved boundary.
  const stale = `${edus}` === `${start.edus}` ? /^(EDU|Score)=/ : /^(EDU|Score|Signal)=/;
  const misc = split(cells[MISC]).filter((each) => !stale.test(each));
  if (edus.includes(word)) misc.push("EDU=Start");
  if (edge && edge.score < 1 && !done) misc.push(`Score=${edge.score}`);
  cells[MISC] = join(misc.sort());
}

/** @type {(item: Item, parse: Parse, hasTurns: boolean) => string} */
export function toConllu(item, parse, hasTurns) {
  const incoming = Map.groupBy(parse.edges, (edge) => edge.dependent);
  const setCells = hasTurns ? setTreeCells : setGraphCells;
  const lines = item.lines.map((line) => {
    if (!/^\d+\t/.test(line)) return line;
    const cells = line.split("\t");
    const word = Number(cells[0]) - 1;
    setCells(cells, word, incoming.get(word) ?? [], parse, item.parse);
    return cells.join("\t");
  });
  return [`# reviewed = ${parse.done ? "yes" : "no"}`, ...lines, "\n"].join("\n");
}
