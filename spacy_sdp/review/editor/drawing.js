// An item as SVG. Text goes in only as text nodes.
/** @import { Arrow, Box, Edge, Item, Layout, Parse, Point, Problem } from "./types.d.ts" */
import { textWidth, WORD_HEIGHT } from "./layout.js";

/** The score below which an edge is worth a look. */
export const UNSURE = 0.8;

/** @type {(name: string, attributes: object, ...children: (Node | string)[]) => SVGElement} */
function shape(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

/** @type {(text: string, box: Box, height: number) => SVGElement[]} */
const boxed = (text, { x, y, width }, height) => [
  shape("rect", { x, y, width, height, rx: 4 }),
  shape("text", { x: x + width / 2, y: y + height / 2, dy: "0.35em" }, text),
];

/** @type {(points: Point[]) => string} */
function rounded(points) {
  /** @type {(corner: Point, other: Point) => string} */
  function toward([x, y], [toX, toY]) {
    const share = Math.min(5 / (Math.hypot(toX - x, toY - y) || 1), 0.5);
    return `${x + share * (toX - x)} ${y + share * (toY - y)}`;
  }
  const corners = points.slice(1, -1).map((corner, n) => {
    return `L${toward(corner, points[n])}Q${corner} ${toward(corner, points[n + 2])}`;
  });
  return `M${points[0]}${corners.join("")}L${points.at(-1)}`;
}

/** @type {(route: Layout["routes"][0], title: string) => SVGElement} */
function drawArrow({ arrow, points, label }, title) {
  const [[, before], [x, y]] = points.slice(-2);
  const d = rounded(points);
  const group = shape(
    "g",
    { class: arrow.edge ? "edge" : "top" },
    shape("title", {}, title),
    shape("path", { d, class: "reach" }),
    shape("path", { d, class: "line" }),
    shape("path", { d: `M${x} ${y}l-3 ${before > y ? 6 : -6}h6z` }),
    ...boxed(arrow.label, { ...label, y: label.y - 7 }, 14),
  );
  group.classList.toggle("discourse", arrow.isBelow);
  group.classList.toggle("far", points.length > 4 && !arrow.isBelow);
  group.classList.toggle("unsure", (arrow.edge?.score ?? 1) < UNSURE);
  return group;
}

/** The bands behind EDUs, and the gaps in which a click starts or ends one.
 * @type {(layout: Layout, edus: Set<number>) => Generator<SVGElement>} */
function* drawEdus({ rows, words }, edus) {
  for (const { start, end, y } of rows) {
    let first = start;
    for (let word = start; word < end; word++) {
      const { x, width } = words[word];
      if (word + 1 === end || edus.has(word + 1)) {
        const band = { x: words[first].x - 5, width: x + width - words[first].x + 10 };
        yield shape("rect", { ...band, y, height: WORD_HEIGHT, rx: 6, class: "edu" });
        first = word + 1;
      }
    }
    for (let word = start; word < end; word++) {
      const { x } = words[word];
      const left = word > start ? words[word - 1].x + words[word - 1].width : x - 16;
      const gap = { x: left + 4, y, width: x - left - 8 };
      const sign = edus.has(word) ? "+" : "|";
      const title = shape("title", {}, edus.has(word) ? "Join these EDUs" : "Start an EDU here");
      yield shape("g", { class: "gap", "data-gap": word }, title, ...boxed(sign, gap, WORD_HEIGHT));
    }
  }
}

/** @type {(caption: string) => string} */
function shortened(caption) {
  const letters = [...caption].slice(0, 40);
  while (textWidth(letters.join("")) > 150) letters.splice(-2, 2, "…");
  return letters.join("");
}

/** @type {(item: Item, parse: Parse, layout: Layout, problems: Problem[], describe: (arrow: Arrow) => string) => SVGElement} */
export function draw(item, parse, layout, problems, describe) {
  const { width, height, captionX: x } = layout;
  const picture = shape("svg", { width, height });
  if (item.turns[0]?.caption) {
    for (const each of drawEdus(layout, new Set(parse.edus))) picture.append(each);
  }
  for (const { caption, y } of layout.rows.filter((row) => row.caption)) {
    const place = { x, y: y + WORD_HEIGHT / 2, dy: "0.35em", class: "speaker" };
    picture.append(shape("text", place, shape("title", {}, caption), shortened(caption)));
  }
  const wrong = new Set(problems.map((problem) => problem.edge ?? problem.word));
  for (const route of layout.routes) {
    const { edge, dependent } = route.arrow;
    const group = picture.appendChild(drawArrow(route, describe(route.arrow)));
    group.classList.toggle("wrong", edge !== undefined && wrong.has(edge));
    if (edge) group.dataset.edge = `${parse.edges.indexOf(edge)}`;
    else group.dataset.word = `${dependent}`;
  }
  for (const [word, box] of layout.words.entries()) {
    const look = { class: wrong.has(word) ? "word wrong" : "word", "data-word": word };
    picture.append(shape("g", look, ...boxed(item.words[word], box, WORD_HEIGHT)));
  }
  return picture;
}

/** Show what is selected, and bring out the edges at the cursor.
 * @type {(picture: Element, edges: Edge[], selection: {cursor: number, head?: number, edge?: Edge}) => void} */
export function highlight(picture, edges, { cursor, head, edge }) {
  picture.querySelectorAll(".word").forEach((element, word) => {
    element.classList.toggle("cursor", word === cursor);
    element.classList.toggle("head", word === head);
  });
  for (const element of picture.querySelectorAll(".edge")) {
    const own = edges[Number(element.getAttribute("data-edge"))];
    element.classList.toggle("selected", own === edge);
    element.classList.toggle("near", own.head === cursor || own.dependent === cursor);
  }
}
