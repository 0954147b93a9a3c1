/** The address after `#`: a part of the page, and its values. It is all that a link needs. */

import { button, div, element, fill, labelled } from "./dom.js";
import { say } from "./setup.js";
import { openSheet } from "./sheet.js";

/**
 * @param {string} part
 * @param {Record<string, string>} values
 */
export function addressOf(part, values = {}) {
  const query = String(new URLSearchParams(values));
  return query ? `#${part}?${query}` : `#${part}`;
}

/** @param {string} address */
export function readAddress(address) {
  const [, part, query] = address.match(/^#([^?]*)(.*)/) ?? [];
  return { part, values: Object.fromEntries(new URLSearchParams(query)) };
}

export const currentAddress = () => readAddress(location.hash);

/** Loads the part that is shown afresh. */
export const showAgain = () => dispatchEvent(new HashChangeEvent("hashchange", { oldURL: location.href }));

/**
 * Names what is already shown, so that a reload finds it. It is no step for Back.
 * @param {string} part
 * @param {Record<string, string>} values
 */
export function replaceAddress(part, values) {
  const address = addressOf(part, values);
  if (address !== location.hash) history.replaceState(null, "", address);
}

/**
 * Shows the link as well as copying it, since a phone on plain HTTP has no clipboard to write to.
 * @param {string} label
 * @param {() => string} address
 */
export function shareButton(label, address) {
  const shown = div("shared");
  const share = async () => {
    const link = element("input", { readOnly: true, value: location.origin + location.pathname + address() });
    const copied = await navigator.clipboard?.writeText(link.value).then(
      () => true,
      () => false,
    );
    fill(shown, labelled(copied ? say("web.link_copied") : say("web.link"), link));
    link.select();
  };
  return { button: button(label, share), shown };
}

/**
 * @param {string} title
 * @param {string} address
 */
export function openShare(title, address) {
  const { button, shown } = shareButton(title, () => address);
  openSheet(title, shown);
  button.click();
}
