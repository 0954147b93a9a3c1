/** The answer to `api/setup`, which the build has stored in each language. */

import { build } from "./build.js";

/** @import {Setup} from "../types.js" */

/** @type {Setup | undefined} */
let setup;

/**
 * @param {string} chosen
 * @returns {Promise<Setup>}
 */
export async function prebuiltSetup(chosen) {
  const lang = [chosen, ...navigator.languages].map(ourLanguage).find(Boolean) ?? build.languages[0];
  return (setup ??= await (await fetch(new URL(`setup.${lang}.json`, import.meta.url))).json());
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
