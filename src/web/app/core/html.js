// A view describes what it wants on the page, and `render` changes only what differs. So a click, the
// keyboard's place and a scroll position all outlast an update. Strings always stay text.

/**
 * @typedef {{ tag: string, properties: Record<string, unknown>, children: View[] }} Description
 * @typedef {{ key: string, build: () => Node }} Built
 * @typedef {Description | Built | Node | string | null | undefined | false} View
 * @typedef {{ view: View, node: Node }} Mounted
 */

/** What the user can change without the page's knowing. The state is the truth of these too. */
const CONTROLLED = ["value", "checked"];

/** @type {WeakMap<Node, Mounted[]>} */
const childrenOf = new WeakMap();

/**
 * Describes an element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "style">> & { style?: string }} properties
 * @param {...(View | View[])} children
 * @returns {Description}
 */
export function h(tag, properties = {}, ...children) {
  return { tag, properties, children: children.flat() };
}

/**
 * A node that other code makes. It is made again only when `key` changes.
 * @param {string} key
 * @param {() => Node} build
 * @returns {Built}
 */
export function built(key, build) {
  return { key, build };
}

/**
 * Makes an element's children those of `views`. One that is null or false keeps its place, empty.
 * @param {Node} parent
 * @param {View[]} views
 */
export function render(parent, views) {
  const before = childrenOf.get(parent) ?? [];
  const after = views.map((view, index) => ({ view, node: nodeFor(view, before[index]) }));
  const kept = new Set(after.map(({ node }) => node));
  for (const { node } of before) if (!kept.has(node) && node.parentNode === parent) parent.removeChild(node);
  let next = parent.firstChild;
  for (const { node } of after) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
  childrenOf.set(parent, after);
}

/**
 * The old node brought up to date, or else a new one.
 * @param {View} view
 * @param {Mounted | undefined} old
 * @returns {Node}
 */
function nodeFor(view, old) {
  if (view instanceof Node) return view;
  if (!view || typeof view === "string") {
    const text = old?.node instanceof Text ? old.node : new Text();
    if (text.data !== (view || "")) text.data = view || "";
    return text;
  }
  const was = old?.view && typeof old.view === "object" && !(old.view instanceof Node) ? old.view : null;
  if ("build" in view) return old && was && "build" in was && was.key === view.key ? old.node : view.build();
  const isAlike = old && was && "tag" in was && shapeOf(was) === shapeOf(view);
  const node = isAlike ? old.node : document.createElement(view.tag);
  // First, since a menu's value must be one of its options.
  render(node, view.children);
  for (const [name, value] of Object.entries(view.properties)) {
    const present = CONTROLLED.includes(name) ? Reflect.get(node, name) : isAlike ? was.properties[name] : undefined;
    if (present !== value) Reflect.set(node, name, value);
  }
  return node;
}

/** @param {Description} description */
function shapeOf({ tag, properties }) {
  return `${tag} ${Object.keys(properties)}`;
}
