/** A page of the reports, shown inside this one. */

import { element } from "./dom.js";
import { withTerms } from "./rules.js";

const TERM_STYLE = "dfn { font-style: inherit; text-decoration: underline dotted; cursor: help }";

/**
 * Its links only scroll, so that Back leaves it in one step.
 * @param {string} title
 * @param {string} html
 * @param {(report: Document) => void} [onLoad]
 */
export function framed(title, html, onLoad) {
  const frame = element("iframe", { className: "report", title, srcdoc: html });
  frame.onload = () => {
    const report = frame.contentDocument;
    if (!report) return;
    for (const link of report.querySelectorAll('a[href^="#"]')) {
      link.addEventListener("click", (event) => {
        event.preventDefault();
        const target = report.getElementById(link.getAttribute("href")?.slice(1) ?? "");
        target?.scrollIntoView({ inline: "start" });
        target?.focus({ preventScroll: true });
      });
    }
    report.head.append(element("style", {}, TERM_STYLE));
    withTerms(report.body);
    onLoad?.(report);
  };
  return frame;
}
