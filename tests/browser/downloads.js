import fs from "node:fs";
import path from "node:path";

/** Presses a button, and gives the file that it saves. A copy is kept among the screenshots. */
export async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  const [name, bytes] = [download.suggestedFilename(), fs.readFileSync(await download.path())];
  if (process.env.SCREENSHOTS) fs.writeFileSync(path.join(process.env.SCREENSHOTS, `saved-${name}`), bytes);
  return { name, bytes };
}
