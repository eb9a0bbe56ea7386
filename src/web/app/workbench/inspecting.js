// Asks plylab about the position and the text, whenever either changes.

import { follow } from "app/core/follow.js";
import { call, messageOf } from "app/core/server.js";
import { boardOf, sceneOf, wholeScene } from "app/workbench/board.js";
import { boardScript, choicesOf, isUnsavedBot, sourceOf } from "app/workbench/state.js";
/** @import { Bench, State } from "app/workbench/state.js" */

/** The pauses in typing after which the script is tried on the board, and on thousands of positions. */
const INSPECT_AFTER_MS = 50;
const CHECK_AFTER_MS = 300;
/** A check that takes longer says what may be holding it up. */
const SLOW_CHECK_MS = 1000;

/**
 * A script may import any file, or have weights beside it. A bot may have been allowed to run.
 * @param {State} state
 */
const stampsOf = ({ listing, consents }) => consents + `${listing?.files.map(({ name, stamp }) => name + stamp)}`;

/** @param {Bench} bench */
export function followPosition(bench) {
  follow(bench, {
    input: (state) => (state.page ? { scene: wholeScene(state), ply: boardOf(state).ply } : null),
    work: async ({ scene, ply }, signal) => {
      try {
        const shown = await call("position", { scene, ply }, signal);
        bench.set({ position: { line: JSON.stringify(scene), ply, shown } });
      } catch (error) {
        if (!signal.aborted) bench.set({ boardError: messageOf(error) });
      }
    },
  });
}

/**
 * A search that a moment is too short for is shown as far as it got, and then given longer.
 * @param {Bench} bench
 */
export function followInspection(bench) {
  follow(bench, {
    input: (state) => {
      const file = boardScript(state);
      if (file && isUnsavedBot(state, file.name)) return null;
      return state.page && file ? { file, scene: sceneOf(state), stamps: stampsOf(state) } : null;
    },
    delay: INSPECT_AFTER_MS,
    work: async ({ file, scene }, signal) => {
      for (const isPatient of [false, true]) {
        const found = await call("inspect", { file, scene, is_patient: isPatient }, signal);
        const isFinal = isPatient || !found.ranking || found.ranking.depth === scene.choices.depth;
        const works = !found.problem && found.ranking?.depth !== 0;
        bench.set({
          inspection: { file, scene: JSON.stringify(scene), found, isFinal },
          workingTexts: { ...bench.state.workingTexts, ...(works && { [file.name]: file.text }) },
        });
        if (isFinal) return;
      }
    },
  });
}

/** @param {Bench} bench */
export function followCheck(bench) {
  follow(bench, {
    input: (state) => {
      const [file, choices] = [sourceOf(state, state.open), { ...choicesOf(state), depth: null }];
      if (file && isUnsavedBot(state, file.name)) return null;
      return state.page && file ? { file, choices, stamps: stampsOf(state) } : null;
    },
    delay: CHECK_AFTER_MS,
    work: async ({ file, choices }, signal) => {
      const timer = setTimeout(() => bench.set({ slowCheck: file }), SLOW_CHECK_MS);
      const result = await call("check", { file, choices }, signal).finally(() => clearTimeout(timer));
      bench.set({ check: { file, result }, slowCheck: null });
    },
  });
}
