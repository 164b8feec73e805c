// Where everything goes, by the plan of drawing/layout.py: each arrow has its own ports and level,
// and its label sits in the gap beside its dependent. Links between rows run in the left margin.
/** @import { Arrow, Edge, Item, Layout, Plan, Point, Turn } from "./types.d.ts" */

export const WORD_HEIGHT = 26;
const [MARGIN, PORT, GAP, LEVEL, LANE, STUB] = [12, 7, 22, 19, 9, 22];
const FONTS = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace";
const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);

/** @type {(text: string, size?: number) => number} */
export function textWidth(text, size = 15) {
  ruler.font = `${size}px ${FONTS}`;
  return Math.ceil(ruler.measureText(text).width) + 6;
}

/** @type {(values: Iterable<number>) => number} */
const most = (values) => [...values].reduce((a, b) => Math.max(a, b), 0);
/** @type {(arrow: Arrow | Edge) => number} */
const labelWidth = (arrow) => textWidth(arrow.label, 11);
/** @type {(arrow: Arrow | Edge) => number} */
const source = (arrow) => arrow.head ?? arrow.dependent;
/** The word after the gap that holds an arc's label. @type {(arrow: Arrow | Edge) => number} */
const labelGap = (arrow) => arrow.dependent + Number(arrow.dependent < source(arrow));

/** A level from 1 for each arrow, above all shorter ones that overlap it.
 * @type {(arrows: Arrow[], ends: (arrow: Arrow) => number[]) => Map<Arrow, number>} */
function stack(arrows, ends) {
  const spans = arrows.map((arrow) => {
    return { arrow, from: Math.min(...ends(arrow)), to: Math.max(...ends(arrow)), level: 0 };
  }).sort((a, b) => a.to - a.from - (b.to - b.from));
  for (const span of spans) {
    const under = spans.filter((other) => other.from < span.to && span.from < other.to);
    span.level = 1 + most(under.map((other) => other.level));
  }
  return new Map(spans.map((span) => [span.arrow, span.level]));
}

/** Break turns where few edges cross. Only the first parse counts, so that words keep their rows.
 * @type {(item: Item, width: number) => Turn[]} */
function wrap({ words, turns, parse }, width) {
  const gaps = words.map(() => GAP);
  for (const edge of parse.edges) {
    gaps[labelGap(edge)] = Math.max(gaps[labelGap(edge)], labelWidth(edge));
  }
  const widths = words.map((word, n) => textWidth(word) + gaps[n] + 4);
  /** @type {(cut: number) => number} */
  const crossings = (cut) => parse.edges.filter((e) => e.head < cut !== e.dependent < cut).length;
  return turns.flatMap(({ caption, start, end }) => {
    const rows = [];
    do {
      let cut = start;
      for (let x = 0; cut < end && (cut === start || x + widths[cut] <= width);) x += widths[cut++];
      const earliest = cut < end ? start + 0.7 * (cut - start) : cut;
      for (let other = cut - 1; other > earliest; other--) {
        if (crossings(other) < crossings(cut)) cut = other;
      }
      rows.push({ caption: rows.length ? "" : caption, start, end: cut });
      start = cut;
    } while (start < end);
    return rows;
  });
}

/** @type {(item: Item, arrows: Arrow[], width: number) => Layout} */
export function layOut(item, arrows, width) {
  const captionWidth = Math.min(most(item.turns.map((turn) => textWidth(turn.caption))), 160);
  const turns = wrap(item, 0.94 * width - captionWidth - 2 * MARGIN);
  const rowOf = turns.flatMap(({ start, end }, row) => Array(end - start).fill(row));
  /** @type {(arrow: Arrow) => number} */
  const drop = (arrow) => rowOf[arrow.dependent] - rowOf[source(arrow)];
  /** @type {(arrow: Arrow) => boolean} */
  const isArc = (arrow) => !drop(arrow) && source(arrow) !== arrow.dependent;
  const links = arrows.filter(drop);
  const lanes = stack(links.filter((arrow) => drop(arrow) !== 1), (arrow) => {
    const ends = [rowOf[source(arrow)] + 0.5, rowOf[arrow.dependent] - 0.5];
    return [Math.min(...ends) - 0.1, Math.max(...ends) + 0.1];
  });
  const captionX = MARGIN + LANE * Math.max(most(lanes.values()), 3);
  /** @type {Layout} */
  const layout = { width: 0, height: 0, words: [], rows: [], routes: [], captionX };
  const plans = new Map(arrows.map((arrow) => {
    return [arrow, { ports: [0, 0], level: 0, exit: 0, entry: 0, stub: 0 }];
  }));
  const plan = (/** @type {Arrow} */ arrow) => /** @type {Plan} */ (plans.get(arrow));

  /** One side's ports from the left, in the order that lets arcs nest, and the room they need.
   * @type {(word: number, arcs: Arrow[], upright: Arrow[], isLower: boolean) => [Arrow, number][]} */
  function ports(word, arcs, upright, isLower) {
    const own = upright.filter((arrow) => (isLower ? arrow.head : arrow.dependent) === word);
    const [left, right] = [-1, 1].map((side) =>
      arcs.filter((arc) => [arc.head, arc.dependent].includes(word))
        .filter((arc) => Math.sign(source(arc) + arc.dependent - 2 * word) === side)
        .sort((a, b) => side * (plan(b).level - plan(a).level))
    );
    const isCrowded = !isLower && own.length > 1;
    return [...left, ...own, ...right].map((arrow) => {
      return [arrow, isCrowded && own.includes(arrow) ? labelWidth(arrow) + 2 : PORT];
    });
  }

  let y = MARGIN;
  const byRow = Map.groupBy(arrows, (arrow) => rowOf[arrow.dependent]);
  const exitsByRow = Map.groupBy(links, (arrow) => rowOf[source(arrow)]);
  for (const [row, turn] of turns.entries()) {
    const [arcs, stubs] = [true, false].map((is) =>
      byRow.get(row)?.filter((a) => isArc(a) === is) ?? []
    );
    const sides = [false, true].map((isBelow) => arcs.filter((arc) => arc.isBelow === isBelow));
    const exits = exitsByRow.get(row) ?? [];
    const [nAbove, nBelow] = sides.map((side) => {
      const levels = stack(side, (arc) => [source(arc), arc.dependent]);
      levels.forEach((level, arc) => (plan(arc).level = level));
      return most(levels.values());
    });
    for (const stub of stubs.filter(drop)) plan(stub).entry = y += LANE;
    for (const stub of stubs) plan(stub).stub = y + 14;
    y += (stubs.length ? STUB : 0) + LEVEL * nAbove + 10;
    layout.rows.push({ ...turn, y });

    let x = captionX + captionWidth + MARGIN;
    for (let word = turn.start; word < turn.end; word++) {
      const labels = arcs.filter((arc) => labelGap(arc) === word).map(labelWidth);
      if (word > turn.start) x += Math.max(GAP, most(labels) + 2);
      const ends = [ports(word, sides[0], stubs, false), ports(word, sides[1], exits, true)];
      const rooms = ends.map((side) => side.reduce((sum, [, room]) => sum + room, 0));
      const box = { x, y, width: Math.max(textWidth(item.words[word]), ...rooms) };
      for (const [n, side] of ends.entries()) {
        let at = x + (box.width - rooms[n]) / 2;
        for (const [arrow, room] of side) {
          plan(arrow).ports[Number(arrow.dependent === word)] = at + room / 2;
          at += room;
        }
      }
      layout.words.push(box);
      x += box.width;
    }
    layout.width = Math.max(layout.width, x + GAP);
    y += WORD_HEIGHT + (nBelow ? LEVEL * nBelow + 10 : 4);
    for (const link of exits.filter((arrow) => lanes.has(arrow))) plan(link).exit = y += LANE;
  }
  layout.height = y + MARGIN;

  layout.routes = arrows.map((arrow) => {
    const { ports: [from, to], level, exit, entry, stub } = plan(arrow);
    const [top, width] = [layout.words[arrow.dependent].y, labelWidth(arrow)];
    if (isArc(arrow)) {
      const base = top + (arrow.isBelow ? WORD_HEIGHT : 0);
      const y = base + LEVEL * (arrow.isBelow ? level : -level);
      const [before, after] = layout.words.slice(labelGap(arrow) - 1, labelGap(arrow) + 1);
      const x = (before.x + before.width + after.x - width) / 2;
      return {
        arrow,
        points: [[from, base], [from, y], [to, y], [to, base]],
        label: { x, y, width },
      };
    }
    const label = { x: to - width / 2, y: stub, width };
    if (!drop(arrow)) return { arrow, points: [[to, stub], [to, top]], label };
    const x = captionX - LANE * (lanes.get(arrow) ?? 0);
    /** @type {Point[]} */
    const detour = lanes.has(arrow) ? [[from, exit], [x, exit], [x, entry]] : [[from, entry]];
    const base = layout.words[source(arrow)].y + WORD_HEIGHT;
    return { arrow, points: [[from, base], ...detour, [to, entry], [to, top]], label };
  });
  return layout;
}
