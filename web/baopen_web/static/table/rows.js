/** Breaking a hand into rows, so that suits and pairs stay together. */

const SQUEEZE = 3; // cards that a row takes beyond its comfort, rather than part a suit

/**
 * The fewest rows that are comfortable, or else the most that are allowed; and those as even as can be.
 * @param {string[][]} suits
 * @param {number} comfortable The cards that fit a row.
 * @param {number} mostRows
 */
export function inRows(suits, comfortable, mostRows) {
  const groups = suits.flatMap((suit) =>
    mostRows > 1 && suit.length > comfortable + SQUEEZE ? halves(suit) : [suit],
  );
  let rows = [groups];
  for (let count = 2; count <= Math.min(mostRows, groups.length) && longest(rows) > comfortable; count++) {
    rows = evenest(groups, count);
  }
  return rows;
}

/** @param {string[]} suit */
function halves(suit) {
  const middle = Math.floor(suit.length / 2);
  const cut = suit[middle] === suit[middle - 1] ? middle + 1 : middle;
  return [suit.slice(0, cut), suit.slice(cut)];
}

/** @param {string[][][]} rows */
export const longest = (rows) => Math.max(...rows.map((row) => row.flat().length));

/**
 * @param {string[][]} groups
 * @param {number} count
 * @returns {string[][][]}
 */
function evenest(groups, count) {
  if (count === 1) return [groups];
  const ways = groups
    .slice(count - 1)
    .map((_, last) => [groups.slice(0, last + 1), ...evenest(groups.slice(last + 1), count - 1)]);
  return ways.reduce((best, way) => (longest(way) < longest(best) ? way : best));
}
