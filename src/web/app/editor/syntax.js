// Enough of each language to colour it, and to tell its code from its comments and strings.

/** @typedef {"rhai" | "java" | "python" | "toml"} Language */
/** @typedef {{ from: number, to: number }} Span Offsets in a text, in UTF-16 units. */
/** @typedef {Span & { kind: "comment" | "string" | "number" | "word" | "bracket" }} Token */
/** @typedef {{ lineComment: string, pattern: RegExp, keywords: Set<string> }} Grammar */

export const NAME = String.raw`[\p{L}_][\p{L}\d_]*`;

const SLASH_COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$)/;
const QUOTED = /"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'/;
const BACKTICKED = /`[^`]*`?/;
const TRIPLE_QUOTED = /"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)/;
const NUMBER = /0[xob][\da-fA-F_]+L?|\d[\d_]*(?:\.\d[\d_]*)?(?:[eE][-+]?\d+)?[fFdDL]?/;
const BRACKET = /[()[\]{}]/;
/** In the order of a grammar's groups. */
const KINDS = /** @type {const} */ (["comment", "string", "number", "word", "bracket"]);

/**
 * @param {{ lineComment: string, comment: RegExp, strings: RegExp[], keywords: string }} parts
 * @returns {Grammar}
 */
function grammar({ lineComment, comment, strings, keywords }) {
  const string = strings.map(({ source }) => source).join("|");
  const groups = [comment.source, string, NUMBER.source, NAME, BRACKET.source];
  const pattern = new RegExp(groups.map((group) => `(${group})`).join("|"), "gu");
  return { lineComment, pattern, keywords: new Set(keywords.split(/\s+/)) };
}

/** @type {Record<Language, Grammar>} */
export const GRAMMARS = {
  rhai: grammar({
    lineComment: "//",
    comment: SLASH_COMMENT,
    strings: [QUOTED, BACKTICKED],
    keywords: `as break catch const continue do else export false fn for global if import in let loop private
      return switch this throw true try until while`,
  }),
  java: grammar({
    lineComment: "//",
    comment: SLASH_COMMENT,
    strings: [QUOTED],
    keywords: `boolean break byte case catch char class continue default do double else enum extends false final
      finally float for if implements import int long new null package private protected public return short
      static switch this throw throws true try var void while`,
  }),
  python: grammar({
    lineComment: "#",
    comment: /#.*/,
    strings: [TRIPLE_QUOTED, QUOTED],
    keywords: `and as assert break class continue def del elif else except False finally for from global if import in
      is lambda None nonlocal not or pass raise return True try while with yield`,
  }),
  toml: grammar({
    lineComment: "#",
    comment: /#.*/,
    strings: [QUOTED],
    keywords: "true false player search sweep sprt",
  }),
};

/** A text, with its tokens and where its lines start. */
export class Code {
  /** @type {Token[]} */
  tokens = [];
  lineStarts = [0];

  /**
   * @param {string} text
   * @param {Language} language
   */
  constructor(text, language) {
    this.text = text;
    this.language = language;
    for (const match of text.matchAll(GRAMMARS[language].pattern)) {
      const kind = KINDS.find((_, group) => match[group + 1] !== undefined) ?? "word";
      this.tokens.push({ from: match.index, to: match.index + match[0].length, kind });
    }
    for (const newline of text.matchAll(/\n/g)) this.lineStarts.push(newline.index + 1);
  }

  /**
   * The line that holds an offset, counting from 0.
   * @param {number} offset
   */
  lineOf(offset) {
    return firstIndex(this.lineStarts, (start) => start > offset) - 1;
  }

  /**
   * A line without its line break.
   * @param {number} line
   * @returns {Span}
   */
  spanOfLine(line) {
    const from = this.lineStarts[line] ?? this.text.length;
    return { from, to: (this.lineStarts[line + 1] ?? this.text.length + 1) - 1 };
  }

  /**
   * Whether what was typed just before an offset is part of a comment, a string or a number.
   * @param {number} offset
   */
  isInLiteral(offset) {
    const [token] = overlapping(this.tokens, { from: offset - 1, to: offset });
    return token !== undefined && token.kind !== "word" && token.kind !== "bracket";
  }

  /** The text with spaces in place of its comments and strings. */
  withoutProse() {
    let result = "";
    for (const { from, to, kind } of this.tokens) {
      if (kind === "comment" || kind === "string")
        result += this.text.slice(result.length, from) + " ".repeat(to - from);
    }
    return result + this.text.slice(result.length);
  }

  /**
   * The name of a token's colour, if it has one.
   * @param {Token} token
   * @param {Set<string>} apiNames
   */
  colourOf({ from, to, kind }, apiNames) {
    if (kind === "bracket") return null;
    if (kind !== "word") return kind;
    const word = this.text.slice(from, to);
    if (GRAMMARS[this.language].keywords.has(word)) return "keyword";
    if (/^[A-Z][A-Z\d_]+$/.test(word)) return "constant";
    const isCalled = this.text[to] === "(";
    if (apiNames.has(word) && (isCalled || this.text[from - 1] === ".")) return "api";
    return isCalled ? "function" : null;
  }
}

/**
 * A binary search for the first item that passes a test which all later items pass too.
 * Gives the length if there is none.
 * @template T
 * @param {ArrayLike<T>} items
 * @param {(item: T) => boolean} test
 */
export function firstIndex(items, test) {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(/** @type {T} */ (items[middle]))) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * Those of some spans, which are in order and apart, that share a character with `span`.
 * @template {Span} T
 * @param {T[]} spans
 * @param {Span} span
 */
export function overlapping(spans, span) {
  const first = firstIndex(spans, ({ to }) => to > span.from);
  const end = firstIndex(spans, ({ from }) => from >= span.to);
  return spans.slice(first, end);
}
