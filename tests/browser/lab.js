// An empty folder to run plylab in, and a browser to look at what it makes.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const binary = path.resolve(process.env.PLYLAB);
// Endgame tables stay beside the build, and out of the user's cache.
process.env.PLYLAB_CACHE ??= path.resolve(binary, "../../tmp/cache");
const args = ["--disable-background-networking", "--disable-component-update", "--disable-sync"];
export const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
after(() => browser.close());

export const PHONE = { width: 390, height: 760 };
export const SCRIPT_THAT_FAILS = "fn evaluatePosition(board) { 1 / (board.getPly() - 20) }";

/** A name as a course site gives it, and the part of it that pages are to show. */
export const shortName = (number) => `entry_${String(number).padStart(2, "0")}`;
export const longName = (number) => `Assignment 3 Draughts Heuristic_${shortName(number)}_attempt_2026-11-03`;
export const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

export class Lab {
  #children = [];

  constructor(test) {
    this.test = test;
    this.folder = fs.mkdtempSync(path.join(os.tmpdir(), "plylab-"));
    test.after(async () => {
      for (const { child } of this.#children) child.kill();
      await Promise.all(this.#children.map(({ ended }) => ended));
      fs.rmSync(this.folder, { recursive: true });
    });
  }

  path(name) {
    return path.join(this.folder, name);
  }

  write(name, text) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), text);
  }

  /** The rows of a CSV file. Quoted cells are left empty. */
  rows(name) {
    const [header, ...lines] = fs.readFileSync(this.path(name), "utf8").trim().split("\n");
    const cells = (line) => line.replace(/"[^"]*"/g, "").split(",");
    return lines.map((line) => Object.fromEntries(cells(line).map((cell, at) => [header.split(",")[at], cell])));
  }

  keepOnlyRecord(folder) {
    for (const name of fs.readdirSync(this.path(folder))) {
      if (!["run.json", "games.csv"].includes(name)) fs.rmSync(this.path(`${folder}/${name}`), { recursive: true });
    }
  }

  /** Runs a command that must end with `status`, and gives its output. */
  run(status, ...words) {
    const ran = spawnSync(binary, words, { cwd: this.folder, encoding: "utf8", maxBuffer: Infinity });
    assert.equal(ran.status, status, ran.stderr);
    return ran.stdout;
  }

  /** Starts a command, and waits for it to name an address. `ended` gives its status and output. */
  async start(words, address) {
    const child = spawn(binary, words, { cwd: this.folder });
    let [out, err] = ["", ""];
    child.stdout.on("data", (text) => (out += text));
    child.stderr.on("data", (text) => (err += text));
    const ended = once(child, "close").then(([status]) => ({ status, out, err }));
    this.#children.push({ child, ended });
    const url = await new Promise((resolve, reject) => {
      const look = () => address.test(out + err) && resolve(address.exec(out + err)[0]);
      for (const stream of [child.stdout, child.stderr]) stream.on("data", look);
      ended.then(() => reject(new Error(err)));
    });
    return { url, ended, child };
  }

  /** Starts a command that serves the live board. */
  serve(...words) {
    return this.start([...words, "--web"], /http:\S+token=\w{64}/);
  }

  openReport(folder = "results/match") {
    return this.open(pathToFileURL(this.path(`${folder}/report.html`)).href);
  }

  /** Opens a page. The test fails if it throws, or asks for anything outside `url`. */
  async open(url, sharedContext = null) {
    const context = sharedContext ?? (await browser.newContext({ viewport: { width: 1280, height: 720 } }));
    const page = await context.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => line.text().includes("Security Policy") && faults.push(line.text()));
    page.on(
      "request",
      (request) =>
        [url.split("?")[0], "data:", "blob:"].some((own) => request.url().startsWith(own)) ||
        faults.push(request.url()),
    );
    this.test.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    await page.goto(url);
    return page;
  }
}

export async function screenshot(page, name) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  const file = path.join(folder, `${name}.png`);
  await page.screenshot({ path: file, fullPage: true, animations: "disabled" });
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const statusIs = (page, hasText) => page.locator("#status", { hasText }).waitFor();

/** Runs `check` with the page laid out for an A4 sheet, and keeps a PDF among the screenshots. */
export async function onPaper(page, name, check) {
  const screen = page.viewportSize();
  await page.emulateMedia({ media: "print" });
  await page.setViewportSize({ width: 718, height: 1047 });
  await check();
  const margin = { top: "1cm", right: "1cm", bottom: "1cm", left: "1cm" };
  if (process.env.SCREENSHOTS)
    await page.pdf({ path: path.join(process.env.SCREENSHOTS, `${name}.pdf`), format: "A4", margin });
  await page.setViewportSize(screen);
  await page.emulateMedia({ media: "screen" });
}

/** The text of each visible element that is cut off, or that reaches past the page's right edge. */
export function cutOff(page, selector) {
  return page.locator(selector).evaluateAll((nodes) => {
    const edge = document.documentElement.clientWidth + 1;
    const isCut = (node) => node.scrollWidth > node.clientWidth + 1 || node.getBoundingClientRect().right > edge;
    return nodes.filter((node) => node.checkVisibility() && isCut(node)).map((node) => node.textContent);
  });
}

/** The pieces that a page shows, as a FEN without the side to move. */
export function piecesShown(page) {
  return page.evaluate(() => {
    const list = (colour) =>
      [...document.querySelectorAll(`.board .piece.${colour}`)]
        .sort((a, b) => a.dataset.on - b.dataset.on)
        .map((piece) => (piece.matches(".king") ? "K" : "") + piece.dataset.on);
    return `W${list("white")}:B${list("black")}`;
  });
}
