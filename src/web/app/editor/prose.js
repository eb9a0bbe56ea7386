import { element } from "viewer/dom.js";

/**
 * A message of plylab's, with what it puts in backticks set as code.
 * @param {string} text
 */
export function prose(text) {
  return text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? element("code", {}, part) : part));
}
