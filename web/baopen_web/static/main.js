/** The frame of the page, and which part it shows. */

import { addressOf, currentAddress, readAddress } from "./address.js";
import { showAsk } from "./ask/ask.js";
import { allEntriesSent } from "./ask/entries.js";
import { button, div, element, fill, linkButton, paragraph, select, withRole } from "./dom.js";
import { showHistory } from "./history.js";
import { clearComplaint, notices, oneAtATime } from "./notices.js";
import { showPhoneCodes } from "./phones.js";
import { explainDeals } from "./play/lessons.js";
import { showPlay } from "./play/start.js";
import { showPlaybook } from "./playbook.js";
import { showPractice } from "./practice/topics.js";
import { changeLanguage, recall, remember } from "./preferences.js";
import { showReview } from "./review/form.js";
import { openRules } from "./rules.js";
import { say, setup } from "./setup.js";
import { closeSheet } from "./sheet.js";
import { showWelcome } from "./welcome.js";
import { isAbort, Latest, wordsOf } from "./work.js";

const PARTS = [
  { name: "ask", label: say("web.ask"), show: showAsk },
  { name: "play", label: say("web.play"), show: showPlay },
  { name: "practice", label: say("practice.tab"), show: showPractice },
  { name: "review", label: say("web.review"), show: showReview },
  { name: "history", label: say("web.history"), show: showHistory },
  { name: "playbook", label: say("web.playbook"), show: showPlaybook },
].map((part) => ({ ...part, tab: element("a", { href: addressOf(part.name) }, part.label) }));

const brand = element("a", { className: "brand", href: addressOf("welcome") }, say("pages.game"));
const main = element("main");
const visits = new Latest();

/** @param {string | null} name */
const partNamed = (name) => PARTS.find((part) => part.name === name);

const WELCOME = { name: "welcome", label: "baopen", show: showWelcome, tab: brand };

/** With no part in the address, a newcomer is welcomed, and otherwise a running game comes back. */
function showPart() {
  const { part, values } = currentAddress();
  const isNewcomer = !recall("part");
  const usual = isNewcomer || part === WELCOME.name ? WELCOME : PARTS[recall("part") === "play" ? 1 : 0];
  const shown = partNamed(part) ?? usual;
  if (isNewcomer) explainDeals(true);
  if (shown !== WELCOME) remember("part", shown.name);
  for (const { tab } of PARTS) tab.ariaCurrent = tab === shown.tab ? "page" : null;
  shown.tab.href = addressOf(shown.name);
  document.title = `${shown.label} · ${say("pages.game")}`;
  clearComplaint();
  closeSheet();
  fill(main);
  scrollTo(0, 0);
  shown.show(main, values, visits.signal()).catch((error) => {
    if (isAbort(error)) return;
    const words = withRole("alert", paragraph("warning", wordsOf(error)));
    fill(main, div("page narrow", words, linkButton(shown.label, addressOf(shown.name))));
  });
}

/**
 * A tab leads back to the deal that was open in it.
 * @param {HashChangeEvent} event
 */
function rememberPlace({ oldURL }) {
  const { hash } = new URL(oldURL);
  const { part, values } = readAddress(hash);
  const tab = partNamed(part)?.tab;
  if (tab && part !== "practice" && (values.id || values.followed || values.pasted)) tab.href = hash;
}

const languages = select(setup.languages, setup.lang, (lang) =>
  allEntriesSent().then(() => changeLanguage(lang)),
);
languages.ariaLabel = say("web.language");
const phones = button(say("web.on_phone"), oneAtATime(showPhoneCodes), { className: "phones" });
const tabs = PARTS.map(({ tab }) => tab);
const rules = button("?", openRules, { className: "help", ariaLabel: say("rulebook.title") });
const nav = element(
  "nav",
  {},
  brand,
  ...tabs,
  div("extras", setup.hasPhones && phones, rules, div("language", languages)),
);
// The tab of the deal in view has nowhere better to lead.
nav.addEventListener("click", (event) => {
  const isCurrent = event.target instanceof HTMLAnchorElement && event.target.ariaCurrent;
  if (isCurrent && main.querySelector(".game") && currentAddress().part !== "practice")
    event.preventDefault();
});

// The key of `--lan` is in a cookie by now, and must not travel on in a shared link.
const address = new URL(location.href);
const cameFromTheCommand = address.searchParams.has("key") && address.hostname === "127.0.0.1";
address.searchParams.delete("key");
history.replaceState(null, "", address);

document.documentElement.lang = setup.lang;
document.getElementById("not-loaded")?.remove();
document.body.append(nav, notices, main);
window.addEventListener("hashchange", (event) => {
  rememberPlace(event);
  showPart();
});
showPart();
if (cameFromTheCommand && phones.offsetParent) phones.click();
