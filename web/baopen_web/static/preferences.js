/** What this browser remembers. Where its storage is blocked or full, that lasts until the page closes. */

/** @type {Map<string, string>} */
const unsaved = new Map();

/** @param {string} name */
export function recall(name) {
  try {
    return unsaved.get(name) ?? localStorage.getItem(name);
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
    localStorage.setItem(name, value);
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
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
