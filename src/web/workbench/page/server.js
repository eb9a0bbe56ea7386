// Asking plylab, and what this browser remembers for the folder.

const TOKEN = new URLSearchParams(location.search).get("token");

/** Gives plylab's answer to a call, or throws its refusal. */
export async function ask(call, fields = {}, signal = undefined) {
  const body = JSON.stringify({ call, ...fields }, (_, value) => value?.toWellFormed?.() ?? value);
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body, signal };
  const response = await fetch(`/call?token=${encodeURIComponent(TOKEN)}`, request).catch((error) => {
    throw signal?.aborted ? error : new Error("plylab does not answer. Is it still running?");
  });
  if (response.status === 413) throw new Error("That is too large to send to plylab.");
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Calls of which only the latest matters. One that is overtaken is dropped, and plylab stops on it. */
export class Latest {
  #controller = null;

  /** Gives undefined if it is overtaken. */
  async ask(call, fields) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    try {
      const answer = await ask(call, fields, signal);
      return signal.aborted ? undefined : answer;
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  cancel() {
    this.#controller?.abort();
  }
}

/** Tasks that must not overlap. */
export class Queue {
  #last = Promise.resolve();

  /** The promise is a new one, so that a failure which the caller ignores is still reported. */
  async add(task) {
    const done = this.#last.then(task);
    this.#last = done.catch(() => {});
    return await done;
  }
}

/** What outlasts a reload. */
export class Memory {
  #prefix;

  constructor(folder) {
    this.#prefix = `${folder}\n`;
  }

  get(key) {
    return JSON.parse(localStorage.getItem(this.#prefix + key));
  }

  set(key, value) {
    if (value === null) localStorage.removeItem(this.#prefix + key);
    else localStorage.setItem(this.#prefix + key, JSON.stringify(value));
  }

  /** What follows `start` in each key that begins with it. */
  keysAfter(start) {
    const whole = this.#prefix + start;
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(whole) ? [key.slice(whole.length)] : []));
  }
}
