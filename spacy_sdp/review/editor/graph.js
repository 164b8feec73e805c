// What a semantic graph allows.
/** @import { Edge, Formalism, Item, Problem, Rules } from "./types.d.ts" */

/** Whether a path leads from one word to another.
 * @type {(edges: Edge[], source: number, target: number) => boolean} */
export function reaches(edges, source, target) {
  const incoming = Map.groupBy(edges, (edge) => edge.dependent);
  const above = new Set([target]);
  for (const word of above) incoming.get(word)?.forEach((edge) => above.add(edge.head));
  return above.has(source);
}

/** The edges that are on a cycle, or between two: what is left when loose ends are peeled off.
 * @type {(edges: Edge[]) => Problem[]} */
export function cycleProblems(edges) {
  const heads = new Set(edges.map((edge) => edge.head));
  const dependents = new Set(edges.map((edge) => edge.dependent));
  const inner = edges.filter((edge) => dependents.has(edge.head) && heads.has(edge.dependent));
  if (inner.length < edges.length) return cycleProblems(inner);
  return edges.map((edge) => ({ edge, word: edge.dependent, message: "This edge is on a cycle." }));
}

/** @type {(edge: Edge, head: number, dependent: number) => boolean} */
export const joins = (edge, head, dependent) => edge.head === head && edge.dependent === dependent;

export const SELF_LOOP = "An edge joins two different words.";
export const CYCLE = "That would close a cycle. Delete one of its edges first.";

/** @type {(item: Item, formalism: Formalism) => Rules} */
export function graphRules({ words }, { slots, allows_cycles, several_tops }) {
  /** A pair has one label and a head fills a slot once. An edge turns its opposite round.
   * @type {(edge: Edge, other: Edge) => boolean} */
  const displaces = ({ head, dependent, label }, other) =>
    joins(other, head, dependent) ||
    (!allows_cycles && joins(other, dependent, head)) ||
    (other.head === head && other.label === label && slots.includes(label));

  return {
    aim({ edges }, head, dependent) {
      if (head === dependent) return SELF_LOOP;
      const others = edges.filter((edge) => !joins(edge, dependent, head));
      return !allows_cycles && reaches(others, dependent, head) ? CYCLE : dependent;
    },
    allows: () => true,
    connect: (parse, edge) => ({
      ...parse,
      edges: [...parse.edges.filter((other) => !displaces(edge, other)), edge],
    }),
    remove: (parse, edge) => ({ ...parse, edges: parse.edges.filter((other) => other !== edge) }),
    setTop(parse, word) {
      const others = parse.tops.filter((top) => top !== word);
      if (others.length < parse.tops.length) return { ...parse, tops: others };
      return { ...parse, tops: several_tops ? [...others, word] : [word] };
    },
    toggleBoundary: () => "Only dialogues have EDUs.",
    joinsEdus: () => false,
    problems({ edges, tops }) {
      const found = allows_cycles ? [] : cycleProblems(edges);
      const taken = new Set();
      for (const edge of edges) {
        const { head, dependent: word, label } = edge;
        const claims = [`two edges to “${words[word]}” (${word + 1})`];
        if (slots.includes(label)) claims.push(`${label} twice`);
        for (const claim of claims) {
          const message = `“${words[head]}” (${head + 1}) has ${claim}.`;
          if (taken.has(message)) found.push({ edge, word, message });
          taken.add(message);
        }
      }
      if (tops.length > 1 && !several_tops) {
        found.push({ word: tops[1], message: "The sentence has several tops." });
      }
      if (!tops.length) found.push({ word: 0, message: "The sentence has no top.", isGap: true });
      return found;
    },
  };
}
