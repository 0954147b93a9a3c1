/** The page on the static site: the usual one, with word of the engine and the storage, and kept for offline. */

import "../main.js";

import { div, element, fill, paragraph, withRole } from "../dom.js";
import { complain, notices } from "../notices.js";
import { say } from "../setup.js";
import { storageNotes } from "../transfer.js";
import { engine } from "./engine.js";
import { storage } from "./storage.js";

const bar = element("progress", { ariaLabel: say("site.loading") });
const words = element("span");
const loadingNotice = withRole("status", div("loading", words, bar));

function showEngine() {
  const { loading, failure } = engine;
  if (!loading && !failure) return loadingNotice.remove();
  bar.hidden = !loading;
  bar.value = loading?.progress ?? 0;
  const said = say(failure?.key ?? (loading?.isStalled ? "site.waiting_for_network" : "site.loading"));
  if (words.textContent !== said) fill(words, said);
  if (!loadingNotice.isConnected) notices.append(loadingNotice);
}

/** The browser's cache has the engine by then, so nothing is downloaded twice. */
async function keepForOffline() {
  await engine.started();
  await navigator.serviceWorker?.register("service_worker.js", { type: "module" });
}

storageNotes.make = () => {
  const note = paragraph("note", say(storage.isLasting ? "site.kept_for_now" : "site.storage_blocked"));
  const offline = paragraph("note");
  const licences = element(
    "a",
    { href: new URL("../licences.txt", import.meta.url).href },
    say("site.licences"),
  );
  if (storage.isLasting)
    navigator.storage?.persisted?.().then((is) => is && fill(note, say("site.kept_for_good")));
  navigator.serviceWorker?.ready.then(() => offline.prepend(say("site.works_offline"), " "));
  offline.append(licences);
  return div("", note, offline);
};

engine.addEventListener("change", showEngine);
showEngine();
if (!storage.isLasting) complain(say("site.storage_blocked"));
keepForOffline().catch(console.warn);
