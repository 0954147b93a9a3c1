/** The second half of a double tap must not land on whatever the first half put in its place. */

// A button that still says the same may well be meant again, as Undo is, so its guard is short.
const DOUBLE_TAP_MS = 400;
const SAME_BUTTON_MS = 200;
const SAME_PLACE_PIXELS = 24;

let latest = { time: -Infinity, x: 0, y: 0, label: "" };
let guarded = latest;

/** A handler calls this if its tap must not count twice. Two taps on a card's key do count: they are a pair. */
export function ignoreSecondTap() {
  guarded = latest;
}

// Time and place decide, as iOS counts every tap as a first one in `event.detail`.
document.addEventListener(
  "click",
  (event) => {
    const label =
      event.target instanceof HTMLElement
        ? (event.target.closest("button:not(.card)")?.textContent ?? "")
        : "";
    const tap = { time: event.timeStamp, label, ...placeOf(event) };
    const isNear = Math.hypot(tap.x - guarded.x, tap.y - guarded.y) < SAME_PLACE_PIXELS;
    if (
      isNear &&
      tap.time - guarded.time < (label && label === guarded.label ? SAME_BUTTON_MS : DOUBLE_TAP_MS)
    ) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      latest = tap;
    }
  },
  { capture: true },
);

/**
 * A click from the keyboard has no place of its own.
 * @param {MouseEvent} event
 */
function placeOf({ detail, clientX, clientY, target }) {
  if (detail || !(target instanceof Element)) return { x: clientX, y: clientY };
  const { x, y, width, height } = target.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}
