// What the script makes of the position on the board.

import { h } from "app/core/html.js";
import { button, prose } from "app/core/widgets.js";
import { baseName, outlook } from "app/core/words.js";
import { sceneOf } from "app/workbench/board.js";
import { boardScript, isBot, isSameSource, languageOf } from "app/workbench/state.js";
import { counted, signedFigure } from "viewer/numbers.js";
/** @import { State } from "app/workbench/state.js" */
/** @import { MoveView } from "viewer/types.js" */

/**
 * The last findings stay, dimmed, until those of the present text and position come.
 * @param {State} state
 */
function findingsOf(state) {
  const [{ inspection }, script] = [state, boardScript(state)];
  const isPresent = isSameSource(inspection?.file, script) && inspection?.scene === JSON.stringify(sceneOf(state));
  const className = isPresent && !state.isSettingUp ? "finding" : "finding waiting";
  return { found: script && inspection?.found, script, className };
}

/** @param {State} state */
export function appraisalView(state) {
  const { found, script, className } = findingsOf(state);
  const [appraisal, problem] = [found?.appraisal, found?.problem];
  const reply = found?.reply;
  const [terms, log] = [appraisal?.terms ?? [], appraisal?.log ?? reply?.log ?? problem?.log ?? []];
  const value = appraisal ? signedFigure(appraisal.value) : (reply?.chosen.text ?? "–");
  const title = appraisal ? `Value for ${appraisal.colour}` : isBot(script?.name ?? "") ? "It plays" : "Value";
  const largest = Math.max(...terms.map(([, total]) => Math.abs(total)));
  const isJava = languageOf(script?.name ?? "") === "java";
  const lacksTerms = appraisal && terms.length === 0;
  const termHint = `Name a part with \`${isJava ? "// term: name" : "term"}\` to see it here.`;
  const logHint = `\`${isJava ? "System.out.println(x)" : "print(x)"}\` writes here.`;
  return h(
    "div",
    { id: "appraisal", className },
    h("h2", { id: "value-title" }, title),
    script && script.name !== state.open && h("p", { className: "faint" }, `by ${baseName(script.name)}`),
    h("output", { id: "value", ariaLive: "off", style: `--letters: ${value.length}` }, value),
    h(
      "div",
      { id: "terms" },
      problem && h("p", { className: problem.severity }, prose(problem.message)),
      reply && h("p", { className: "faint" }, `${counted(reply.nodes ?? 0, "node")} in ${Math.ceil(reply.ms)} ms`),
      lacksTerms && h("p", { className: "faint" }, prose(termHint)),
      terms.map((term) => termRow(term, largest)),
    ),
    h("h2", {}, "Log"),
    h(
      "div",
      { id: "log", tabIndex: 0 },
      log.length > 0 ? log.join("\n") : h("p", { className: "faint" }, prose(logHint)),
    ),
  );
}

/**
 * @param {[string, number]} term
 * @param {number} largest
 */
function termRow([name, total], largest) {
  const style = `--share: ${largest ? (100 * Math.abs(total)) / largest : 0}%`;
  return h(
    "div",
    { className: total < 0 ? "term against" : "term", style },
    h("span", {}, name),
    h("b", {}, signedFigure(total)),
  );
}

/**
 * @param {State} state
 * @param {(move: MoveView | null) => void} onPoint
 * @param {(move: MoveView) => void} onChoose
 */
export function rankingView(state, onPoint, onChoose) {
  const { found, script, className } = findingsOf(state);
  const ranking = found?.ranking;
  const rows = (ranking?.moves ?? []).map(({ first, then, value, win_in: winIn }) => {
    const [point, leave] = [() => onPoint(first), () => onPoint(null)];
    const label = [
      h("b", {}, first.text),
      h("span", { className: "worth" }, outlook(value, winIn)),
      h("span", { className: "faint" }, then),
    ];
    return button(label, () => onChoose(first), {
      onpointerenter: point,
      onfocus: point,
      onpointerleave: leave,
      onblur: leave,
    });
  });
  const depth = ranking && state.inspection ? describeDepth(ranking.depth, state.inspection) : "";
  return h(
    "div",
    { id: "ranking", className },
    h("h2", {}, "Ranked moves ", h("span", { id: "ranked-depth" }, depth)),
    h(
      "div",
      { id: "ranked" },
      isBot(script?.name ?? "") ? h("p", { className: "faint" }, "A bot gives only its move.") : rows,
    ),
  );
}

/**
 * @param {number} reached
 * @param {{ scene: string, isFinal: boolean }} inspection
 */
function describeDepth(reached, { scene, isFinal }) {
  const parts = reached > 0 ? [`at depth ${reached}`] : [];
  if (reached < JSON.parse(scene).choices.depth)
    parts.push(isFinal ? `depth ${reached + 1} takes too long` : "searching on…");
  return parts.join("; ");
}
