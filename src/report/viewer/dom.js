// Building the page from data, in which strings always stay text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  Object.assign(node, properties);
  node.append(...children);
  return node;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 * @returns {SVGElementTagNameMap[Tag]}
 */
export function svgElement(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, String(value));
  node.append(...children);
  return node;
}

/**
 * The first element that matches, which must exist and be of this class.
 * @template {Element} [Found=HTMLElement]
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => Found} [kind]
 * @returns {Found}
 */
export function find(root, selector, kind) {
  const node = root.querySelector(selector);
  if (!(node instanceof (kind ?? HTMLElement))) throw new Error(`The page has no ${selector}.`);
  return /** @type {Found} */ (node);
}

/**
 * @template {Element} [Found=HTMLElement]
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => Found} [kind]
 * @returns {Found[]}
 */
export function findAll(root, selector, kind) {
  const nodes = [...root.querySelectorAll(selector)].filter((node) => node instanceof (kind ?? HTMLElement));
  return /** @type {Found[]} */ (nodes);
}

/**
 * @template {Element} [Found=HTMLElement]
 * @param {string} id
 * @param {new () => Found} [kind]
 * @returns {Found}
 */
export function byId(id, kind) {
  return find(document, `#${id}`, kind);
}

/**
 * Whether an event comes from an element that matches.
 * @param {Event} event
 * @param {string} selector
 */
export function comesFrom({ target }, selector) {
  return target instanceof Element && target.matches(selector);
}
