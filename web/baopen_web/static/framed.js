/** A page of the reports, shown inside this one. */

import { element } from "./dom.js";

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
    onLoad?.(report);
  };
  return frame;
}
