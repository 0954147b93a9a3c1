/** Saving deals as files, and taking in the history of another device. */

import { fileOf, request } from "./api.js";
import { box, button, div, element, fileButton, fill, paragraph, withRole } from "./dom.js";
import { oneAtATime } from "./notices.js";
import { remember } from "./preferences.js";
import { say } from "./setup.js";

/** @typedef {(...news: HTMLElement[]) => Promise<unknown>} OnImport */

const DOWNLOAD_MS = 60_000;
const PART_SIZE = 2_000_000; // characters of a history that one request takes in
const LONGEST_LINE = 8 * PART_SIZE;

/** The static site says here where deals are kept. */
export const storageNotes = { make: (/** @type {boolean} */ _hasDeals) => div("") };

/**
 * Some web views silently save nothing, so the other ways are always offered too.
 * @param {string} label
 * @param {string} path
 */
export function saveButton(label, path) {
  const otherWays = div("");
  const save = async () => {
    const file = await fileOf(path);
    const href = URL.createObjectURL(file);
    element("a", { href, download: file.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
    if (path === "export") remember("backed up", String(Date.now()));
    fill(otherWays, paragraph("note", say("web.other_ways")), sharingOf(file, await file.text()));
  };
  return div("saving", button(label, oneAtATime(save)), otherWays);
}

/**
 * @param {File} file
 * @param {string} text
 */
function sharingOf(file, text) {
  // Browsers share only some types of file, and plain text is one.
  const files = [new File([file], `${file.name}.txt`, { type: "text/plain" })];
  const share = navigator.canShare?.({ files }) && oneAtATime(() => navigator.share({ files }));
  const copied = withRole("status", div(""));
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      fill(copied, paragraph("note", say("web.copied_all")));
    } catch {
      const area = element("textarea", { readOnly: true, value: text, ariaLabel: say("web.copy_text") });
      fill(copied, paragraph("note", say("web.copy_by_hand")), area);
      area.select();
    }
  };
  const buttons = [share && button(say("web.share_file"), share), button(say("web.copy_text"), copy)];
  return div("", div("controls", ...buttons), copied);
}

/**
 * A file's text in parts that end with a line, so that a history of any size can be imported.
 * @param {File} file
 */
async function* partsOf(file) {
  const reader = file.stream().pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    text += piece.value;
    const end = text.length > LONGEST_LINE ? text.length : text.lastIndexOf("\n") + 1;
    if (end < PART_SIZE) continue;
    yield text.slice(0, end);
    text = text.slice(end);
  }
  yield text;
}

/**
 * @param {File} file
 * @param {AbortSignal} signal
 * @param {OnImport} onImport
 * @param {string} restore Unless it is empty, even deals that were deleted here come back.
 */
async function importFile(file, signal, onImport, restore = "") {
  /** @type {{words: string, counts: Record<string, number>, problems: string[]}} */
  let answer = { words: "", counts: {}, problems: [] };
  const warnings = [];
  let line = 1;
  for await (const text of partsOf(file)) {
    answer = await request("import", signal, { name: file.name, text, line, restore, ...answer.counts });
    warnings.push(...answer.problems.map((problem) => paragraph("warning", problem)));
    line += text.split("\n").length - 1;
  }
  const bringBack = oneAtATime(() => importFile(file, signal, onImport, "yes"));
  const offer = answer.counts.deleted ? [button(say("web.bring_back"), bringBack)] : [];
  await onImport(withRole("status", paragraph("", answer.words)), ...offer, ...warnings);
}

/**
 * @param {boolean} hasDeals
 * @param {AbortSignal} signal
 * @param {OnImport} onImport
 */
export function transferBox(hasDeals, signal, onImport) {
  const takeIn = oneAtATime((/** @type {File} */ file) => importFile(file, signal, onImport));
  const pasting = div("");
  const paste = () => {
    const area = element("textarea", {
      placeholder: say("web.paste_here"),
      ariaLabel: say("web.paste_here"),
    });
    area.oninput = () => takeIn(new File([area.value], say("web.pasted")));
    fill(pasting, area);
    area.focus();
  };
  return box(
    say("web.transfer"),
    storageNotes.make(hasDeals),
    paragraph("note", say("web.transfer_note")),
    hasDeals && saveButton(say("web.export_all"), "export"),
    div(
      "controls",
      ...fileButton(say("web.import_history"), takeIn),
      button(say("web.paste_history"), paste),
    ),
    pasting,
  );
}
