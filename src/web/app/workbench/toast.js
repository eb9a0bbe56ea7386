// A message that stands in a corner for a few seconds.

import { follow } from "app/core/follow.js";
import { h } from "app/core/html.js";
import { Refusal, messageOf } from "app/core/server.js";
import { button, prose } from "app/core/widgets.js";
/** @import { Bench } from "app/workbench/state.js" */

/** @param {Bench} bench */
export function toastView(bench) {
  const { toast } = bench.state;
  const close = () => bench.set({ toast: null });
  const undo = toast?.undo;
  return h(
    "div",
    { id: "toast", role: "status" },
    toast &&
      h(
        "p",
        { className: toast.isError ? "error" : "", onclick: close },
        prose(toast.text),
        undo && button("Take it back", undo),
      ),
  );
}

/**
 * Whatever a click or a key sets off, its failure ends up in front of the user.
 * @param {Bench} bench
 */
export function followToasts(bench) {
  addEventListener("unhandledrejection", (event) => {
    if (event.reason instanceof Refusal) event.preventDefault();
    bench.set({ toast: { text: messageOf(event.reason), isError: true } });
  });
  addEventListener("error", ({ message }) => {
    if (bench.state.toast?.text !== message) bench.set({ toast: { text: message, isError: true } });
  });
  follow(bench, {
    input: ({ toast }) => toast,
    work: async ({ text, undo }, signal) => {
      setTimeout(() => signal.aborted || bench.set({ toast: null }), (undo ? 10_000 : 4000) + 50 * text.length);
    },
  });
}
