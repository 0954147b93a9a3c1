/** A finished deal's ending with its cards open. The user plays for all four seats, and sees each play's score. */

import { job } from "../api.js";
import { button, div, element, fill, help, paragraph } from "../dom.js";
import { sourceOf } from "../review/report.js";
import { say, setup } from "../setup.js";
import { Table } from "../table/table.js";
import { Latest } from "../work.js";

/** @import {Explored, Part} from "../types.js" */

/** @type {Part} */
export async function showExplorer(main, values, signal) {
  const { path, address } = sourceOf(values);
  const [table, steps] = [new Table(signal, () => {}), new Latest(signal)];
  table.game.dataset.layout = "open";
  fill(table.side, help(say("practice.explore"), say("practice.explore_note")));

  /**
   * @param {number | string} from How many of the deal's own plays come first.
   * @param {string[]} plays
   */
  async function show(from, plays) {
    const bar = element("progress", { ariaLabel: say("web.thinking") });
    fill(table.turn, bar);
    const body = { ...values, start: from, plays: plays.join(",") };
    /** @type {Explored} */
    const { start, position, score, played, choices } = await job(
      `${path}/ending`,
      steps.signal(),
      body,
      bar,
    );
    /** @type {(from: number, plays: string[]) => () => unknown} */
    const going = (from, plays) => () => show(from, plays).catch((error) => table.refuse(error));
    /** @param {string} play */
    const making = (play) =>
      play === played && !plays.length ? going(start + 1, []) : going(start, [...plays, play]);
    const buttons = choices.map(({ value, label, score, isBest }) => {
      const node = button(label, making(value), { className: isBest ? "advised" : "" });
      node.append(element("small", {}, score));
      return node;
    });
    const seats = setup.seats.length;
    const earlier = Math.ceil(start / seats - (plays.length ? 0 : 1)) * seats;
    table.tell();
    table.show(position, { trick: position.trick, caption: position.rules });
    table.showHand();
    fill(table.turn, paragraph("prompt", score), div("choices", ...buttons));
    fill(
      table.tools,
      button(say("practice.earlier"), going(Math.min(start, earlier), []), { disabled: earlier < 0 }),
      button(say("practice.back"), plays.length ? going(start, plays.slice(0, -1)) : going(start - 1, []), {
        disabled: !start && !plays.length,
      }),
      button(say("practice.as_played"), making(played ?? ""), { disabled: !played }),
      button(say("web.to_the_deal"), () => (location.hash = address)),
    );
  }
  fill(main, table.node);
  await show("", []);
}
