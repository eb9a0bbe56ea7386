// Asking plylab, and hearing from it.

/** @import { Calls, ServerEvent } from "app/types.js" */

const RETRY_MS = 1000;

/** What plylab has refused, or that it cannot be reached. The message is for the user. */
export class Refusal extends Error {}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * One of plylab's addresses, with the token.
 * @param {string} path
 * @param {Record<string, string>} parameters
 */
export function addressOf(path, parameters = {}) {
  const token = new URLSearchParams(location.search).get("token") ?? "";
  return `${path}?${new URLSearchParams({ token, ...parameters })}`;
}

/**
 * @param {string} address
 * @param {RequestInit} request
 */
export async function post(address, request) {
  const response = await fetch(address, { method: "POST", ...request }).catch(() => {
    throw new Refusal("That did not reach plylab. Is it still running?");
  });
  if (response.status === 413) throw new Refusal("That is too large to send to plylab.");
  if (!response.ok) throw new Refusal(await response.text());
  return response;
}

/**
 * Gives plylab's reply, or throws its refusal. Once `signal` is aborted it can only throw.
 * @template {keyof Calls} Name
 * @param {Name} name
 * @param {Calls[Name][0]} fields
 * @param {AbortSignal} [signal]
 * @returns {Promise<Calls[Name][1]>}
 */
export async function call(name, fields, signal) {
  // Half of an emoji is not text that plylab can read.
  const body = JSON.stringify({ ...fields, call: name }, (_, value) => value?.toWellFormed?.() ?? value);
  const response = await post(addressOf("/call"), { headers: { "Content-Type": "application/json" }, body, signal });
  const reply = await response.json();
  signal?.throwIfAborted();
  return reply;
}

/**
 * Hears plylab's events for as long as the page is open, through any loss of touch.
 *
 * A browser allows only six connections to one server, so a hidden tab gives its own up. It misses
 * nothing, since a stream begins with the present state.
 * @param {(event: ServerEvent) => void} onEvent
 * @param {(isLost: boolean) => void} onGap Hears that there is no stream, and whether that is a fault.
 */
export function listen(onEvent, onGap) {
  /** @type {EventSource | null} */
  let source = null;
  let hasEnded = false;
  const hangUp = () => {
    source?.close();
    source = null;
  };
  const connect = () => {
    if (source || hasEnded || document.hidden) return;
    source = new EventSource(addressOf("/events"));
    source.onmessage = ({ data }) => {
      for (const event of /** @type {ServerEvent[]} */ (JSON.parse(data))) {
        onEvent(event);
        hasEnded ||= event.event === "closed";
      }
      if (hasEnded) hangUp();
    };
    source.onerror = () => {
      hangUp();
      onGap(true);
      setTimeout(connect, RETRY_MS);
    };
  };
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) return connect();
    hangUp();
    onGap(false);
  });
  connect();
}
