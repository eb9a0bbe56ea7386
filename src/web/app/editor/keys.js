/** @typedef {Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">} KeyPress */

/**
 * A key press as a name such as "Mod+Shift+z", "Alt+1", "Shift+Tab" or "}", whatever the layout and Caps Lock.
 * "Mod" is Ctrl or Cmd.
 * @param {KeyPress} press
 */
export function shortcutOf(press) {
  const isCharacter = [...press.key].length === 1;
  // Many layouts type braces with AltGr, which arrives as Ctrl and Alt, or on a Mac with Option.
  if (isCharacter && press.altKey && (press.ctrlKey || isSymbol(press.key))) return press.key;
  const hasMod = press.ctrlKey || press.metaKey;
  const key = isCharacter && (hasMod || press.altKey) ? latinKey(press) : press.key;
  // Shift may be what types a symbol, as it is for "/" in German.
  const hasShift = press.shiftKey && !isSymbol(key);
  return [hasMod && "Mod", press.altKey && "Alt", hasShift && "Shift", key === " " ? "Space" : key]
    .filter(Boolean)
    .join("+");
}

/** @param {string} key */
function isSymbol(key) {
  return /^[!-~]$/.test(key) && !/[a-z\d]/i.test(key);
}

/**
 * A Latin layout's own letter, wherever it puts it. For another alphabet, the US layout's at that place.
 * @param {KeyPress} press
 */
function latinKey({ key, code }) {
  // Cyrillic layouts have a full stop in place of the slash.
  if (code === "Slash" && key === ".") return "/";
  const place = /^(?:Key|Digit)(.)$/.exec(code)?.[1];
  return (/^[ -~]$/.test(key) ? key : (place ?? key)).toLowerCase();
}
