/* global Buffer, Queue, ask */

const UNSAVED = "unsaved ";

/** The folder's files, and a buffer for each that has been opened. The disk is the truth. */
export class Files {
  /** Each `{ name, language, stamp }`. */
  listed = [];
  isPartial = false;
  buffers = new Map();
  /** Reads and writes take turns, so that an old read cannot undo a save. */
  #queue = new Queue();
  #memory;
  #library;
  #onChange;

  /** `onChange` hears of each buffer that changes, and with no buffer of any change on disk. */
  constructor(memory, library, onChange) {
    [this.#memory, this.#library, this.#onChange] = [memory, library, onChange];
    for (const name of memory.keysAfter(UNSAVED)) {
      const { text, base } = memory.get(UNSAVED + name);
      Object.assign(this.#add(name, base), { text, stamp: "unread" });
    }
  }

  names(...languages) {
    return this.listed.filter(({ language }) => languages.includes(language)).map(({ name }) => name);
  }

  shipped(game) {
    return this.#library.filter((script) => script.game === game);
  }

  /** Gives null if there is no such file. */
  async open(name, game) {
    const shipped = this.shipped(game).find((script) => script.name === name);
    if (!name.includes(".")) return shipped ? new Buffer(name, shipped.text, () => {}) : null;
    return this.#queue.add(async () => {
      if (this.buffers.has(name)) return this.buffers.get(name);
      const text = await ask("read", { name });
      return text === null ? null : this.#add(name, text);
    });
  }

  /** Takes in a new listing, and reads again each open file that has changed. */
  async hear({ files, is_partial: isPartial }) {
    const hasChanged = JSON.stringify(files) !== JSON.stringify(this.listed);
    [this.listed, this.isPartial] = [files, isPartial];
    if (hasChanged) this.#onChange();
    for (const buffer of this.buffers.values()) {
      const stamp = files.find(({ name }) => name === buffer.name)?.stamp;
      if (stamp === buffer.stamp) continue;
      buffer.stamp = stamp;
      await this.#queue.add(() => this.#read(buffer));
    }
  }

  /** Throws, having written nothing, if the file has changed on disk. */
  save(buffer) {
    return this.#queue.add(async () => {
      const { name, text, base } = buffer;
      if (!buffer.needsSaving) return;
      if ((await ask("save", { name, text, base })) === "clash") {
        await this.#read(buffer);
        throw new Error(`${name} has changed on disk. Choose which version to keep, above its text.`);
      }
      buffer.base = text;
      buffer.hearDisk(text);
    });
  }

  /** Gives the name that was free. A copy of the script `original` gets its weights. */
  create(name, text, original = null) {
    return ask("create", { name, text, original });
  }

  /** Settles a clash, and gives the name of the copy that keeps the other version. */
  async settle(buffer, keepsMine) {
    const { name, text, disk } = buffer;
    const copy = await this.create(name.replace(/(?=\.\w+$)/, keepsMine ? "-from-disk" : "-unsaved"), keepsMine ? disk : text, name);
    if (keepsMine) buffer.base = disk;
    else buffer.takeDisk();
    this.#changed(buffer);
    await this.save(buffer);
    return copy;
  }

  async #read(buffer) {
    buffer.hearDisk(await ask("read", { name: buffer.name }));
  }

  #add(name, text) {
    this.buffers.set(name, new Buffer(name, text, (buffer) => this.#changed(buffer)));
    return this.buffers.get(name);
  }

  #changed(buffer) {
    this.#onChange(buffer);
    const { name, text, base } = buffer;
    this.#memory.set(UNSAVED + name, buffer.isEdited ? { text, base } : null);
  }
}
