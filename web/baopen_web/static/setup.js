/** What the server says once: the texts in the user's language, the faces of the cards, and the choices. */

import { request } from "./api.js";

/** @import {Setup} from "./types.js" */

/** @type {Setup} */
export const setup = await request("setup", null);

/** The user's seat. */
export const ME = 0;

/**
 * A text of the catalogue.
 * @param {string} key
 * @param {Record<string, string | number>} values
 */
export function say(key, values = {}) {
  return setup.texts[key].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}
