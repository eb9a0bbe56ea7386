// A table's text, as a spreadsheet should receive it.

const NUMBER = /^[+−-]?[\d,]*\.?\d+%?$/;
/** What a spreadsheet would run as a formula. A signed interval, such as "+5 to +70", cannot be one. */
const FORMULA = /^(?![+-][\d.,]+ to [+−-]?[\d.,∞]+$)[=+@-]/;

/**
 * A number gets a plain minus and no commas, which mean a fraction in much of the world.
 * Other text stays text.
 * @param {string} shown
 */
export function spreadsheetCell(shown) {
  const text = shown.replace(/\s+/g, " ").trim();
  if (NUMBER.test(text)) return text.replace("−", "-").replace(/,(?=\d{3}\b)/g, "");
  return FORMULA.test(text) ? `'${text}` : text;
}

/** @param {string[][]} rows */
export function tabSeparated(rows) {
  const quoted = (/** @type {string} */ cell) => (cell.includes('"') ? `"${cell.replaceAll('"', '""')}"` : cell);
  return rows.map((row) => `${row.map(quoted).join("\t")}\n`).join("");
}
