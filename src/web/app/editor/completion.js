// What to offer for the name that is being typed.

import { declarations } from "app/editor/declarations.js";
import { replaced } from "app/editor/edits.js";
import { GRAMMARS, NAME } from "app/editor/syntax.js";

/** @import { Declaration } from "app/editor/declarations.js" */
/** @import { Code, Span } from "app/editor/syntax.js" */
/**
 * @typedef {object} Completion
 * @property {string} name
 * @property {string | null} receiver What stands before the dot in `usage`, such as "board".
 * @property {string} usage Such as "board.men(white)".
 * @property {string} help
 */
/** @typedef {{ span: Span, typed: string, options: Completion[] }} Offer */

/** How much of a line is read to see what the caret follows. */
const CONTEXT = 200;
/** What comes before a name that is being declared, and so is new. */
const DECLARING = {
  rhai: /\b(?:let|const|fn|for|as)\s+$/,
  java: /(?:\b(?:boolean|byte|char|class|double|float|int|long|short|var|void|[A-Z][a-z]\w*|AIBoard)|\[\])\s+$/,
};

/**
 * @param {Code} code
 * @param {number} caret
 * @param {Completion[]} api
 * @param {"typing" | "request"} cause Typing needs a dot or two letters before anything is offered.
 * @returns {Offer | null}
 */
export function complete(code, caret, api, cause) {
  const { text, language } = code;
  if (language === "toml" || language === "python" || code.isInLiteral(caret)) return null;
  const line = text.slice(Math.max(code.spanOfLine(code.lineOf(caret)).from, caret - CONTEXT), caret);
  const typed = new RegExp(`${NAME}$`, "u").exec(line)?.[0] ?? "";
  const before = line.slice(0, line.length - typed.length);
  const followsDot = /(?<!\.|(?<![\p{L}\d_])\d+)\.$/u.test(before);
  if (DECLARING[language].test(before)) return null;
  if (cause === "typing" && !followsDot && (typed.length < 2 || GRAMMARS[language].keywords.has(typed))) return null;

  // The latest declaration of a name hides the earlier ones.
  const own = declarations(code, caret).reverse();
  /** @param {Declaration[]} some */
  const described = (some) =>
    some.map((declaration) => ({ ...declaration, receiver: null, help: helpFor(code, declaration) }));
  /** @param {{ name: string }} candidate */
  const fits = ({ name }) => rank(name, typed) !== null;
  const candidates = followsDot
    ? members(before.slice(0, -1), text, api, described(own.filter((it) => it.isMember && fits(it))))
    : [...described(own.filter((it) => it.isInScope && fits(it))), ...api.filter(({ receiver }) => !receiver)];
  const fitting = candidates.filter(fits);
  const options = fitting.filter(({ usage }, index) => fitting.findIndex((other) => other.usage === usage) === index);
  options.sort((a, b) => Number(rank(a.name, typed)) - Number(rank(b.name, typed)));
  return options.length > 0 ? { span: { from: caret - typed.length, to: caret }, typed, options } : null;
}

/**
 * How well a name fits what was typed, the lowest being best. Null if it does not.
 * @param {string} name
 * @param {string} typed
 */
function rank(name, typed) {
  if (name === typed) return 0;
  if (name.startsWith(typed)) return 1;
  // A later word counts too, so that "size" finds getSize.
  const words = name.split(/(?<=[a-z])(?=[A-Z])|(?<=_)/);
  const word = words.findIndex((_, index) => words.slice(index).join("").toLowerCase().startsWith(typed.toLowerCase()));
  return word < 0 ? null : 2 + word;
}

/**
 * What may follow a dot, the likeliest first. Types are not known, so this goes by names.
 * @param {string} object The line up to the dot.
 * @param {string} text
 * @param {Completion[]} api
 * @param {Completion[]} own
 */
function members(object, text, api, own) {
  /** @param {string} wanted */
  const membersOf = (wanted) => api.filter(({ receiver }) => receiver === wanted);
  const name = new RegExp(`${NAME}$`, "u").exec(object)?.[0] ?? "";
  const declaredAsBoard = new RegExp(String.raw`(?:AIBoard\s+|evaluatePosition\(\s*)${name}\s*[,)=;]`, "u");
  if (name === "board" || (name && declaredAsBoard.test(text))) return membersOf("board");
  if (/^[A-Z][a-z]/.test(name)) return membersOf(name).length > 0 ? membersOf(name) : own;
  const ofValues = api.filter(({ receiver }) => receiver && receiver !== "board" && /^[a-z]/.test(receiver));
  const likeliest = object.endsWith(")") ? membersOf("squares") : object.endsWith("]") ? membersOf("piece") : [];
  const fields = own.filter(({ usage }) => !usage.includes("("));
  return [...likeliest, ...fields, ...ofValues, ...own, ...membersOf("board")];
}

/**
 * The comment above a function, or else the line that declares the name.
 * @param {Code} code
 * @param {Declaration} declaration
 */
function helpFor(code, { kind, at }) {
  /** @param {number} line */
  const textOf = (line) => code.text.slice(code.spanOfLine(line).from, code.spanOfLine(line).to).trim();
  const line = code.lineOf(at);
  const above = [];
  for (let earlier = line - 1; earlier >= 0 && /^(?:\/\/|\/?\*)/.test(textOf(earlier)); earlier--)
    above.unshift(textOf(earlier));
  const comment = above
    .map((words) =>
      words
        .replace(/\*\/$/, "")
        .replace(/^[/*]+/, "")
        .trim(),
    )
    .join(" ")
    .trim();
  const place = `Your ${kind}, on line ${line + 1}`;
  return kind === "function" && comment
    ? `${place}: ${comment}`
    : `${place}: \`${textOf(line).slice(0, CONTEXT).replaceAll("`", "'")}\``;
}

/**
 * Puts an option in place of what was typed. A function gets its opening bracket, or both if it takes nothing.
 * @param {string} text
 * @param {Span} span
 * @param {Completion} option
 */
export function accept(text, span, { name, usage }) {
  const brackets = usage.endsWith("()") ? "()" : usage.includes("(") ? "(" : "";
  return replaced(text, span, text[span.to] === "(" ? name : name + brackets);
}
