const UNDO_STEPS = 500;
/** Typing with no longer a pause than this is undone as one. */
const RUN_MS = 800;

/** One file's text in the editor, with its undo history and what is known of the disk's copy. */
export class Buffer {
  selection = [0, 0];
  scroll = [0, 0];
  /** Tells when the file must be read again. */
  stamp = null;
  #undos = [];
  #redos = [];
  #run = { kind: null, time: 0 };
  #onChange;

  /** A script of the library has no ending to its name, and cannot be edited. */
  constructor(name, text, onChange) {
    this.name = name;
    this.readOnly = !name.includes(".");
    this.language = this.readOnly ? "rhai" : name.split(".").at(-1).toLowerCase();
    /** `base` is what the edits began from, and `disk` is null if the file is gone. */
    this.text = this.base = this.disk = text;
    this.#onChange = onChange;
  }

  get isScript() {
    return this.language !== "toml";
  }

  get isEdited() {
    return this.text !== this.base;
  }

  get needsSaving() {
    return this.isEdited || this.disk === null;
  }

  get hasClash() {
    return this.disk !== null && this.disk !== this.base;
  }

  get canUndo() {
    return this.#undos.length > 0;
  }

  get canRedo() {
    return this.#redos.length > 0;
  }

  /** Edits of one `kind` in quick succession are one step; one without a kind is always its own. */
  edit(text, selection = this.selection, kind = null) {
    if (text === this.text || this.readOnly) return;
    if (!kind || kind !== this.#run.kind || Date.now() - this.#run.time > RUN_MS) {
      this.#undos.push([this.text, this.selection]);
      this.#undos.splice(0, this.#undos.length - UNDO_STEPS);
    }
    this.#redos = [];
    this.#become(text, selection, kind);
  }

  undo() {
    this.#step(this.#undos, this.#redos);
  }

  redo() {
    this.#step(this.#redos, this.#undos);
  }

  /** Takes on the disk's text, unless that would lose an edit. */
  hearDisk(text) {
    this.disk = text;
    if (text !== null && (!this.isEdited || text === this.text)) this.takeDisk();
    this.#onChange(this);
  }

  takeDisk() {
    this.base = this.disk;
    this.edit(this.disk);
  }

  #step(from, to) {
    if (from.length === 0) return;
    to.push([this.text, this.selection]);
    this.#become(...from.pop(), null);
  }

  #become(text, selection, kind) {
    [this.text, this.selection, this.#run] = [text, selection, { kind, time: Date.now() }];
    this.#onChange(this);
  }
}

/** Where two texts first differ. */
export function firstDifference(a, b) {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return at;
}

/** Where to look at an edit: at its first new `term`, or else at the first difference. */
export function placeOfChange(before, after) {
  const added = [...after.matchAll(/\bterm\(.*/g)].find(([call]) => !before.includes(call));
  return added?.index ?? firstDifference(before, after);
}
