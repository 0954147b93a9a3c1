/** The frame of the page, and which part it shows. */

import { addressOf, currentAddress } from "./address.js";
import { showAsk } from "./ask/ask.js";
import { element, fill, select } from "./dom.js";
import { showHistory } from "./history.js";
import { clearComplaint, complain, notices } from "./notices.js";
import { showDeal } from "./play/deal.js";
import { showStart } from "./play/start.js";
import { showReview } from "./review.js";
import { say, setup } from "./setup.js";
import { Latest } from "./work.js";

/** @import {Part} from "./types.js" */

/** @type {{name: string, label: string, show: Part}[]} */
const PARTS = [
  { name: "ask", label: say("web.ask"), show: showAsk },
  {
    name: "play",
    label: say("web.play"),
    show: (main, values, signal) => (values.id ? showDeal : showStart)(main, values, signal),
  },
  { name: "review", label: say("web.review"), show: showReview },
  { name: "history", label: say("web.history"), show: showHistory },
];

const links = PARTS.map(({ name, label }) => element("a", { href: addressOf(name) }, label));
const main = element("main");
const visits = new Latest();

function showPart() {
  const { part, values } = currentAddress();
  const shown = PARTS.find(({ name }) => name === part) ?? PARTS[0];
  links.forEach((link, place) => (link.ariaCurrent = PARTS[place] === shown ? "page" : null));
  document.title = `${shown.label} · ${say("pages.game")}`;
  clearComplaint();
  fill(main);
  scrollTo(0, 0);
  shown.show(main, values, visits.signal()).catch((error) => complain(error, showPart));
}

/**
 * Ask and Play are found again as they were left.
 * @param {HashChangeEvent} event
 */
function rememberPlace(event) {
  const left = new URL(event.oldURL).hash;
  const place = PARTS.findIndex(({ name }) => left.startsWith(addressOf(name)));
  if (["ask", "play"].includes(PARTS[place]?.name)) links[place].href = left;
}

const languages = select(setup.languages, setup.lang, (lang) => {
  localStorage.setItem("lang", lang);
  location.reload();
});
languages.ariaLabel = say("web.language");

// The key of `--lan` is in a cookie by now, and must not travel on in a shared link.
history.replaceState(null, "", location.pathname + location.hash);
document.documentElement.lang = setup.lang;
document.body.append(
  element("nav", {}, element("b", { className: "brand" }, say("pages.game")), ...links, languages),
  notices,
  main,
);
addEventListener("hashchange", (event) => {
  rememberPlace(event);
  showPart();
});
showPart();
