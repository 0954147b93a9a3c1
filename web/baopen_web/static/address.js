/** The address after `#`: a part of the page, and its values. It is all that a link needs. */

import { button, div, element, labelled } from "./dom.js";
import { recall, remember } from "./preferences.js";
import { say } from "./setup.js";
import { openSheet, renameStep } from "./sheet.js";

export const LONGEST_NAME = 12;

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
export const replaceAddress = (part, values) => renameStep(addressOf(part, values));

/**
 * Shows the link as well as copying it, since a phone on plain HTTP has no clipboard to write to.
 * @param {string} title
 * @param {string} part
 * @param {Record<string, string>} values
 */
export function openShare(title, part, values) {
  const name = element("input", { value: recall("name") ?? "", maxLength: LONGEST_NAME });
  const [link, label] = [element("input", { readOnly: true }), element("span", {}, say("web.link"))];
  const write = () => {
    remember("name", name.value.trim());
    link.value = location.origin + location.pathname + addressOf(part, { ...values, by: name.value.trim() });
    label.textContent = say("web.link");
  };
  const copy = () => {
    link.select();
    const copied = () => (label.textContent = say("web.link_copied"));
    navigator.clipboard?.writeText(link.value).then(copied, () => {});
  };
  const send = () => navigator.share({ url: link.value }).catch(() => {});
  name.oninput = write;
  openSheet(
    title,
    div("shared", element("label", {}, label, link)),
    div("fields", labelled(say("guide.your_name"), name)),
    div(
      "controls",
      button(say("web.copy_text"), copy),
      "share" in navigator && button(say("web.share_file"), send),
    ),
  );
  write();
  copy();
}

/**
 * Says who shared a link.
 * @param {string} key
 * @param {string | undefined} by
 */
export const sharedBy = (key, by) => say(key, { name: by?.slice(0, LONGEST_NAME) || say("guide.a_friend") });
