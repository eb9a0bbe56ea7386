// The app: the workbench, or the live board of `play --web` and `referee --web`.

import { ignoreSecondClicks } from "app/core/clicks.js";
import { call, messageOf } from "app/core/server.js";
import { startLiveBoard } from "app/live/live_board.js";
import { startWorkbench } from "app/workbench/workbench.js";
import { byId } from "viewer/dom.js";

const root = byId("app");
ignoreSecondClicks();
try {
  const facts = await call("hello", {});
  if (facts) startWorkbench(root, facts);
  else startLiveBoard(root);
} catch (error) {
  root.textContent = messageOf(error);
}
