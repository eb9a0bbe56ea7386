// How games ended, in words. A player is `{ name, short }`.

const LOSSES = {
  "no-pieces": "has no pieces left",
  blocked: "cannot move",
  "far-row": "let a pawn through",
  "piece-count": "has fewer pieces",
  "script-error": "failed with a script error",
  "illegal-move": "made an illegal move",
  timeout: "ran out of time",
  disconnect: "was disconnected",
  resigned: "resigned",
};
const DRAWS = {
  repetition: "by repetition",
  quiet: "after too many quiet moves",
  "piece-count": "with equal pieces",
};

export function describeEnd({ top, bottom }, { result, reason }) {
  if (!reason) return { top: `${top.short} wins.`, bottom: `${bottom.short} wins.`, draw: "Drawn." }[result] ?? "";
  if (result === "draw") return `Drawn ${DRAWS[reason] ?? `(${reason})`}.`;
  const [winner, loser] = result === "top" ? [top, bottom] : [bottom, top];
  return `${winner.short} wins: ${loser.short} ${LOSSES[reason] ?? `lost (${reason})`}.`;
}

/** A game in a list, such as "7. mine 1–0 example". Without an `end` it gives no result. */
export function gameLine({ number, top, bottom }, end) {
  const score = { top: "1–0", bottom: "0–1", draw: "½–½" }[end?.result] ?? "v";
  return `${number}. ${top.short} ${score} ${bottom.short}${end?.forfeit ? " (forfeit)" : ""}`;
}
