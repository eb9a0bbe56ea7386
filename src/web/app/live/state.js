// The live board's state, and how it moves on. plylab may play far faster than the board shows.

/** @import { Store } from "app/core/store.js" */
/** @import { Asked, GameHeading, GamesUpdate, Roster, ShownGame } from "app/types.js" */

/**
 * @typedef {object} State
 * @property {number | null} page The id of this page's stream, while it has one.
 * @property {boolean} isOffline
 * @property {boolean} isClosed Whether plylab has ended.
 * @property {string | null} error What ended it, if it failed.
 * @property {Roster} roster
 * @property {GameHeading[]} headings
 * @property {ShownGame | null} latest
 * @property {Asked | null} asked
 * @property {ShownGame | null} shown
 * @property {number} ply
 * @property {number} since When that position came on show.
 * @property {number | null} wanted The index of a game that is to be shown next, once it has come.
 * @property {boolean} isFollowing Whether the board moves on by itself.
 * @property {number | null} answering The question whose reply is on its way.
 * @property {number | null} resigning The question to which Resign has been pressed once.
 * @property {string} trouble What went wrong with the last reply.
 * @property {number | null} secondsLeft Until a person's timeout.
 */

/** @typedef {Store<State>} Live */

/** Moves are shown no faster than this, however fast they are played. */
const MOVE_MS = 450;
const BETWEEN_GAMES_MS = 3000;

/** @type {State} */
export const FIRST_STATE = {
  page: null,
  isOffline: false,
  isClosed: false,
  error: null,
  roster: { players: [], planned: null, left_out: [] },
  headings: [],
  latest: null,
  asked: null,
  shown: null,
  ply: 0,
  since: 0,
  wanted: null,
  isFollowing: true,
  answering: null,
  resigning: null,
  trouble: "",
  secondsLeft: null,
};

/** @param {State} state */
export const isAtEnd = ({ shown, ply }) => ply === shown?.view.moves.length;

/** @param {State} state */
export const isPresent = (state) => state.shown === state.latest && isAtEnd(state);

/**
 * For how many milliseconds the mover's clock has run, if the position on show is the one being thought about.
 * @param {State} state
 * @param {number} date As `Date.now()` gives it.
 */
export function thinkingTime(state, date) {
  const began = isPresent(state) && !state.isClosed ? state.shown?.turn_began : null;
  return began ? Math.max(0, date - began) : 0;
}

/**
 * The open question, unless this page's reply to it is on its way.
 * @param {State} state
 */
export function openQuestion({ asked, answering }) {
  return asked && asked.id !== answering ? asked.question : null;
}

/** @param {State} state */
export function awaitsPerson(state) {
  return (openQuestion(state)?.kind ?? "close") !== "close";
}

/**
 * A question about a game is put only with its position on the board.
 * @param {State} state
 */
export function questionOnShow(state) {
  return awaitsPerson(state) && !isPresent(state) ? null : openQuestion(state);
}

/**
 * @param {ShownGame | null} shown
 * @param {number} ply
 * @param {number} now
 * @returns {Partial<State>}
 */
export function showing(shown, ply, now) {
  return { shown, ply: Math.min(ply, shown?.view.moves.length ?? 0), since: now, wanted: null };
}

/**
 * A page that has only just opened goes straight to the present, as does one whose games have failed.
 * @param {State} state
 * @param {GamesUpdate} update
 * @param {number} now
 * @returns {Partial<State>}
 */
export function afterUpdate(state, { roster, kept, headings, finished, latest, asked, error }, now) {
  const news = { roster, headings: [...state.headings.slice(0, kept), ...headings], latest, asked, error };
  if (!state.shown || (error && state.isFollowing)) return { ...news, ...showing(latest, Infinity, now) };
  const fresh = [latest, finished].find((game) => game?.index === state.shown?.index);
  // After a loss of touch, the game on show may have ended unseen.
  const isStale = !fresh && !state.shown.view.end;
  if (isStale) return { ...news, wanted: state.shown.index };
  const shown = fresh ?? state.shown;
  const hasJustEnded = shown.view.end && !state.shown.view.end;
  return {
    ...news,
    shown,
    ply: Math.min(state.ply, shown.view.moves.length),
    since: hasJustEnded && isAtEnd(state) ? now : state.since,
  };
}

/**
 * The board's next step, if one is due.
 * @param {State} state
 * @param {number} now
 * @returns {Partial<State> | null}
 */
export function nextStep(state, now) {
  const { shown, latest, ply } = state;
  if (!state.isFollowing || !shown || state.wanted !== null || isPresent(state)) return null;
  const [question, waited] = [openQuestion(state), now - state.since];
  const isClockRunning = question?.kind === "move" && (question.deadline !== null || Boolean(latest?.timing));
  const isOwn = shown.people.length > 0;
  const mayLeave = isAtEnd(state) ? waited >= BETWEEN_GAMES_MS : !isOwn;
  // A person is not kept waiting while others' games are replayed.
  if (isClockRunning || (awaitsPerson(state) && shown !== latest && mayLeave)) return showing(latest, Infinity, now);
  if (!isAtEnd(state)) return waited >= MOVE_MS ? showing(shown, ply + 1, now) : null;
  return waited >= BETWEEN_GAMES_MS && !state.isClosed ? { wanted: shown.index + 1 } : null;
}
