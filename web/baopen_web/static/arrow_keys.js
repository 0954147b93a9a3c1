/** Rows of buttons that are one stop for Tab, and among which the arrow keys move. */

/** @param {HTMLElement} group */
export function withArrowKeys(group) {
  const buttons = () => [...group.querySelectorAll("button")].filter((node) => !node.hidden);
  group.addEventListener("focusin", ({ target }) => {
    buttons().forEach(
      (node, place) => (node.tabIndex = node === target || (target === group && !place) ? 0 : -1),
    );
  });
  group.addEventListener("keydown", (event) => {
    const all = buttons();
    const at = all.findIndex((node) => node === event.target);
    const reached = {
      ArrowRight: all[at + 1],
      ArrowLeft: all[at - 1],
      ArrowDown: nearestInAnotherRow(all[at], all.slice(at + 1)),
      ArrowUp: nearestInAnotherRow(all[at], all.slice(0, at)),
      Home: all[0],
      End: all.at(-1),
    };
    const move = Object.entries(reached).find(([key]) => key === event.key);
    if (!move) return;
    event.preventDefault();
    move[1]?.focus();
  });
  return group;
}

/**
 * @param {HTMLElement | undefined} from
 * @param {HTMLElement[]} others
 */
function nearestInAnotherRow(from, others) {
  if (!from) return others.at(0);
  const { x, y, height } = from.getBoundingClientRect();
  /** @param {HTMLElement} to */
  const distance = (to) => Math.hypot(to.getBoundingClientRect().x - x, to.getBoundingClientRect().y - y);
  const inOtherRows = others.filter((to) => Math.abs(to.getBoundingClientRect().y - y) > height / 3);
  return inOtherRows.sort((one, other) => distance(one) - distance(other)).at(0);
}
