/** What this browser remembers. Where its storage is blocked or full, that lasts until the page closes. */

// Other apps may share this origin, as all of one account do on github.io.
const PREFIX = "baopen ";
const UNPREFIXED = /^(lang|part|player|opponents|pace|forced|typed cards|typed deal.*)$/;

/** @type {Map<string, string>} */
const unsaved = new Map();

/** @param {string} name */
export function recall(name) {
  try {
    return unsaved.get(name) ?? localStorage.getItem(PREFIX + name);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string} value
 */
export function remember(name, value) {
  try {
    localStorage.setItem(PREFIX + name, value);
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}

/** Earlier releases used no prefix. Their names are copied once, and left for any app that shares them. */
function adoptUnprefixed() {
  const hasBeenHere = /^(ask|play|review|history|playbook)$/.test(localStorage.getItem("part") ?? "");
  if (!hasBeenHere || recall("part")) return;
  for (const name of Object.keys(localStorage))
    if (UNPREFIXED.test(name)) remember(name, localStorage.getItem(name) ?? "");
}

try {
  adoptUnprefixed();
} catch {
  // The storage is blocked.
}

/** It is empty until the user chooses one. */
export const chosenLanguage = () => new URLSearchParams(location.search).get("lang") ?? recall("lang") ?? "";

/**
 * Loads the page again. The address carries the language too, for a browser that cannot store it.
 * @param {string} lang
 */
export function changeLanguage(lang) {
  remember("lang", lang);
  location.replace(`?lang=${lang}${location.hash}`);
}
