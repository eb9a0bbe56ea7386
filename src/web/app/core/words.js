// Names, times and results, as the app writes them.

import { signedFigure } from "viewer/numbers.js";

/**
 * A file's name without its folder.
 * @param {string} name
 */
export function baseName(name) {
  return name.slice(name.lastIndexOf("/") + 1);
}

/**
 * The folder, with its closing slash.
 * @param {string} name
 */
export function folderOf(name) {
  return name.slice(0, name.lastIndexOf("/") + 1);
}

/**
 * `mine.rhai` and `tuned` give `mine-tuned.rhai`. A shipped heuristic's name gives one for a Rhai file.
 * @param {string} name
 * @param {string} suffix
 */
export function withSuffix(name, suffix) {
  const dot = name.lastIndexOf(".");
  return dot < 0 ? `${name}-${suffix}.rhai` : `${name.slice(0, dot)}-${suffix}${name.slice(dot)}`;
}

/** @param {number} time Milliseconds since 1970. */
export function timeOrDay(time) {
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  return new Date(time).toLocaleString([], isToday ? { timeStyle: "short" } : { month: "short", day: "numeric" });
}

/**
 * What a search found: a value, or the plies to the end.
 * @param {number | null} value
 * @param {number | null} winIn
 */
export function outlook(value, winIn) {
  return winIn === null ? signedFigure(value) : `${winIn > 0 ? "wins" : "loses"} in ${Math.abs(winIn)}`;
}
