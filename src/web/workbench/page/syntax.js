// Enough of each language to colour it.

const SLASH_COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|(?![^]))/;
const QUOTED = /"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'/;
const NUMBER = /0[xob][\da-fA-F_]+L?|\d[\d_]*(?:\.\d[\d_]*)?(?:[eE][-+]?\d+)?[fFdDL]?/;

function grammar(lineComment, comment, string, keywords) {
  const groups = { comment, string, number: NUMBER, word: /[\p{L}_][\p{L}\d_]*/ };
  const pattern = Object.entries(groups).map(([kind, { source }]) => `(?<${kind}>${source})`);
  return { lineComment, pattern: new RegExp(pattern.join("|"), "gu"), keywords: new Set(keywords.split(" ")) };
}

export const GRAMMARS = {
  rhai: grammar(
    "//",
    SLASH_COMMENT,
    new RegExp(`${QUOTED.source}|\`[^\`]*\`?`),
    "as break catch const continue do else export false fn for global if import in let loop private return switch " +
      "this throw true try until while",
  ),
  java: grammar(
    "//",
    SLASH_COMMENT,
    QUOTED,
    "boolean break byte case catch char class continue default do double else enum extends false final finally float " +
      "for if implements import int long new null package private protected public return short static switch this " +
      "throw throws true try var void while",
  ),
  toml: grammar("#", /#.*/, QUOTED, "true false player search sweep sprt"),
};

/** The coloured stretches `{ from, to, kind }` that lie between two offsets. `api` is a set of names. */
export function tokensBetween(text, start, end, language, api) {
  const [{ pattern, keywords }, tokens] = [GRAMMARS[language], []];
  const kindOfWord = (word, to) => {
    if (keywords.has(word)) return "keyword";
    if (/^[A-Z][A-Z\d_]+$/.test(word)) return "constant";
    const isCalled = text[to] === "(";
    if (api.has(word) && (isCalled || text[to - word.length - 1] === ".")) return "api";
    return isCalled ? "function" : "";
  };
  for (const { index: from, 0: found, groups } of text.matchAll(pattern)) {
    const to = from + found.length;
    if (from >= end) break;
    if (to <= start) continue;
    const kind = groups.word ? kindOfWord(found, to) : Object.keys(groups).find((name) => groups[name]);
    if (kind) tokens.push({ from, to, kind });
  }
  return tokens;
}
