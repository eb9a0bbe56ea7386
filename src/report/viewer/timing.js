// What moves took, and what the clocks show.

/** @import { GameView, Side, TimingView } from "viewer/types.js" */
/** @typedef {Pick<GameView, "start" | "opening"> & { timing?: TimingView | null }} TimedGame */

/**
 * The milliseconds on a side's clock once `ply` moves are made, if it has a clock.
 * @param {TimedGame} game
 * @param {Side} side
 * @param {number} ply
 */
export function timeLeft({ start, opening, timing }, side, ply) {
  const clock = timing?.[side];
  if (!timing || !clock) return null;
  const made = timing.move_ms.slice(0, Math.max(0, ply - opening));
  if (timing.ran_out === side && ply === opening + timing.move_ms.length) return 0;
  const own = made.filter((_, index) => ((opening + index) % 2 === 0) === (side === start.turn));
  return own.reduce((left, ms) => left - ms + clock.increment_ms, clock.bank_ms);
}

/**
 * "1:58.2", or "0:00.34" in the last ten seconds. It never rounds up.
 * @param {number} ms
 */
export function clockFace(ms) {
  const whole = Math.floor(Math.max(0, ms));
  const seconds = `${Math.floor(whole / 1000) % 60}`.padStart(2, "0");
  const fraction = `${whole % 1000}`.padStart(3, "0").slice(0, whole < 10_000 ? 2 : 1);
  return `${Math.floor(whole / 60_000)}:${seconds}.${fraction}`;
}

/**
 * "0.4 ms", "37 ms", "1.2 s" or "95 s".
 * @param {number} ms
 */
export function moveTime(ms) {
  const [amount, unit] = ms < 999.5 ? [ms, "ms"] : [ms / 1000, "s"];
  return `${amount.toFixed(amount > 0 && amount < 9.95 ? 1 : 0)} ${unit}`;
}
