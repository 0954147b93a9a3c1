/** Saving deals as files, and taking in the history of another device. */

import { fileOf, request } from "./api.js";
import { box, button, div, element, fileButton, paragraph, withRole } from "./dom.js";
import { oneAtATime } from "./notices.js";
import { say, setup } from "./setup.js";

const DOWNLOAD_MS = 60_000;

/** The static site says here where deals are kept. */
export const storageNotes = { make: () => div("") };

/**
 * @param {string} label
 * @param {string} path
 */
export function saveButton(label, path) {
  const save = async () => {
    const file = await fileOf(path);
    const href = URL.createObjectURL(file);
    element("a", { href, download: file.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
  };
  return button(label, oneAtATime(save));
}

/**
 * @param {boolean} hasDeals
 * @param {AbortSignal} signal
 * @param {(...news: HTMLElement[]) => Promise<unknown>} onImport
 */
export function transferBox(hasDeals, signal, onImport) {
  const importFile = oneAtATime(async (/** @type {File} */ file) => {
    const { name, size } = file;
    if (size > setup.maxImportBytes) throw new Error(say("web.history_too_large", { name }));
    /** @type {{words: string, problems: string[]}} */
    const { words, problems } = await request("import", signal, { name, text: await file.text() });
    const warnings = problems.map((problem) => paragraph("warning", problem));
    await onImport(withRole("status", paragraph("", words)), ...warnings);
  });
  return box(
    say("web.transfer"),
    storageNotes.make(),
    paragraph("note", say("web.transfer_note")),
    div(
      "controls",
      hasDeals && saveButton(say("web.export_all"), "export"),
      ...fileButton(say("web.import_history"), importFile),
    ),
  );
}
