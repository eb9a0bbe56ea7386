/**
 * All that the page knows. A state is never changed, only replaced, and what is on show follows from it.
 * @template {object} State
 */
export class Store {
  /** @type {(() => void)[]} */
  #listeners = [];
  #isDue = false;

  /** @param {State} state */
  constructor(state) {
    this.state = state;
  }

  /**
   * The state changes at once. Listeners hear of it afterwards, once for several changes.
   * @param {Partial<State>} change
   */
  set(change) {
    this.state = { ...this.state, ...change };
    if (this.#isDue) return;
    this.#isDue = true;
    queueMicrotask(() => {
      this.#isDue = false;
      for (const listener of this.#listeners) listener();
    });
  }

  /**
   * Calls a listener now, and after every change.
   * @param {() => void} listener
   */
  subscribe(listener) {
    this.#listeners.push(listener);
    listener();
  }
}

/**
 * A record without one of its keys.
 * @template Value
 * @param {Record<string, Value>} record
 * @param {string} key
 */
export function without(record, key) {
  return Object.fromEntries(Object.entries(record).filter(([other]) => other !== key));
}
