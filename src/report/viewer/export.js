// Buttons that save a chart, or copy a table.

import { element } from "viewer/dom.js";
import { spreadsheetCell, tabSeparated } from "viewer/spreadsheet.js";

/** A PNG is drawn at twice the size, to print well, unless it would then pass this many pixels. */
const MOST_PIXELS = 16e6;
const NOTICE_MS = 1800;
/** How long a browser is given to read a file that it is saving. */
const SAVING_MS = 60_000;

/**
 * A button that says for a moment how its action went.
 * @param {string} label
 * @param {string} done
 * @param {() => Promise<void> | void} action
 */
export function actionButton(label, done, action) {
  const button = element("button", { type: "button", ariaLive: "polite" }, label);
  button.addEventListener("click", async ({ detail }) => {
    // A double click saves one file.
    if (detail > 1) return;
    try {
      await action();
      button.textContent = done;
    } catch (error) {
      button.textContent = "The browser refused";
      button.title = String(error);
    }
    setTimeout(() => (button.textContent = label), NOTICE_MS);
  });
  return button;
}

/**
 * Save PNG, Save SVG and Copy caption. The chart must have a width and a height, and need no style sheet.
 * @param {string} name The files' name, without its extension.
 * @param {() => SVGSVGElement} chart
 * @param {string} [caption]
 */
export function chartButtons(name, chart, caption) {
  const png = actionButton("Save PNG", "Save PNG", async () => save(`${name}.png`, await asPng(chart())));
  const svg = actionButton("Save SVG", "Save SVG", () => {
    save(`${name}.svg`, new Blob([asText(chart())], { type: "image/svg+xml" }));
  });
  const copies = caption ? [copyTextButton("Copy caption", caption)] : [];
  return element("div", { className: "export" }, ...copies, png, svg);
}

/**
 * @param {string} label
 * @param {string} text
 */
export function copyTextButton(label, text) {
  return actionButton(label, "Copied", () => navigator.clipboard.writeText(text));
}

/**
 * Copy, for pasting into a spreadsheet or a document.
 * @param {() => HTMLTableElement} table
 */
export function copyButton(table) {
  const button = actionButton("Copy", "Copied", () => copy(table()));
  button.title = "Copy this table";
  return element("div", { className: "export" }, button);
}

/** @param {HTMLTableElement} table */
function copy(table) {
  const shown = [...table.rows].filter((row) => !row.hidden);
  const rows = shown.map((row) => [...row.cells].map((cell) => spreadsheetCell(cell.innerText)));
  const plain = element("table");
  for (const row of rows) plain.insertRow().append(...row.map((cell) => element("td", {}, cell)));
  const item = new ClipboardItem({
    "text/plain": new Blob([tabSeparated(rows)], { type: "text/plain" }),
    "text/html": new Blob([plain.outerHTML], { type: "text/html" }),
  });
  return navigator.clipboard.write([item]);
}

/** @param {SVGSVGElement} chart */
function asText(chart) {
  return new XMLSerializer().serializeToString(chart);
}

/**
 * @param {SVGSVGElement} chart
 * @returns {Promise<Blob>}
 */
async function asPng(chart) {
  const image = element("img", { src: `data:image/svg+xml,${encodeURIComponent(asText(chart))}` });
  await image.decode();
  const scale = Math.min(2, Math.sqrt(MOST_PIXELS / (image.naturalWidth * image.naturalHeight)));
  const canvas = new OffscreenCanvas(Math.floor(image.naturalWidth * scale), Math.floor(image.naturalHeight * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

/**
 * @param {string} name
 * @param {Blob} content
 */
function save(name, content) {
  const href = URL.createObjectURL(content);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
}
