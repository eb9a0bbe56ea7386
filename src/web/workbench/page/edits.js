// What the editor's keys do. Each takes a text and its selection, and gives the new pair.

const INDENT = "    ";

export function lineStart(text, at) {
  return at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1;
}

function replaced(text, from, to, inserted, caret = inserted.length) {
  return [text.slice(0, from) + inserted + text.slice(to), [from + caret, from + caret]];
}

/** Rewrites the lines that the selection touches. */
function withLines(text, [from, to], change) {
  const start = lineStart(text, from);
  const end = `${text}\n`.indexOf("\n", to > from ? to - 1 : to);
  const lines = change(text.slice(start, end).split("\n")).join("\n");
  const caret = Math.max(start, from + lines.length - (end - start));
  return [replaced(text, start, end, lines)[0], from === to ? [caret, caret] : [start, start + lines.length]];
}

export function indent(text, [from, to]) {
  if (from === to) return replaced(text, from, to, INDENT.slice((from - lineStart(text, from)) % INDENT.length));
  return withLines(text, [from, to], (lines) => lines.map((line) => line && INDENT + line));
}

export function outdent(text, selection) {
  return withLines(text, selection, (lines) => lines.map((line) => line.replace(/^( {1,4}|\t)/, "")));
}

/** Keeps the indent, and deepens it after an opening bracket. */
export function newLine(text, [from, to]) {
  const before = text.slice(lineStart(text, from), from);
  const [margin, opens] = [/^\s*/.exec(before)[0], /[{[(]\s*$/.test(before)];
  const inserted = `\n${margin}${opens ? INDENT : ""}`;
  const closes = opens && /[}\])]/.test(text[to] ?? "");
  return replaced(text, from, to, closes ? `${inserted}\n${margin}` : inserted, inserted.length);
}

/** A closing brace that starts a line goes back one level. Elsewhere it is ordinary typing. */
export function closeBrace(text, [from, to]) {
  const start = lineStart(text, from);
  const before = text.slice(start, from);
  return /^ +$/.test(before) ? replaced(text, start, to, `${before.slice(INDENT.length)}}`) : null;
}

export function toggleComment(text, selection, mark) {
  return withLines(text, selection, (lines) => {
    const areComments = lines.every((line) => !line.trim() || line.trim().startsWith(mark));
    const [pattern, result] = areComments ? [new RegExp(`${mark} ?`), ""] : [/(?=\S)/, `${mark} `];
    return lines.map((line) => line.replace(pattern, result));
  });
}
