/** A plot of the user's loss in each reviewed deal, with its recent mean. */

import { box, paragraph } from "./dom.js";
import { say } from "./setup.js";

/** @import {Past} from "./types.js" */

const [WIDTH, HEIGHT, LEFT, MARGIN] = [320, 130, 30, 8];
const MOST_DEALS = 100;
const SHARE_IN_SCALE = 0.9; // A slam that was missed would flatten all the rest.
const STEP = 20;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** @param {Past["trend"]} trend */
export function trendBox(trend) {
  const deals = trend.slice(-MOST_DEALS);
  if (deals.length < 2) return null;
  const sorted = deals.map(({ loss }) => loss).sort((one, other) => one - other);
  const highest = Math.max(
    sorted[Math.floor(SHARE_IN_SCALE * sorted.length)],
    ...deals.map(({ recent }) => recent?.mean ?? 1),
  );
  const top = STEP * Math.ceil(highest / STEP);
  const x = (/** @type {number} */ place) =>
    LEFT + MARGIN + ((WIDTH - LEFT - 2 * MARGIN) * place) / (deals.length - 1);
  const y = (/** @type {number} */ loss) =>
    HEIGHT - MARGIN - (HEIGHT - 2 * MARGIN) * Math.min(1, Math.max(0, loss / top));
  /** @param {"mean" | "low" | "high"} part */
  const points = (part) =>
    deals.flatMap(({ recent }, place) => (recent ? `${x(place)},${y(recent[part])}` : []));
  const plot = svg(
    "svg",
    { class: "trend", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": say("web.trend") },
    ...[0, top / 2, top].flatMap((loss) => [
      svg("line", { x1: LEFT, x2: WIDTH, y1: y(loss), y2: y(loss) }),
      svg(
        "text",
        { x: LEFT - 3, y: y(loss) + 4 },
        loss < top || sorted[sorted.length - 1] <= top ? String(loss) : `${top}+`,
      ),
    ]),
    svg("polygon", { points: [...points("low"), ...points("high").reverse()].join(" ") }),
    svg("polyline", { points: points("mean").join(" ") }),
    ...deals.map(({ loss }, place) => svg("circle", { cx: x(place), cy: y(loss), r: 2.5 })),
  );
  return box(say("web.trend"), plot, paragraph("note", say("web.trend_note")));
}
