/** The deal that Ask shows while the engine loads, so that cards can be tapped at once. */

import { recall, remember } from "../preferences.js";
import { build } from "./build.js";
import { storage } from "./storage.js";

/** @import {Followed, Setup} from "../types.js" */

const LATEST = "api/followed";
const ID_BYTES = 8;

/**
 * The engine's last answer, or a blank deal if none was ever stored. Should it be out of date, the engine
 * refuses the entries, as it does those of any tab that is behind.
 * @param {string} path
 * @param {Setup} setup
 * @returns {Promise<Followed | null>}
 */
export async function earlyAnswer(path, { lang, blankDeal }) {
  if (!path.startsWith(LATEST)) return null;
  if (!(await storage.hasFilesIn("followed/"))) return path === LATEST ? { ...blankDeal, id: newId() } : null;
  const { madeBy, deal } = JSON.parse(recall("followed") ?? "{}");
  const isAsked = madeBy === `${build.version} ${lang}` && [LATEST, `${LATEST}/${deal.id}`].includes(path);
  return isAsked ? { ...deal, remarks: [], refused: null } : null;
}

/**
 * @param {string} path
 * @param {Setup} setup
 * @param {{status: number, content: string}} reply
 */
export function rememberAnswer(path, { lang }, { status, content }) {
  if (/^api\/(import|history\/)/.test(path)) remember("followed", "{}");
  if (status !== 200 || !(path === LATEST || path.endsWith("/entries"))) return;
  const deal = JSON.parse(content);
  if (!deal.isGuest) remember("followed", JSON.stringify({ madeBy: `${build.version} ${lang}`, deal }));
}

function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(ID_BYTES));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
