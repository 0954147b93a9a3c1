/** A sheet that rises over the page. A tap beside it, Escape, Back or leaving the part closes it. */

import { button, div, element, fill } from "./dom.js";
import { say } from "./setup.js";

/** @import {Child} from "./dom.js" */

// An open sheet has a step of its own in the browser's history, with the same address as the page beneath.
const BENEATH = "beneath a sheet";
const sheet = element("dialog");
let hasStep = false;
let isSteppingBack = false;
let stepTaken = Promise.resolve();
let onStepTaken = () => {};
let laterAddress = "";

/**
 * It takes the place of any sheet that is open.
 * @param {string} title
 * @param {Child[]} children
 */
export function openSheet(title, ...children) {
  const head = div("sheet-head", element("h3", {}, title), button(say("pages.close"), closeSheet));
  sheet.ariaLabel = title;
  fill(sheet, div("sheet", head, ...children));
  sheet.scrollTop = 0;
  if (sheet.open) return;
  document.body.append(sheet);
  sheet.showModal();
  stepTaken.then(() => {
    if (!sheet.open || hasStep) return;
    history.replaceState(BENEATH, "");
    history.pushState(null, "");
    hasStep = true;
  });
}

export function closeSheet() {
  sheet.close();
  sheet.remove();
  if (!hasStep) return;
  [hasStep, isSteppingBack] = [false, true];
  stepTaken = new Promise((resolve) => (onStepTaken = resolve));
  history.back();
}

/**
 * Renames the page's own step. While a sheet is open, that has to wait.
 * @param {string} address
 */
export function renameStep(address) {
  if (hasStep || isSteppingBack) laterAddress = address;
  else if (address !== location.hash) history.replaceState(null, "", address);
}

/**
 * Goes to another address, in place of the step of any open sheet.
 * @param {string} address
 */
export function goTo(address) {
  if (hasStep) location.replace(address);
  else location.hash = address;
}

addEventListener("popstate", () => {
  const address = history.state === BENEATH && laterAddress;
  const wasAsked = isSteppingBack;
  [hasStep, isSteppingBack, laterAddress] = [false, false, ""];
  if (!wasAsked) closeSheet();
  if (history.state === BENEATH) history.replaceState(null, "", address || location.href);
  onStepTaken();
});
sheet.addEventListener("cancel", closeSheet);
sheet.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a[href]");
  if (event.target === sheet) closeSheet();
  if (!link) return;
  event.preventDefault();
  goTo(link.getAttribute("href") ?? "");
});
