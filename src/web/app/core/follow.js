// Work that follows from the state, such as asking plylab about the text in the editor.

/** @import { Store } from "app/core/store.js" */

/** The rest between two refreshes, however fast their cause changes. */
const REFRESH_GAP_MS = 250;

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Does `work` for the present `input`, unless that is null. Work for an earlier input is aborted, so its
 * answer cannot be shown for a later one, and plylab stops on it.
 *
 * A change of `stamp` means only that the answer may be old. Work under way is then finished, and done again.
 * @template {object} State
 * @template Input
 * @param {Store<State>} store
 * @param {object} task
 * @param {(state: State) => Input | null} task.input
 * @param {(input: Input, signal: AbortSignal) => Promise<void>} task.work
 * @param {(state: State) => unknown} [task.stamp]
 * @param {number} [task.delay] How long an input must stand before the work begins, in milliseconds.
 */
export function follow(store, { input, work, stamp = () => null, delay = 0 }) {
  let [inputKey, doneStamp, isBusy] = ["null", "", false];
  let controller = new AbortController();
  const stampNow = () => JSON.stringify(stamp(store.state));

  /**
   * @param {Input} value
   * @param {AbortSignal} signal
   * @param {number} wait
   */
  async function run(value, signal, wait) {
    isBusy = true;
    try {
      if (wait > 0) await pause(wait);
      if (signal.aborted) return;
      doneStamp = stampNow();
      await work(value, signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      if (!signal.aborted) {
        isBusy = false;
        look();
      }
    }
  }

  function look() {
    const value = input(store.state);
    const key = JSON.stringify(value);
    if (key !== inputKey) {
      controller.abort();
      [inputKey, controller] = [key, new AbortController()];
      if (value !== null) run(value, controller.signal, delay);
    } else if (value !== null && !isBusy && stampNow() !== doneStamp) {
      run(value, controller.signal, REFRESH_GAP_MS);
    }
  }

  store.subscribe(look);
}

/** Tasks that must not overtake each other. */
export class Queue {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  /**
   * @template Result
   * @param {() => Promise<Result>} task
   */
  async add(task) {
    const done = this.#last.then(task);
    this.#last = done.catch(() => {});
    return await done;
  }
}
