// Lets Node import the pages' modules by their bare specifiers, as an import map lets a browser.
import fs from "node:fs";

const config = new URL("../tsconfig.json", import.meta.url);
const { paths } = JSON.parse(fs.readFileSync(config, "utf8")).compilerOptions;

export function resolve(specifier, context, next) {
  const [prefix, ...rest] = specifier.split("/");
  const [pattern] = paths[`${prefix}/*`] ?? [];
  if (!pattern) return next(specifier, context);
  return { url: new URL(pattern.replace("*", rest.join("/")), config).href, format: "module", shortCircuit: true };
}
