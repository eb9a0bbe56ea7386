// The names that a script declares. They are found by pattern, since half-typed code does not parse.

import { NAME } from "app/editor/syntax.js";

/** @import { Code } from "app/editor/syntax.js" */
/** @typedef {"function" | "constant" | "variable" | "parameter" | "field"} Kind */
/**
 * @typedef {object} Declaration
 * @property {string} name
 * @property {Kind} kind
 * @property {number} at
 * @property {string} usage
 * @property {boolean} isMember Whether it can follow a dot.
 * @property {boolean} isInScope Whether it can stand alone at the caret.
 */
/**
 * @typedef {object} Block
 * @property {number} from
 * @property {number} to
 * @property {boolean} isClass Whether its names hold above their lines too, as a Rhai file's do.
 */
/** @typedef {{ name: string, kind: Kind, at: number, usage: string }} Found */

const JAVA_TYPE = String.raw`(?!(?:return|new|else|case|throw|yield|package|import)\b)${NAME}(?:<[\w\s,<>[\]]*>)?(?:\[\])*`;
const START = String.raw`(?<![\p{L}\d_.])`;

/** Each pattern's groups say what it has found. The names in `parameters` belong to the next block. */
const PATTERNS = {
  rhai: [
    String.raw`${START}fn\s+(?<function>${NAME})\s*\((?<parameters>[^()]*)\)`,
    String.raw`${START}const\s+(?<constant>${NAME})`,
    String.raw`${START}let\s+(?<variable>${NAME})`,
    String.raw`${START}for\s+\(?(?<loop>${NAME}(?:\s*,\s*${NAME})?)\)?\s+in\b`,
    String.raw`[(,=]\s*\|(?<closure>[\p{L}\d_, ]+)\|`,
    String.raw`[{,]\s*(?<field>${NAME})\s*:(?!:)`,
  ],
  java: [
    String.raw`${START}${JAVA_TYPE}[ \t]+(?<function>${NAME})\s*\((?<parameters>[^()]*)\)`,
    String.raw`${START}${JAVA_TYPE}[ \t]+(?<variable>${NAME})(?=\s*[=;,:[])`,
    String.raw`,\s*(?<another>${NAME})(?=\s*(?:=[^=]|;))`,
  ],
  python: [],
  toml: [],
};

/**
 * Every declaration, in the order written.
 * @param {Code} code
 * @param {number} caret
 * @returns {Declaration[]}
 */
export function declarations(code, caret) {
  const text = code.withoutProse();
  /** @type {Block} */
  const file = { from: -1, to: Infinity, isClass: true };
  const open = [file];
  /** @type {(Found & { block: Block })[]} */
  const placed = [];
  /** @type {Found[]} */
  let awaitingBlock = [];
  const pattern = new RegExp([...PATTERNS[code.language], "[{}]"].join("|"), "gu");
  for (const { 0: matched, index: at, groups = {} } of text.matchAll(pattern)) {
    if (matched.startsWith("{")) {
      const isClass = /\b(?:class|record|enum)\s[^;{}]*$/.test(text.slice(Math.max(0, at - 200), at));
      const opened = { from: at, to: Infinity, isClass };
      open.push(opened);
      placed.push(...awaitingBlock.map((found) => ({ ...found, block: opened })));
      awaitingBlock = [];
    }
    const block = open.at(-1) ?? file;
    if (matched === "}" && block !== file) {
      block.to = at;
      open.pop();
    }
    /** @type {(names: string | undefined, kind: Kind) => Found[]} */
    const found = (names, kind) =>
      lastWords(names).map((name) => ({ name, kind, at: at + matched.lastIndexOf(name), usage: name }));
    const call = `(${groups.parameters?.trim().replace(/\s+/g, " ")})`;
    const here = [
      ...found(groups.function, "function").map((own) => ({ ...own, at, usage: own.name + call })),
      ...found(groups.constant, "constant"),
      ...found(groups.variable ?? groups.another, block.isClass && code.language === "java" ? "field" : "variable"),
      ...found(groups.closure, "parameter"),
      ...found(groups.field, "field"),
    ];
    placed.push(...here.map((own) => ({ ...own, block })));
    awaitingBlock.push(...found(groups.parameters, "parameter"), ...found(groups.loop, "variable"));
  }
  return placed.map(({ block, ...own }) => {
    const isOfMap = own.kind === "field" && code.language === "rhai";
    const isInScope = !isOfMap && block.from < caret && caret <= block.to && (block.isClass || own.at < caret);
    return { ...own, isInScope, isMember: own.kind === "field" || own.kind === "function" };
  });
}

/**
 * The names in a list such as "a, b" or "int a, Piece[] b".
 * @param {string | undefined} list
 */
function lastWords(list = "") {
  return list.match(new RegExp(String.raw`${NAME}(?=[\s[\]]*(?:,|$))`, "gu")) ?? [];
}
