// A workbench on a folder of its own, and the ways that a person works it.
import fs from "node:fs";

import { Lab } from "./lab.js";

export const MINE = "heuristics/mine.rhai";
export const COUNT =
  "fn evaluatePosition(board) { board.pieces(getColor()).len() - board.pieces(!getColor()).len() }\n";

/** Opens a workbench on the folder `bench`, having written these files there. */
export async function openBench(t, files = {}, ...flags) {
  const lab = new Lab(t);
  const write = (name, text) => lab.write(`bench/${name}`, text);
  for (const [name, text] of Object.entries(files)) write(name, text);
  const serve = () =>
    lab.start(["lab", "bench", "--port=0", "--no-open", "--threads=1", ...flags], /http:\S+token=\w{64}/);
  const served = await serve();
  const page = await lab.open(served.url);
  await sees(page, "#file-name", /./);
  const has = (name) => fs.existsSync(lab.path(`bench/${name}`));
  return {
    lab,
    page,
    ...served,
    serve,
    write,
    has,
    read: (name) => fs.readFileSync(lab.path(`bench/${name}`), "utf8"),
  };
}

export const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
export const named = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" }).first();
export const press = (page, name) => named(page, name).click();
export const goTo = (page, name) => page.getByRole("tab", { name }).click();
export const code = (page) => page.locator("#editor textarea");
export const square = (page, number) => page.locator(`#stage [data-square="${number}"]`);
export const moves = (page) => page.locator("#record .moves button");

export function holds(page, selector, part) {
  return page.waitForFunction(([where, text]) => document.querySelector(where)?.value.includes(text), [selector, part]);
}

export const codeHolds = (page, part) => holds(page, "#editor textarea", part);

export async function enterFen(page, fen) {
  await page.fill("#fen", fen);
  await page.keyboard.press("Enter");
}

/** Starts a job from its form. */
export async function startJob(page, job, games) {
  await goTo(page, job === "match" ? "Compare" : "Improve");
  await page.fill(`#${job}-form [name=games]`, `${games}`);
  await page.click(`#${job}-form button`);
}
