/** A review: the usual report in a frame, with a way to its deal, and to play again from each mistake. */

import { addressOf } from "../address.js";
import { job, reportOf } from "../api.js";
import { button, div, element, fill, linkButton, paragraph, withRole } from "../dom.js";
import { levels } from "../levels.js";
import { complain } from "../notices.js";
import { beginDeal } from "../play/again.js";
import { say } from "../setup.js";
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
  const waiting = div("page narrow", node);
  fill(main, toTheDeal, waiting);
  /** @type {Reviewed | void} */
  const review = await job(`${path}/review`, signal, values, bar).catch((error) =>
    fill(waiting, withRole("alert", paragraph("warning", wordsOf(error)))),
  );
  if (!review) return;
  const { name, problem, errors } = review;
  const frame = element("iframe", {
    className: "report",
    title: say("web.review"),
    srcdoc: await reportOf(name, signal),
  });
  frame.onload = () => {
    const report = frame.contentDocument;
    if (!report) return;
    keepOutOfHistory(report);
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
  };
  fill(main, toTheDeal, frame);
  if (problem) complain(problem);
}

/**
 * Where the server has the deal, and where the page shows it.
 * @param {Record<string, string>} values
 */
function sourceOf({ id, followed, pasted }) {
  if (id) return { path: `deals/${encodeURIComponent(id)}`, address: addressOf("play", { id }) };
  if (followed)
    return { path: `followed/${encodeURIComponent(followed)}`, address: addressOf("ask", { id: followed }) };
  return { path: `pasted/${encodeURIComponent(pasted)}`, address: addressOf("review", { pasted }) };
}

/**
 * The report's links only scroll, so that Back leaves the review in one step.
 * @param {Document} report
 */
function keepOutOfHistory(report) {
  for (const link of report.querySelectorAll('a[href^="#"]')) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      const target = report.getElementById(link.getAttribute("href")?.slice(1) ?? "");
      target?.scrollIntoView({ inline: "start" });
      target?.focus({ preventScroll: true });
    });
  }
}
