/** The page on the static site: the usual one, with word of the engine and the storage, and kept for offline. */

import "../main.js";

import { div, element, fill, paragraph, withRole } from "../dom.js";
import { clearComplaint, complain, notices } from "../notices.js";
import { recall, remember } from "../preferences.js";
import { say } from "../setup.js";
import { storageNotes } from "../transfer.js";
import { engine } from "./engine.js";
import { reloadOnce } from "./prebuilt.js";
import { storage } from "./storage.js";

const DEALS_WORTH_A_BACKUP = 20;
const WEEK_MS = 7 * 24 * 60 * 60 * 1000;

const bar = element("progress", { ariaLabel: say("site.loading") });
const words = element("span");
const loadingNotice = withRole("status", div("loading", words, bar));

function showEngine() {
  const { loading, failure } = engine;
  if (failure?.key === "site.outdated") reloadOnce();
  if (!loading && !failure) return loadingNotice.remove();
  bar.hidden = !loading;
  bar.value = loading?.progress ?? 0;
  const said = say(failure?.key ?? (loading?.isStalled ? "site.waiting_for_network" : "site.loading"));
  if (words.textContent !== said) fill(words, said);
  if (!loadingNotice.isConnected) notices.append(loadingNotice);
}

/** Has the service worker fetch whatever it lacks, and says whether it then has everything. */
async function worksOffline() {
  const { active } = await navigator.serviceWorker.ready;
  const { port1, port2 } = new MessageChannel();
  active?.postMessage(null, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

/** The worker has put the engine in the cache by then, so nothing is downloaded or unpacked twice. */
async function keepForOffline() {
  await engine.started();
  if (!navigator.serviceWorker) return;
  await navigator.serviceWorker.register("service_worker.js", { type: "module" }).catch(console.warn);
  await worksOffline();
}

/** On iOS, the app on the home screen has a storage of its own, which begins empty. */
function homeScreenAdvice(/** @type {boolean} */ hasDeals) {
  if (!("standalone" in navigator) || !navigator.maxTouchPoints) return say("site.add_to_home_screen");
  if (navigator.standalone) return hasDeals ? "" : say("site.bring_deals_from_safari");
  return say("site.take_deals_to_home_screen");
}

storageNotes.make = (hasDeals) => {
  const note = paragraph("note", say(storage.isLasting ? "site.kept_for_now" : "site.storage_blocked"));
  const offline = paragraph("note");
  const licences = element(
    "a",
    { href: new URL("../licences.txt", import.meta.url).href },
    say("site.licences"),
  );
  if (storage.isLasting)
    navigator.storage?.persisted?.().then((is) => is && fill(note, say("site.kept_for_good")));
  if (navigator.serviceWorker)
    worksOffline().then((is) => is && offline.prepend(say("site.works_offline"), " "));
  offline.append(licences);
  return div("", note, storage.isLasting && paragraph("note", homeScreenAdvice(hasDeals)), offline);
};

/** Asks for a backup when many deals have none, and then not again for a week. */
async function askForBackup() {
  if (Date.now() < Number(recall("asked for backup")) + WEEK_MS) return;
  const count = await storage.dealsSince(Number(recall("backed up")));
  if (count < DEALS_WORTH_A_BACKUP) return;
  remember("asked for backup", String(Date.now()));
  complain(say("site.back_up", { count }));
}

engine.addEventListener("change", showEngine);
showEngine();
if (!storage.isLasting) complain(say("site.storage_blocked"));
storage.onLasting = clearComplaint;
askForBackup().catch(console.warn);
keepForOffline().catch(console.warn);
