/* global agrees, ask, baseName, byId, element, refill */

/** Lists the folder's files under their folders, and the library's for this game. */
export function listFiles(files, game, current, onOpen) {
  const item = (name, title) => {
    const isUnsaved = files.buffers.get(name)?.needsSaving;
    const button = element("button", { title, onclick: () => onOpen(name) }, element("span", {}, baseName(name)));
    if (isUnsaved) button.append(element("span", { className: "dot", title: "Not saved" }, "●"));
    button.setAttribute("aria-current", name === current?.name);
    return button;
  };
  // A file that is gone from the disk stays while it is open, or has edits.
  const kept = [...files.buffers.values()].filter((buffer) => buffer.isEdited || buffer === current);
  const folders = new Map();
  for (const name of new Set([...files.names("rhai", "java"), ...files.names("toml"), ...kept.map((buffer) => buffer.name)])) {
    const folder = name.slice(0, -baseName(name).length);
    folders.set(folder, [...(folders.get(folder) ?? []), item(name, name)]);
  }
  const groups = [...folders].sort(([a], [b]) => Boolean(a) - Boolean(b));
  const note = files.isPartial ? [element("p", {}, "This folder is too large to list in full.")] : [];
  refill(byId("files"), [...groups.flatMap(([folder, items]) => [element("p", { title: folder }, folder), ...items]), ...note]);
  refill(byId("library"), files.shipped(game).map(({ name, summary }) => item(name, summary)));
}

/** Asks what to start from and for a name, and gives the name of the file made. `copied` is offered first. */
export async function createFile(files, choices, copied) {
  const starters = await ask("starter", { choices });
  const copy = ({ name, text }) => {
    const proposed = name.includes(".") ? name.replace(/(?=\.\w+$)/, "-copy") : `heuristics/my-${name}.rhai`;
    return { label: `A copy of ${name}`, text, proposed, original: name };
  };
  const templates = [
    ...(copied ? [copy(copied)] : []),
    { label: "The starter script", text: starters.rhai, proposed: "heuristics/new.rhai" },
    { label: "The starter experiment", text: starters.toml, proposed: "experiments/new.toml" },
    ...files.shipped(choices.game).filter(({ name }) => name !== copied?.name).map(copy),
  ];
  const [menu, field] = [byId("template"), byId("new-name")];
  menu.replaceChildren(...templates.map(({ label }) => new Option(label)));
  menu.onchange = () => (field.value = templates[menu.selectedIndex].proposed);
  menu.onchange();
  const answered = agrees(byId("new-file"));
  field.focus();
  field.setSelectionRange(field.value.lastIndexOf("/") + 1, field.value.lastIndexOf("."));
  if (!(await answered)) return null;
  const [{ text, proposed, original }, name] = [templates[menu.selectedIndex], field.value.trim()];
  return files.create(baseName(name).includes(".") ? name : name + /\.\w+$/.exec(proposed)[0], text, original);
}
