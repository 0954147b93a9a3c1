/** The address after `#`: a part of the page, and its values. It is all that a link needs. */

import { button, div, element, fill, labelled } from "./dom.js";
import { say } from "./setup.js";

/**
 * @param {string} part
 * @param {Record<string, string>} values
 */
export function addressOf(part, values = {}) {
  const query = String(new URLSearchParams(values));
  return query ? `#${part}?${query}` : `#${part}`;
}

export function currentAddress() {
  const [, part, query] = location.hash.match(/^#([^?]*)(.*)/) ?? [];
  return { part, values: Object.fromEntries(new URLSearchParams(query)) };
}

/**
 * Shows the link as well as copying it, since a phone on plain HTTP has no clipboard to write to.
 * @param {string} label
 * @param {() => string} address
 */
export function shareButton(label, address) {
  const shown = div("shared");
  const share = async () => {
    const link = element("input", { readOnly: true, value: new URL(address(), location.href).href });
    const copied = await navigator.clipboard?.writeText(link.value).then(
      () => true,
      () => false,
    );
    fill(shown, labelled(copied ? say("web.link_copied") : say("web.link"), link));
    link.select();
  };
  return { button: button(label, share), shown };
}
