/** Building elements. Text only ever becomes text nodes, so nothing that a user typed can be markup. */

import { ignoreSecondTap } from "./double_taps.js";

/** @import {Option} from "./types.js" */
/** @typedef {Node | string | null | undefined | false} Child */
/**
 * @template Kind
 * @typedef {Partial<Omit<Kind, keyof Node>>} Properties
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Properties<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...present(children));
  return node;
}

/** @param {Child[]} children */
function present(children) {
  return children.flatMap((child) => child || []);
}

/**
 * Replaces the children. If that removes the focused control, the focus goes to its successor, or else
 * stays in the parent, so that the keyboard keeps its place.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  parent.replaceChildren(...present(children));
  if (!focused) return;
  const twin = [...parent.querySelectorAll("button")].find(
    (node) => node.textContent === focused.textContent,
  );
  parent.tabIndex = -1;
  (focused instanceof HTMLElement && focused.isConnected ? focused : (twin ?? parent)).focus({
    preventScroll: true,
  });
}

/**
 * @param {string} className
 * @param {Child[]} children
 */
export const div = (className, ...children) => element("div", { className }, ...children);

/**
 * @param {string} className
 * @param {Child[]} children
 */
export const paragraph = (className, ...children) => element("p", { className }, ...children);

/**
 * @param {string} title
 * @param {Child[]} children
 */
export const box = (title, ...children) =>
  element("section", { className: "box" }, title && element("h3", {}, title), ...children);

/**
 * @param {string} title
 * @param {string} lines
 */
export const help = (title, lines) => box(title, ...lines.split("\n").map((line) => paragraph("note", line)));

/**
 * @param {string} title
 * @param {Child[]} children
 */
export const folded = (title, ...children) =>
  element("details", {}, element("summary", {}, title), ...children);

/**
 * @param {string} label
 * @param {Child} control
 */
export const labelled = (label, control) => element("label", {}, element("span", {}, label), control);

/**
 * A double tap presses it once.
 * @param {string} label
 * @param {() => unknown} onPress
 * @param {Properties<HTMLButtonElement>} properties
 */
export function button(label, onPress, properties = {}) {
  const onclick = () => {
    ignoreSecondTap();
    onPress();
  };
  return element("button", { onclick, ...properties }, label);
}

/**
 * @param {string} label
 * @param {(file: File) => unknown} onChoice
 */
export function fileButton(label, onChoice) {
  const input = element("input", { type: "file", hidden: true });
  input.onchange = () => {
    const [file] = input.files ?? [];
    input.value = ""; // so that the same file can be chosen again
    if (file) onChoice(file);
  };
  return [button(label, () => input.click()), input];
}

/**
 * Chrome has the property `role` only from version 103.
 * @template {HTMLElement} Kind
 * @param {string} role
 * @param {Kind} node
 */
export function withRole(role, node) {
  node.setAttribute("role", role);
  return node;
}

/**
 * @param {string} label
 * @param {string} href
 */
export const linkButton = (label, href, className = "") =>
  element("a", { href, className: `button ${className}` }, label);

/**
 * A large link, with a few lines beneath its title.
 * @param {string} href
 * @param {string} title
 * @param {Child[]} lines
 */
export const tile = (href, title, ...lines) =>
  element(
    "a",
    { href, className: "tile" },
    element("b", {}, title),
    ...lines.map((line) => line && element("small", {}, line)),
  );

/**
 * @param {Option[]} options
 * @param {string | undefined} chosen
 * @param {(value: string) => unknown} onChange
 */
export function select(options, chosen, onChange = () => {}) {
  const items = options.map(({ value, label }) =>
    element("option", { value, selected: value === chosen }, label),
  );
  const node = element("select", {}, ...items);
  node.onchange = () => onChange(node.value);
  return node;
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} onChange
 */
export function checkbox(label, checked, onChange) {
  const input = element("input", { type: "checkbox", checked });
  input.onchange = () => onChange(input.checked);
  return element("label", { className: "check" }, input, label);
}
