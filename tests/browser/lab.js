// An empty folder to run plylab in, and a browser to look at what it makes.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";

import { chromium } from "playwright-core";

const binary = path.resolve(process.env.PLYLAB);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(() => browser.close());

export class Lab {
  constructor(test) {
    this.test = test;
    this.folder = fs.mkdtempSync(path.join(os.tmpdir(), "plylab-"));
    test.after(() => fs.rmSync(this.folder, { recursive: true }));
  }

  path(name) {
    return path.join(this.folder, name);
  }

  write(name, text) {
    fs.writeFileSync(this.path(name), text);
  }

  /** Runs a command that must end with `status`, and gives its output. */
  run(status, ...words) {
    const ran = spawnSync(binary, words, { cwd: this.folder, encoding: "utf8" });
    assert.equal(ran.status, status, ran.stderr);
    return ran.stdout;
  }

  /** Starts a command that serves the live board. `ended` gives its status and output. */
  async serve(...words) {
    const child = spawn(binary, [...words, "--web"], { cwd: this.folder });
    this.test.after(() => child.kill());
    let [out, err] = ["", ""];
    child.stdout.on("data", (text) => (out += text));
    const ended = once(child, "close").then(([status]) => ({ status, out }));
    const url = await new Promise((resolve, reject) => {
      child.stderr.on("data", (text) => {
        const found = /http:\/\/127\.0\.0\.1:\d+\//.exec((err += text));
        if (found) resolve(found[0]);
      });
      ended.then(() => reject(new Error(err)));
    });
    return { url, ended };
  }

  /** Opens a page. The test fails if it throws, or asks for anything outside `url`. */
  async open(url) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => line.text().includes("Security Policy") && faults.push(line.text()));
    page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
    this.test.after(async () => {
      await page.close();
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

/** The pieces that a page shows, as a FEN without the side to move. */
export function piecesShown(page) {
  return page.evaluate(() => {
    const list = (colour) =>
      [...document.querySelectorAll(`.piece.${colour}`)]
        .sort((a, b) => a.dataset.on - b.dataset.on)
        .map((piece) => (piece.matches(".king") ? "K" : "") + piece.dataset.on);
    return `W${list("white")}:B${list("black")}`;
  });
}
