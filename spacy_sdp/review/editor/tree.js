// What a dialogue tree allows: one head a word, one root an EDU, and links from earlier turns.
/** @import { Edge, Formalism, Item, Parse, Problem, Rules } from "./types.d.ts" */
import { CYCLE, cycleProblems, joins, reaches, SELF_LOOP } from "./graph.js";

/** @type {(item: Item, formalism: Formalism) => Rules} */
export function treeRules({ words, turns }, { labels, relations, several_tops, links_ahead }) {
  const turnOf = turns.flatMap(({ start, end }, turn) => Array(end - start).fill(turn));
  const syntactic = labels.map(([label]) => label).filter((label) => !relations.includes(label));
  /** @type {(word: number) => number} */
  const turnStart = (word) => turns[turnOf[word]].start;
  /** @type {(edge: Edge) => boolean} */
  const isLink = (edge) => turnOf[edge.head] !== turnOf[edge.dependent];
  /** @type {(parse: Parse, word: number) => Edge | undefined} */
  const incoming = (parse, word) => parse.edges.find((edge) => edge.dependent === word);
  /** @type {(parse: Parse, word: number) => boolean} */
  const hasEdus = (parse, word) => parse.edus.includes(turnStart(word));
  /** @type {(parse: Parse, word: number) => number} */
  const eduOf = (parse, word) =>
    Math.max(turnStart(word), parse.edus.findLast((start) => start <= word) ?? 0);
  /** @type {(parse: Parse) => number[]} */
  const roots = (parse) => [...parse.tops, ...parse.edges.filter(isLink).map((e) => e.dependent)];
  /** @type {(parse: Parse, word: number) => number | undefined} */
  const rootBeside = (parse, word) =>
    several_tops ? undefined : roots(parse).find((root) => turnOf[root] === turnOf[word]);

  /** Where a link from another turn ends: at the root of the word's turn, or else of its EDU.
   * @type {(parse: Parse, word: number) => number} */
  function entrance(parse, word) {
    const outer = parse.edges.filter((edge) => joinsEdus(parse, edge));
    const heads = hasEdus(parse, word) ? [...parse.tops, ...outer.map((e) => e.dependent)] : [];
    const own = heads.filter((head) => eduOf(parse, head) === eduOf(parse, word));
    return rootBeside(parse, word) ?? (own.length === 1 ? own[0] : word);
  }

  /** @type {(parse: Parse, word: number) => Parse} */
  const detach = (parse, word) => ({
    ...parse,
    edges: parse.edges.filter((edge) => edge.dependent !== word),
    tops: parse.tops.filter((top) => top !== word),
  });

  /** Give a word the place of another in the tree, which leaves the other without a head.
   * @type {(parse: Parse, word: number, other: number) => Parse} */
  function promote(parse, word, other) {
    const edge = incoming(parse, other);
    const result = detach(detach(parse, word), other);
    if (edge) result.edges.push({ ...edge, dependent: word });
    else if (parse.tops.includes(other)) result.tops.push(word);
    return result;
  }

  /** @type {Rules["allows"]} */
  function allows(parse, head, dependent, label) {
    if (eduOf(parse, head) !== eduOf(parse, dependent)) return !syntactic.includes(label);
    return !(hasEdus(parse, head) && relations.includes(label));
  }

  /** @type {Rules["joinsEdus"]} */
  const joinsEdus = (parse, edge) => eduOf(parse, edge.head) !== eduOf(parse, edge.dependent);

  /** @type {(parse: Parse) => Generator<Problem>} */
  function* problems(parse) {
    yield* cycleProblems(parse.edges);
    const entered = new Set(parse.tops.map((top) => eduOf(parse, top)));
    for (const edge of parse.edges) {
      const { head, dependent: word, label } = edge;
      const isBetween = joinsEdus(parse, edge);
      if (!allows(parse, head, word, label)) {
        const place = isBetween ? "join two EDUs" : "be inside an EDU";
        yield { edge, word, message: `${label} can't ${place}. Relabel it, or move a boundary.` };
      } else if (!links_ahead && turnOf[head] > turnOf[word]) {
        yield { edge, word, message: `Turn ${turnOf[word]} hangs from a later one.` };
      } else if (isBetween && hasEdus(parse, word) && entered.has(eduOf(parse, word))) {
        yield { edge, word, message: `The EDU of “${words[word]}” has two roots.` };
      }
      if (isBetween) entered.add(eduOf(parse, word));
    }
    for (const [turn, own] of Map.groupBy(roots(parse), (root) => turnOf[root])) {
      if (own[1] !== undefined && !several_tops) {
        yield { word: own[1], message: `Turn ${turn} has several roots.` };
      }
    }
    for (const word of parse.tops.toSorted((a, b) => a - b).slice(1)) {
      yield { word, message: `Turn ${turnOf[word]} hangs from no other.`, isGap: true };
    }
    const placed = new Set([...parse.tops, ...parse.edges.map((edge) => edge.dependent)]);
    for (const [word, form] of words.entries()) {
      if (!placed.has(word)) yield { word, message: `“${form}” has no head.`, isGap: true };
    }
  }

  return {
    aim(parse, head, word) {
      if (head === word) return SELF_LOOP;
      if (turnOf[head] > turnOf[word] && !links_ahead) {
        return "A turn hangs from an earlier one, so start at the earlier turn.";
      }
      const isInside = turnOf[head] === turnOf[word];
      const dependent = isInside ? word : entrance(parse, word);
      const others = parse.edges.filter((edge) => !(isInside && joins(edge, dependent, head)));
      return reaches(others, dependent, head) ? CYCLE : dependent;
    },
    allows,
    connect(parse, edge) {
      const isReversal = incoming(parse, edge.head)?.head === edge.dependent;
      const rest = detach(
        isReversal ? promote(parse, edge.head, edge.dependent) : parse,
        edge.dependent,
      );
      return { ...rest, edges: [...rest.edges, edge] };
    },
    remove(parse, edge) {
      const rest = detach(parse, edge.dependent);
      return isLink(edge) ? { ...rest, tops: [...rest.tops, edge.dependent] } : rest;
    },
    setTop(parse, word) {
      const root = rootBeside(parse, word);
      if (root === word) return `“${words[word]}” is the turn's root already.`;
      if (root !== undefined) return promote(parse, word, root);
      const rest = detach(parse, word);
      return { ...rest, tops: [...rest.tops, word] };
    },
    toggleBoundary(parse, word) {
      if (word === turnStart(word)) return "A turn's first word always starts an EDU.";
      const starts = new Set([...parse.edus, turnStart(word)]);
      if (!starts.delete(word)) starts.add(word);
      return { ...parse, edus: [...starts].sort((a, b) => a - b) };
    },
    joinsEdus,
    problems: (parse) => [...problems(parse)],
  };
}
