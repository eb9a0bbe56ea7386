// Numbers, as the pages write them.

/** The constants of these names in a script. */
const NAMED = new Map([
  [1_073_741_823, "WIN"],
  [-1_073_741_824, "LOSE"],
]);

/**
 * "1 game", "1,200 games".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * A script's value. The whole part is never rounded, and a fraction keeps three places or four
 * significant digits, whichever is more. JSON has no infinities, so those arrive as null.
 * @param {number | null} value
 */
export function figure(value) {
  if (value === null) return "?";
  const size = Math.abs(value);
  const digits = size < 1 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 3 };
  const isExtreme = size > Number.MAX_SAFE_INTEGER || (size > 0 && size < 1e-6);
  const text = isExtreme ? size.toExponential(3) : size.toLocaleString("en", digits);
  return NAMED.get(value) ?? (value < 0 ? `−${text}` : text);
}

/** @param {number | null} value */
export function signedFigure(value) {
  return value !== null && value > 0 && !NAMED.has(value) ? `+${figure(value)}` : figure(value);
}

/**
 * A value that must fit on a piece. If it is too long, it is rounded and says so: "≈1.23M".
 * @param {number | null} value
 */
export function shortFigure(value) {
  const whole = figure(value);
  if (value === null || whole.length <= 6) return whole;
  const size = Math.abs(value);
  const compact = size.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
  return `≈${value < 0 ? "−" : ""}${compact.length > 5 ? size.toExponential(0) : compact}`;
}
