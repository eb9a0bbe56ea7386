// The workbench as a whole: its store, what feeds it, and the views that it draws.

import { h, render } from "app/core/html.js";
import { listen } from "app/core/server.js";
import { Store } from "app/core/store.js";
import { tabs } from "app/core/widgets.js";
import { shortcutOf } from "app/editor/keys.js";
import { Reference } from "app/editor/reference.js";
import { ordersView } from "app/jobs/orders.js";
import { outcomeView } from "app/jobs/outcome.js";
import { followRuns, hearJob, runOpenFile } from "app/jobs/running.js";
import { BoardPane } from "app/workbench/board_pane.js";
import { CodePane } from "app/workbench/code_pane.js";
import { dialogElement } from "app/workbench/dialogs.js";
import { fileList } from "app/workbench/file_list.js";
import { followDisk, reread, save } from "app/workbench/files.js";
import { VIEWS, banners, folderName, header } from "app/workbench/header.js";
import { followCheck, followInspection, followPosition } from "app/workbench/inspecting.js";
import { recallDrafts, recallTabState, rememberTabState, shareDrafts } from "app/workbench/memory.js";
import { followGame, hearGame } from "app/workbench/playing.js";
import { firstState, languageOf } from "app/workbench/state.js";
import { followToasts, toastView } from "app/workbench/toast.js";
import { acceptDrops } from "app/workbench/transfer.js";
import { element } from "viewer/dom.js";
/** @import { View } from "app/core/html.js" */
/** @import { ServerEvent, WorkbenchFacts } from "app/types.js" */
/** @import { Bench } from "app/workbench/state.js" */

/**
 * @param {HTMLElement} root
 * @param {WorkbenchFacts} facts
 */
export function startWorkbench(root, facts) {
  const bench = new Store(firstState(facts, recallTabState(facts), recallDrafts(facts)));
  document.title = `${folderName(bench.state)} – plylab`;
  document.documentElement.classList.add("workbench");
  followToasts(bench);
  rememberTabState(bench);
  shareDrafts(bench, (name) => reread(bench, name));
  for (const start of [followDisk, followPosition, followInspection, followCheck, followGame, followRuns]) start(bench);
  draw(root, bench);
  acceptDrops(bench);
  addEventListener("keydown", (event) => press(bench, event));
  listen(
    (event) => hear(bench, event),
    (isOffline) => bench.set({ page: null, isOffline }),
  );
}

/**
 * @param {Bench} bench
 * @param {ServerEvent} event
 */
function hear(bench, event) {
  if (event.event === "opened") bench.set({ page: event.page, isOffline: false });
  else if (event.event === "listing") bench.set({ listing: event.listing });
  else if (event.event === "job") hearJob(bench, event.job);
  else if (event.event === "games") hearGame(bench, event.update);
  else bench.set({ page: null, isOffline: true, job: null });
}

/**
 * @param {Bench} bench
 * @param {KeyboardEvent} event
 */
function press(bench, event) {
  const { open, dialog } = bench.state;
  /** @type {Record<string, () => unknown>} */
  const actions = {
    "Mod+s": () => open && save(bench, open),
    "Mod+Enter": () => runOpenFile(bench),
    ...Object.fromEntries(VIEWS.map(([view], index) => [`Alt+${index + 1}`, () => bench.set({ view })])),
  };
  const action = actions[shortcutOf(event)];
  if (!action || dialog) return;
  event.preventDefault();
  if (!event.repeat) action();
}

/**
 * @param {HTMLElement} root
 * @param {Bench} bench
 */
function draw(root, bench) {
  const [code, board] = [new CodePane(bench), new BoardPane(bench)];
  const manual = element("div", { id: "reference" });
  const reference = new Reference(manual);
  const dialog = dialogElement(bench, (name, newName) => code.editor.rename(name, newName));
  const system = matchMedia("(prefers-color-scheme: dark)");
  system.onchange = () => bench.set({});
  bench.subscribe(() => {
    const { view, pane, open, facts } = bench.state;
    const isDark = bench.state.isDark ?? system.matches;
    document.documentElement.classList.toggle("dark", isDark);
    manual.hidden = pane !== "reference";
    if (!manual.hidden) reference.show(facts.reference.pages[languageOf(open ?? "")]);
    render(root, [
      header(bench, isDark),
      ...banners(bench),
      h(
        "main",
        { id: "write", hidden: view !== "write" },
        fileList(bench),
        code.view(),
        besideView(bench, [board.view(), manual]),
      ),
      view !== "write" && h("main", { id: "jobs" }, ordersView(bench), outcomeView(bench, code.editor)),
      dialog,
      toastView(bench),
    ]);
    root.querySelector("iframe")?.contentWindow?.postMessage({ isDark }, "*");
  });
}

/**
 * @param {Bench} bench
 * @param {View[]} panes
 */
function besideView(bench, panes) {
  const { pane, showsHeat } = bench.state;
  const heatSwitch = h(
    "label",
    {
      id: "heat-switch",
      hidden: pane !== "board",
      title: "What each piece is worth to its side: the value with it, less the value without it",
    },
    h("input", { type: "checkbox", checked: showsHeat, onclick: () => bench.set({ showsHeat: !showsHeat }) }),
    "Heat map of each piece’s worth",
  );
  /** @type {[typeof pane, string][]} */
  const all = [
    ["board", "Board"],
    ["reference", "Reference"],
  ];
  const bar = h(
    "div",
    { className: "bar" },
    tabs("Beside the code", all, pane, (chosen) => bench.set({ pane: chosen })),
    heatSwitch,
  );
  return h("section", { id: "beside", ariaLabel: "Board and reference" }, bar, panes);
}
