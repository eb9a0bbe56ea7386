// Files that come into the folder through the browser, and leave through it.

import { Refusal, addressOf, messageOf, post } from "app/core/server.js";
import { baseName, folderOf } from "app/core/words.js";
import { open, save } from "app/workbench/files.js";
import { filesIn, languageOf, ownPlayers } from "app/workbench/state.js";
import { element } from "viewer/dom.js";
/** @import { Bench } from "app/workbench/state.js" */

/**
 * Pairs each Rhai script with the weights file of the same name. Weights with no script are `strays`.
 * @template {{ name: string }} Upload
 * @param {Upload[]} files
 */
export function pairWeights(files) {
  const isWeights = (/** @type {Upload} */ file) => file.name.endsWith(".safetensors");
  const weightsOf = (/** @type {Upload} */ script) =>
    files.find((file) => isWeights(file) && file.name === script.name.replace(/\.rhai$/i, ".safetensors"));
  const pairs = files.filter((file) => !isWeights(file)).map((file) => ({ file, weights: weightsOf(file) }));
  return { pairs, strays: files.filter((file) => isWeights(file) && !pairs.some(({ weights }) => weights === file)) };
}

/**
 * Adds files beside others of their kind, byte for byte, and in no other file's place.
 * @param {Bench} bench
 * @param {File[]} files
 */
export async function upload(bench, files) {
  const { pairs, strays } = pairWeights(files);
  const refusals = strays.map(({ name }) => `${name} holds weights; upload it together with its script.`);
  const added = [];
  for (const { file, weights } of pairs) {
    // Notepad, and some course sites, add `.txt`.
    const own = file.name.replace(/(\.(?:rhai|java|py|toml))\.txt$/i, "$1");
    const kin = languageOf(own) === "toml" ? filesIn(bench.state, "toml") : ownPlayers(bench.state);
    const [folder] = kin.map(folderOf).sort((a, b) => a.length - b.length);
    const name = (folder ?? (languageOf(own) === "toml" ? "experiments/" : "")) + own;
    const address = addressOf("/upload", weights ? { name, weights: `${weights.size}` } : { name });
    try {
      added.push(await (await post(address, { body: new Blob(weights ? [file, weights] : [file]) })).text());
    } catch (error) {
      refusals.push(messageOf(error));
    }
  }
  if (added.length > 0) {
    bench.set({ view: "write" });
    await open(bench, added[0]);
  }
  const text = [...(added.length > 0 ? [`Added ${added.join(", ")}.`] : []), ...refusals].join("\n");
  if (text) bench.set({ toast: { text, isError: refusals.length > 0 } });
}

/** @param {Bench} bench */
export function chooseUpload(bench) {
  const chooser = element("input", { type: "file", multiple: true });
  chooser.onchange = () => upload(bench, [...(chooser.files ?? [])]);
  chooser.click();
}

/**
 * Uploads files that are dropped anywhere on the page.
 * @param {Bench} bench
 */
export function acceptDrops(bench) {
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => void (hasFiles(event) && event.preventDefault()));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    upload(bench, [...(event.dataTransfer?.files ?? [])]);
  });
}

/**
 * Saves a file, and hands it to the browser with any weights.
 * @param {Bench} bench
 * @param {string} name
 */
export async function download(bench, name) {
  await save(bench, name);
  const weights = bench.state.listing?.files.find((file) => file.name === name)?.weights;
  for (const each of weights ? [name, weights] : [name]) {
    // A plain link would leave the token in the browser's list of downloads.
    const response = await fetch(addressOf("/download", { name: each }));
    if (!response.ok) throw new Refusal(await response.text());
    const href = URL.createObjectURL(await response.blob());
    element("a", { href, download: baseName(each) }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}
