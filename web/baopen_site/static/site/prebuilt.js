/** The answer to `api/setup`, which the build has stored in each language. */

import { build } from "./build.js";

/** @import {Setup} from "../types.js" */

const NOT_FOUND = 404;

/** @type {Setup | undefined} */
let setup;

/**
 * @param {string} chosen
 * @returns {Promise<Setup>}
 */
export async function prebuiltSetup(chosen) {
  const lang = [chosen, ...navigator.languages].map(ourLanguage).find(Boolean) ?? build.languages[0];
  if (setup) return setup;
  const response = await fetch(new URL(`setup.${lang}.json`, import.meta.url));
  if (response.status === NOT_FOUND) reloadOnce();
  return (setup = await response.json());
}

/** A file of this version is gone, so a new one has been deployed. */
export function reloadOnce() {
  if (performance.navigation.type !== performance.navigation.TYPE_RELOAD) location.reload();
}

/** @param {string} tag */
function ourLanguage(tag) {
  try {
    return build.languages.find((lang) => writing(lang) === writing(tag.replace("_", "-")));
  } catch {
    return undefined; // It is no tag.
  }
}

/** @param {string} tag */
function writing(tag) {
  const { language, script } = new Intl.Locale(tag).maximize();
  return `${language}-${script}`;
}
