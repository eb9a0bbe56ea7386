// The controls that every view uses.

import { h } from "app/core/html.js";
/** @import { View } from "app/core/html.js" */

/**
 * @param {View | View[]} label
 * @param {() => unknown} action
 * @param {Partial<Omit<HTMLButtonElement, "style">>} properties
 */
export function button(label, action, properties = {}) {
  // What an action gives is dropped, since `false` would cancel the click.
  return h("button", { type: "button", onclick: () => void action(), ...properties }, label);
}

/**
 * The text in the field that an event comes from.
 * @param {Event} event
 */
export function valueOf({ target }) {
  return target instanceof HTMLInputElement || target instanceof HTMLSelectElement ? target.value : "";
}

/**
 * @param {(string | [value: string, label: string])[]} options
 * @param {string} value
 * @param {(value: string) => void} onChoose
 * @param {Partial<Omit<HTMLSelectElement, "style">>} properties
 */
export function menu(options, value, onChoose, properties = {}) {
  const items = options.map((option) => (typeof option === "string" ? [option, option] : option));
  return h(
    "select",
    { value, oninput: (event) => onChoose(valueOf(event)), ...properties },
    items.map(([each, label]) => h("option", { value: each }, label)),
  );
}

/**
 * A row of tabs, which ← and → also move along.
 * @template {string} Tab
 * @param {string} name
 * @param {[tab: Tab, label: string][]} all
 * @param {Tab} chosen
 * @param {(tab: Tab) => void} onChoose
 */
export function tabs(name, all, chosen, onChoose) {
  const onkeydown = (/** @type {KeyboardEvent} */ { key, target }) => {
    if (!(target instanceof Element)) return;
    const next = { ArrowLeft: target.previousElementSibling, ArrowRight: target.nextElementSibling }[key];
    if (!(next instanceof HTMLElement)) return;
    next.click();
    next.focus();
  };
  return h(
    "div",
    { className: "tabs", role: "tablist", ariaLabel: name, onkeydown },
    all.map(([tab, label]) => button(label, () => onChoose(tab), { role: "tab", ariaSelected: `${tab === chosen}` })),
  );
}

/**
 * A message of plylab's, with what it puts in backticks set as code.
 * @param {string} text
 */
export function prose(text) {
  return text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/** @param {string[]} texts */
export function paragraphs(texts, className = "") {
  return texts.map((text) => h("p", { className }, prose(text)));
}
