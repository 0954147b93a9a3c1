/** What a build is made of. The builder writes this file again, with the real values. */

export const build = {
  version: "",
  languages: ["en"],
  /** @type {number | null} The deals for a question that names none. */
  deals: null,
  /** @type {Record<string, {path: string, bytes: number}>} The engine's files, from the site's root. */
  parts: {},
};
