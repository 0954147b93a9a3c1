/** Review: of a deal played here, or of one that is pasted or uploaded. */

import { job, request } from "./api.js";
import { box, button, div, element, fill, labelled, paragraph, select } from "./dom.js";
import { clearComplaint, complain } from "./notices.js";
import { say, setup } from "./setup.js";
import { Latest, oneAtATime, progress } from "./work.js";

/** @import {Part, Reviewed} from "./types.js" */

/** @type {Part} */
export async function showReview(main, { id }, signal) {
  if (id) await review(main, `deals/${encodeURIComponent(id)}/review`, {}, signal);
  else fill(main, reviewForm(signal));
}

/**
 * @param {HTMLElement} place
 * @param {string} path
 * @param {object} body
 * @param {AbortSignal} signal
 */
async function review(place, path, body, signal) {
  const { bar, node } = progress(say("web.reviewing"));
  fill(place, node);
  /** @type {Reviewed} */
  const { name, problem } = await job(path, signal, body, bar).finally(() => node.remove());
  const report = element("iframe", { src: `reviews/${name}?lang=${setup.lang}`, title: say("web.review") });
  fill(place, report);
  report.scrollIntoView({ block: "nearest" });
  if (problem) complain(problem);
}

/** @param {AbortSignal} signal */
function reviewForm(signal) {
  const reviews = new Latest(signal);
  const result = div("");
  const text = element("textarea", {
    rows: 9,
    placeholder: say("web.typed_example"),
    ariaLabel: say("web.typed_deal"),
  });
  const file = element("input", { type: "file", hidden: true });
  const seat = select(setup.seats, undefined);
  const number = element("input", { type: "number", min: "1", value: "1" });

  file.onchange = oneAtATime(async () => {
    const chosen = file.files?.[0];
    if (!chosen) return;
    file.value = ""; // so that the same file can be chosen again
    if (chosen.size > setup.maxUploadBytes) throw new Error(say("web.file_too_large", { name: chosen.name }));
    const bytes = new Uint8Array(await chosen.arrayBuffer());
    const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    text.value = (await request("upload", signal, { name: chosen.name, base64 })).text;
  });
  const start = () => {
    clearComplaint();
    review(
      result,
      "reviews",
      { text: text.value, seat: seat.value, deal: number.value },
      reviews.signal(),
    ).catch(complain);
  };
  const form = box(
    say("web.typed_deal"),
    paragraph("note", say("web.typed_deal_note")),
    text,
    div(
      "controls",
      button(say("web.upload"), () => file.click()),
      file,
    ),
    div("controls", labelled(say("answers.seat"), seat), labelled(say("web.which_deal"), number)),
    div("controls", button(say("web.start_review"), start, { className: "primary" })),
  );
  return div("stack", div("narrow", form), result);
}
