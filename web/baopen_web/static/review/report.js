/** A review: the usual report in a frame, with a way to its deal, and to play again from each mistake. */

import { addressOf } from "../address.js";
import { job, pageOf } from "../api.js";
import { button, div, element, fill, linkButton, paragraph, select, withRole } from "../dom.js";
import { framed } from "../framed.js";
import { levels } from "../levels.js";
import { complain } from "../notices.js";
import { beginDeal } from "../play/again.js";
import { say, setup } from "../setup.js";
import { progress, wordsOf } from "../work.js";

/** @import {Part, Reviewed} from "../types.js" */

const REPLAY_STYLE =
  "margin-top: .6rem; padding: .55rem; border: 1px solid var(--blue); border-radius: 8px; width: 100%;" +
  "background: #fff; color: var(--blue); font: inherit; font-weight: 600; cursor: pointer";

/** @type {Part} */
export async function showReport(main, values, signal) {
  const { path, address } = sourceOf(values);
  const { bar, node } = progress(say("web.reviewing"));
  const toTheDeal = div("report-bar", linkButton(say("web.to_the_deal"), address));
  const found = withRole("status", div(""));
  const waiting = div("page narrow", node, found);
  const showFound = (/** @type {{errors: string[][]}} */ { errors }) =>
    fill(
      found,
      ...errors.map(([title, words]) => div("box found", element("b", {}, title), paragraph("", words))),
    );
  fill(main, toTheDeal, waiting);
  /** @type {Reviewed | void} */
  const review = await job(`${path}/review`, signal, values, bar, showFound).catch((error) =>
    fill(waiting, withRole("alert", paragraph("warning", wordsOf(error)))),
  );
  if (!review) return;
  const { name, problem, errors } = review;
  const frame = framed(say("web.review"), await pageOf(`reviews/${name}`, signal), (report) => {
    for (const { decision, moves } of errors) {
      const replay = beginDeal(`${path}/replay`, signal, () => ({
        ...values,
        moves,
        strength: levels().opponents,
      }));
      for (const place of report.querySelectorAll(`[data-decision="${decision}"]`)) {
        const again = button(say("web.replay_from_here"), replay);
        again.style.cssText = REPLAY_STYLE;
        place.append(again);
      }
    }
  });
  const seats = setup.seats.filter((_, seat) => review.seats.includes(seat));
  const switchSeat = (/** @type {string} */ seat) =>
    location.replace(addressOf("review", { ...values, seat }));
  if (seats.length > 1)
    toTheDeal.append(
      Object.assign(select(seats, values.seat, switchSeat), { ariaLabel: say("web.whose_review") }),
    );
  if (review.canExplore) toTheDeal.append(linkButton(say("practice.explore"), addressOf("practice", values)));
  fill(main, toTheDeal, frame);
  if (problem) complain(problem);
}

/**
 * Where the server has the deal, and where the page shows it.
 * @param {Record<string, string>} values
 */
export function sourceOf({ id, followed, pasted }) {
  if (id) return { path: `deals/${encodeURIComponent(id)}`, address: addressOf("play", { id }) };
  if (followed)
    return { path: `followed/${encodeURIComponent(followed)}`, address: addressOf("ask", { id: followed }) };
  return { path: `pasted/${encodeURIComponent(pasted)}`, address: addressOf("review", { pasted }) };
}
