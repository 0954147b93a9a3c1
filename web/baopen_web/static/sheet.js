/** A sheet that rises over the page. A tap beside it, Escape or leaving the part closes it. */

import { button, div, element } from "./dom.js";
import { say } from "./setup.js";

/** @import {Child} from "./dom.js" */

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function openSheet(title, ...children) {
  const head = div("sheet-head", element("h3", {}, title), button(say("pages.close"), closeSheet));
  const sheet = element("dialog", { ariaLabel: title }, div("sheet", head, ...children));
  sheet.addEventListener("click", ({ target }) => target === sheet && closeSheet());
  sheet.onclose = () => sheet.remove();
  document.body.append(sheet);
  sheet.showModal();
}

export function closeSheet() {
  document.querySelectorAll("dialog").forEach((sheet) => sheet.close());
}
