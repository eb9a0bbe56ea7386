// The live board as a whole: its store, what feeds it, and what it draws.

import { follow } from "app/core/follow.js";
import { h, render } from "app/core/html.js";
import { call, listen, messageOf } from "app/core/server.js";
import { Store } from "app/core/store.js";
import { button, menu } from "app/core/widgets.js";
import { isClass, logLines, standingsPanel, thoughtCards } from "app/live/panels.js";
import { actionsView, answer, noticeOf, statusOf, viewOf } from "app/live/person.js";
import {
  FIRST_STATE,
  afterUpdate,
  isAtEnd,
  isPresent,
  nextStep,
  openQuestion,
  questionOnShow,
  showing,
  thinkingTime,
} from "app/live/state.js";
import { element } from "viewer/dom.js";
import { gameLine } from "viewer/results.js";
import { Viewer } from "viewer/viewer.js";
/** @import { Live } from "app/live/state.js" */
/** @import { ServerEvent, ShownGame } from "app/types.js" */

/** How often the board looks whether its next step is due. */
const TICK_MS = 30;

/** @param {HTMLElement} root */
export function startLiveBoard(root) {
  const live = new Store(FIRST_STATE);
  document.documentElement.classList.add("live");
  const viewer = new Viewer({
    onMove: ({ text }) => answer(live, { kind: "move", text }),
    // Stepping back pauses the board. Only stepping to the present of a game in play resumes it.
    onBrowse: (from) => {
      live.set(showing(live.state.shown, viewer.ply, performance.now()));
      const { isFollowing, shown } = live.state;
      live.set({ isFollowing: (isFollowing && viewer.ply >= from) || (isPresent(live.state) && !shown?.view.end) });
    },
  });
  draw(root, live, viewer);
  fetchWantedGames(live);
  setInterval(() => {
    tick(live);
    viewer.runClock(thinkingTime(live.state, Date.now()));
  }, TICK_MS);
  addEventListener("keydown", (event) =>
    event.key === "Escape" ? live.set({ resigning: null }) : viewer.press(event),
  );
  listen(
    (event) => hear(live, event),
    (isOffline) => live.set({ page: null, isOffline }),
  );
}

/**
 * @param {Live} live
 * @param {ServerEvent} event
 */
function hear(live, event) {
  if (event.event === "opened") live.set({ page: event.page, isOffline: false });
  else if (event.event === "games") live.set(afterUpdate(live.state, event.update, performance.now()));
  else if (event.event === "closed") {
    // Earlier games can no longer be fetched, so a board that is following ends with the last.
    const { isFollowing, latest } = live.state;
    live.set({
      isClosed: true,
      page: null,
      asked: null,
      wanted: null,
      ...(isFollowing && showing(latest, Infinity, 0)),
    });
  }
}

/** @param {Live} live */
function tick(live) {
  const { state } = live;
  const [step, question] = [nextStep(state, performance.now()), openQuestion(state)];
  const deadline = question?.kind === "move" ? question.deadline : null;
  const secondsLeft = deadline === null ? null : Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
  if (step || secondsLeft !== state.secondsLeft) live.set({ ...step, secondsLeft });
  if (question?.kind === "ready" && state.page && state.isFollowing && isPresent(state))
    answer(live, { kind: "accept" });
}

/** @param {Live} live */
function fetchWantedGames(live) {
  follow(live, {
    input: ({ page, wanted }) => (page && wanted !== null ? { page, index: wanted } : null),
    work: async (request, signal) => {
      try {
        const fetched = await call("game", request, signal);
        const { latest, shown, ply } = live.state;
        const game = latest?.index === fetched.index ? latest : fetched;
        live.set(showing(game, shown?.index === game.index ? ply : game.view.opening, performance.now()));
      } catch (error) {
        if (!signal.aborted) live.set({ wanted: null, since: performance.now(), trouble: messageOf(error) });
      }
    },
  });
}

/**
 * @param {HTMLElement} root
 * @param {Live} live
 * @param {Viewer} viewer
 */
function draw(root, live, viewer) {
  const log = element("div", { id: "live-log", tabIndex: 0 });
  /** @type {{ shown: ShownGame | null, ply: number }} */
  let drawn = { shown: null, ply: 0 };
  live.subscribe(() => {
    const { state } = live;
    const { shown, ply } = state;
    root.className = [shown ? "" : "waiting", isClass(state) ? "class" : ""].join(" ");
    render(root, [
      h("div", { id: "live-stage" }, viewer.stage),
      h(
        "header",
        {},
        shown && gameMenu(live, shown),
        h("h1", { id: "status", ariaLive: "polite" }, statusOf(state)),
        h("p", { id: "detail", role: "alert" }, noticeOf(state)),
        actionsView(live),
      ),
      shown && standingsPanel(state, shown),
      shown && panels(live, shown, viewer, log),
    ]);
    if (!shown) return;
    if (shown !== drawn.shown || ply !== drawn.ply) {
      // The log goes to its newest line, unless the reader has scrolled up and the board stands still.
      const hasMoved = shown.index !== drawn.shown?.index || ply !== drawn.ply;
      const followsLog = hasMoved || log.scrollHeight - log.scrollTop - log.clientHeight < 4;
      render(log, logLines(shown, ply));
      if (followsLog) log.scrollTop = log.scrollHeight;
      const game = viewOf(shown);
      viewer.show(game, ply);
      if (game.you && (shown.index !== drawn.shown?.index || drawn.shown.people.length === 0)) viewer.turnTo(game.you);
      drawn = { shown, ply };
    }
    viewer.runClock(thinkingTime(state, Date.now()));
    const question = questionOnShow(state);
    viewer.offer(question?.kind === "move" ? question.legal : []);
    viewer.board.point({ hint: question?.kind === "move" ? question.hint : null });
  });
}

/**
 * Lists every game with its result, except that of a game whose end is still to be seen.
 * @param {Live} live
 * @param {ShownGame} shown
 */
function gameMenu(live, shown) {
  const { headings, wanted, isFollowing, isClosed } = live.state;
  const isKeptBack = (/** @type {number} */ index) => index === shown.index && isFollowing && !isAtEnd(live.state);
  /** @type {[string, string][]} */
  const lines = headings.map((game, index) => [
    `${index}`,
    gameLine(game.number, isKeptBack(index) ? { ...game, end: null } : game),
  ]);
  const choose = (/** @type {string} */ index) => live.set({ wanted: Number(index), isFollowing: false });
  const games = menu(lines, `${wanted ?? shown.index}`, choose, {
    id: "games",
    ariaLabel: "Game",
    hidden: lines.length < 2,
    disabled: isClosed,
  });
  return h("div", { id: "heading", className: "faint" }, h("span", {}, shown.title), games);
}

/**
 * @param {Live} live
 * @param {ShownGame} shown
 * @param {Viewer} viewer
 * @param {HTMLElement} log
 */
function panels(live, shown, viewer, log) {
  const { isFollowing, ply } = live.state;
  // The room for cards stays through a game, so that the panels do not jump at each move.
  const hasCards = shown.thoughts.some((thought) => thought && (thought.value !== null || thought.depth !== null));
  const toggle = button(isFollowing ? "Pause" : "Play", () => live.set({ isFollowing: !isFollowing }), {
    id: "follow",
  });
  return h(
    "div",
    { id: "panels", className: hasCards ? "has-cards" : "" },
    h(
      "section",
      { id: "moves-panel" },
      h("h2", {}, "Moves"),
      viewer.moves,
      h("div", { className: "row" }, toggle, viewer.controls),
    ),
    h("div", { id: "thoughts" }, thoughtCards(shown, ply)),
    h("section", { id: "log-panel" }, h("h2", {}, "Log"), log),
  );
}
