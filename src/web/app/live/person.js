// What the live board says to a person, and the buttons that they answer with.

import { h } from "app/core/html.js";
import { call, messageOf } from "app/core/server.js";
import { button } from "app/core/widgets.js";
import { awaitsPerson, isAtEnd, isPresent, openQuestion, questionOnShow, showing } from "app/live/state.js";
import { positionAt } from "viewer/position.js";
import { describeEnd } from "viewer/results.js";
/** @import { Live, State } from "app/live/state.js" */
/** @import { Reply, ShownGame } from "app/types.js" */

/**
 * The game as its viewer takes it: if one person plays, it is theirs.
 * @param {ShownGame} game
 */
export function viewOf({ view, people, timing }) {
  return { ...view, timing, you: people.length === 1 ? people[0] : undefined };
}

/**
 * @param {Live} live
 * @param {Reply} reply
 */
export async function answer(live, reply) {
  const { page, asked } = live.state;
  if (!page || !asked || !openQuestion(live.state)) return live.set({});
  // A person's own move is shown without the usual wait.
  live.set({ answering: asked.id, resigning: null, trouble: "", isFollowing: true, since: -Infinity });
  try {
    await call("answer", { page, question: asked.id, reply });
  } catch (error) {
    live.set({ answering: null, trouble: messageOf(error) });
  }
}

/** @param {State} state */
export function statusOf(state) {
  const { shown, latest, ply } = state;
  if (!shown) return state.isClosed ? "No game was played." : "Waiting for the first game…";
  if (isAtEnd(state) && shown.view.end) return describeEnd(viewOf(shown));
  const [question, { turn }] = [openQuestion(state), positionAt(shown.view, ply)];
  const { colour } = shown.view.board[turn];
  if (question?.kind === "move" && shown === latest && !isAtEnd(state) && !state.isFollowing)
    return "It is still your move";
  if (!isPresent(state) || state.isClosed) return `${colour} to move`;
  if (question?.kind !== "move") return `${shown.view[turn].short} is thinking…`;
  const duty = question.legal.every((move) => move.is_capture) ? ": you must capture" : "";
  return `Your move, ${colour}${duty}${question.hint ? `. Try ${question.hint.text}` : ""}`;
}

/** @param {State} state */
export function noticeOf(state) {
  if (state.error) return `plylab has stopped: ${state.error}`;
  const touch = state.isClosed
    ? "plylab has stopped; this game can still be stepped through."
    : state.isOffline && "plylab does not answer; still trying.";
  return [isAtEnd(state) && state.shown?.detail, touch || state.trouble].filter(Boolean).join("\n");
}

/** @param {Live} live */
export function actionsView(live) {
  const { secondsLeft } = live.state;
  const clock = h(
    "output",
    { id: "clock", className: "alert", ariaLive: "off" },
    secondsLeft === null ? "" : `${secondsLeft} s left`,
  );
  return h("div", { id: "actions" }, h("div", { className: "row" }, buttonsOf(live)), clock);
}

/** @param {Live} live */
function buttonsOf(live) {
  const { state } = live;
  const [question, { shown, latest, asked }] = [questionOnShow(state), state];
  // Every button has the same properties, so that the keyboard keeps its place as they change.
  /** @type {(label: string, action: () => unknown, className?: string, isOpen?: boolean) => ReturnType<typeof button>} */
  const offer = (label, action, className = "", isOpen = true) =>
    button(label, () => isOpen && action(), { className, ariaDisabled: `${!isOpen}` });
  const reply = (/** @type {"hint" | "undo" | "resign" | "accept"} */ kind) => () => answer(live, { kind });
  if (state.isClosed) return [];
  if (question?.kind === "close") return [offer("Stop plylab", reply("accept"), "primary")];
  if (question?.kind === "review") return [offer("Undo", reply("undo")), offer("Done", reply("accept"), "primary")];
  if (question && state.resigning === asked?.id) {
    // Pressing Resign twice, by key as well, lands on the safe answer.
    return [
      offer("Yes, resign", reply("resign"), "risky"),
      null,
      offer("Play on", () => live.set({ resigning: null })),
    ];
  }
  if (awaitsPerson(state) && !question && !state.isFollowing) {
    const label = `Go to your ${asked?.question.kind === "review" ? "result" : "move"}${shown === latest ? "" : ` in game ${latest?.number}`}`;
    return [
      offer(label, () => live.set({ ...showing(latest, Infinity, performance.now()), isFollowing: true }), "primary"),
    ];
  }
  if (!shown || shown.people.length === 0 || shown.view.end) return [];
  const isOwnMove = question?.kind === "move";
  return [
    offer("Hint", reply("hint"), "", isOwnMove),
    offer("Undo", reply("undo"), "", isOwnMove && question.can_undo),
    offer("Resign", () => live.set({ resigning: asked?.id }), "", isOwnMove),
  ];
}
