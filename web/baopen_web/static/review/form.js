/** Review: a report, or else the form for a deal to paste or upload, with those that were before. */

import { addressOf, showAgain } from "../address.js";
import { Refusal, request } from "../api.js";
import { dealList, longList, pastedRow, reviewableRows } from "../deal_list.js";
import { box, button, div, element, fileButton, fill, labelled, paragraph, select } from "../dom.js";
import { oneAtATime } from "../notices.js";
import { say, setup } from "../setup.js";
import { TextField } from "../text_field.js";
import { wordsOf } from "../work.js";
import { showReport } from "./report.js";

/** @import {Part, Past, Pasted} from "../types.js" */

const RECENT_SHOWN = 4;

/** @type {Part} */
export async function showReview(main, values, signal) {
  if (values.id || values.followed || (values.pasted && values.deal)) return showReport(main, values, signal);
  /** @type {Pasted | null} */
  const pasted = values.pasted ? await request(`pasted/${encodeURIComponent(values.pasted)}`, signal) : null;
  const input = element("textarea", {
    rows: 9,
    placeholder: say("web.typed_example"),
    ariaLabel: say("web.typed_deal"),
  });
  const field = new TextField(input, pasted ? `typed deal ${values.pasted}` : "typed deal");
  if (pasted && !field.text) input.value = pasted.text;
  const seat = select(setup.seats, values.seat);
  const seatChoice = labelled(say("web.whose_review"), seat);
  const valuesOf = (/** @type {string} */ deal) => ({ pasted: values.pasted, deal, seat: seat.value });
  const page = div(
    "page stack narrow",
    pasted && box(pasted.name || say("web.pasted"), seatChoice, dealsToChoose(pasted, field, valuesOf)),
    typingForm(field, seat, !pasted && seatChoice, pasted?.name ?? "", signal),
  );
  fill(main, page);

  /** @type {Past} */
  const past = await request("history", signal);
  const recent = reviewableRows(past).slice(0, RECENT_SHOWN);
  if (recent.length && !pasted) page.prepend(box(say("web.recent_deals"), dealList(recent)));
  if (past.pasted.length) page.append(box(say("web.pasted_before"), dealList(past.pasted.map(pastedRow))));
}

/**
 * @param {TextField} field
 * @param {HTMLSelectElement} seat
 * @param {HTMLElement | false} seatChoice
 * @param {string} name That of the file which the text came from.
 * @param {AbortSignal} signal
 */
function typingForm(field, seat, seatChoice, name, signal) {
  const refuse = (/** @type {unknown} */ error) => field.refuse(error);

  /** @type {(text: string, name: string, onKept?: () => unknown) => Promise<void>} */
  const keep = async (text, name, onKept) => {
    const { id, count } = await request("pasted", signal, { text, name });
    onKept?.();
    const address = addressOf("review", { pasted: id, seat: seat.value, ...(count === 1 && { deal: "1" }) });
    if (address === location.hash) showAgain();
    else location.hash = address;
  };
  const send = () => keep(field.text, name, () => (field.text = "")); // The server has it then.

  /** A file never takes the place of a draft. One with a fault goes into an empty field, to be mended. */
  const upload = oneAtATime(async (/** @type {File} */ chosen) => {
    if (chosen.size > setup.maxUploadBytes) throw new Error(say("web.file_too_large", { name: chosen.name }));
    const bytes = new Uint8Array(await chosen.arrayBuffer());
    const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    const { text, nameAsRead } = await request("upload", signal, { name: chosen.name, base64 });
    await keep(text, nameAsRead).catch((error) => {
      if (field.text) throw new Error(wordsOf(error)); // Its place is not in the draft.
      field.text = text;
      throw error;
    });
  }, refuse);

  return box(
    say("web.typed_deal"),
    paragraph("note", say("web.typed_deal_note")),
    field.input,
    field.problem,
    div("controls", seatChoice, ...fileButton(say("web.upload"), upload)),
    div("controls", button(say("web.start_review"), oneAtATime(send, refuse), { className: "primary" })),
  );
}

/**
 * A faulty deal leads to its place in the text.
 * @param {Pasted} pasted
 * @param {TextField} field
 * @param {(deal: string) => Record<string, string>} valuesOf
 */
function dealsToChoose({ deals }, field, valuesOf) {
  const items = deals.map((deal, place) => {
    const number = String(place + 1);
    const isFaulty = "error" in deal;
    return element(
      "li",
      {},
      div("", say("web.deal_number", { number }), element("small", {}, isFaulty ? deal.error : deal.words)),
      isFaulty
        ? button(say("web.mend"), () => field.refuse(new Refusal(deal)))
        : button(say("web.review"), () => (location.hash = addressOf("review", valuesOf(number)))),
    );
  });
  return longList(items);
}
