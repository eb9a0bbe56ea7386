/* global byId, element */

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A row of buttons, each naming its tab in `data-tab`. */
export class Tabs {
  current = null;
  #buttons;
  #onChoose;

  constructor(list, onChoose) {
    [this.#buttons, this.#onChoose] = [[...list.children], onChoose];
    for (const button of this.#buttons) {
      button.setAttribute("role", "tab");
      button.onclick = () => this.choose(button.dataset.tab);
    }
    list.onkeydown = ({ key, target }) => {
      const shown = this.#buttons.filter((button) => !button.hidden);
      const next = shown[shown.indexOf(target) + { ArrowLeft: -1, ArrowRight: 1 }[key]];
      next?.click();
      next?.focus();
    };
  }

  choose(tab) {
    this.current = tab;
    for (const button of this.#buttons) button.setAttribute("aria-selected", button.dataset.tab === tab);
    this.#onChoose(tab);
  }

  offer(tab, isOffered) {
    this.#buttons.find((button) => button.dataset.tab === tab).hidden = !isOffered;
  }
}

/** Shows the element with this id, and hides the others of the group. */
export function showOnly(shown, ids) {
  for (const id of ids) byId(id).hidden = id !== shown;
}

/** Replaces a list's items, and leaves the keyboard at the same place in it. */
export function refill(list, items) {
  const controls = () => [...list.querySelectorAll("button, input")];
  const focused = controls().indexOf(document.activeElement);
  list.replaceChildren(...items);
  if (focused >= 0) (controls()[focused] ?? controls()[0])?.focus({ preventScroll: true });
}

/** Sets a menu's values, and keeps to the chosen one if it is among them. */
export function offerValues(select, values, chosen = select.value) {
  const texts = values.map(String);
  if (texts.join("\n") !== [...select.options].map((option) => option.value).join("\n")) {
    select.replaceChildren(...texts.map((text) => new Option(text, text)));
  }
  if (texts.includes(String(chosen))) select.value = chosen;
}

/** Whether the user said yes to a dialog. */
export function agrees(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

/** Says something for a few seconds. */
export function toast(text, className = "") {
  const note = element("p", { className, onclick: () => note.remove() }, text);
  byId("toast").replaceChildren(note);
  setTimeout(() => note.remove(), 4000 + 50 * text.length);
}

/** A message of plylab's, with what it puts in backticks set as code. */
export function prose(text) {
  return text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

/** One of the report's charts, from its SVG. */
export function chartFigure(svg) {
  return element("figure", { className: "chart" }, new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
}

/** A cell is text or an element. */
export function table(header, rows) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  return element("table", {}, element("thead", {}, row("th", header)), element("tbody", {}, ...rows.map((cells) => row("td", cells))));
}

/** A script's number, short enough for a narrow column. Infinities arrive as null. */
export function figure(value, digits = 4) {
  if (value === null) return "?";
  const size = Math.abs(value);
  if (size >= 1073741823 && size <= 1073741824) return value > 0 ? "WIN" : "LOSE";
  const text = size >= 10 ** digits && size < 1e6 ? size.toFixed(0) : String(Number(size.toPrecision(digits)));
  return (value < 0 ? "−" : "") + (text.length > 7 ? size.toExponential(1) : text);
}

export function signedFigure(value) {
  const text = figure(value);
  return /^\d/.test(text) && value > 0 ? `+${text}` : text;
}

export function timeOrDay(time) {
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  return new Date(time).toLocaleString([], isToday ? { timeStyle: "short" } : { month: "short", day: "numeric" });
}

export function baseName(name) {
  return name.split("/").at(-1);
}
