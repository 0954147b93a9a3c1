/** The playbook: the bidding chart, and the habits with their price. */

import { pageOf } from "./api.js";
import { button, div, fill } from "./dom.js";
import { framed } from "./framed.js";
import { say } from "./setup.js";

/** @import {Part} from "./types.js" */

/** @type {Part} */
export async function showPlaybook(main, _values, signal) {
  const frame = framed(say("web.playbook"), await pageOf("playbook", signal));
  const print = button(say("web.print"), () => frame.contentWindow?.print(), { className: "button" });
  fill(main, div("report-bar", print), frame);
}
