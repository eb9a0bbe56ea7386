import { element } from "viewer/dom.js";
import { answers } from "app/editor/reference_search.js";
import { Code } from "app/editor/syntax.js";

/** @typedef {{ heading: HTMLElement, blocks: HTMLElement[] }} Section */

/** The manual's page for one language, cut down to what answers a search. */
export class Reference {
  #search = element("input", {
    type: "search",
    ariaLabel: "Search the reference",
    placeholder: "Search: centre, edge, distance, term…",
  });
  #manual = element("div", { className: "reference-manual", tabIndex: 0, role: "region", ariaLabel: "Reference" });
  #nothing = element("p", { className: "faint", role: "status" });
  #page = "";
  /** @type {Section[]} */
  #sections = [];

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.#search.oninput = () => this.#filter();
    parent.append(element("div", { className: "reference" }, this.#search, this.#nothing, this.#manual));
  }

  /** @param {string} page plylab's own HTML, never a user's. */
  show(page) {
    if (page === this.#page) return;
    this.#page = page;
    this.#manual.innerHTML = page;
    for (const language of /** @type {const} */ (["rhai", "java", "python", "toml"])) {
      for (const example of this.#manual.querySelectorAll(`code.language-${language}`)) {
        colour(example, new Code(example.textContent ?? "", language));
      }
    }
    this.#sections = [];
    for (const block of this.#manual.children) {
      if (!(block instanceof HTMLElement)) continue;
      if (block instanceof HTMLHeadingElement) this.#sections.push({ heading: block, blocks: [] });
      else this.#sections.at(-1)?.blocks.push(block);
    }
    this.#filter();
  }

  focus() {
    this.#search.focus();
    this.#search.select();
  }

  /** A section whose heading answers is shown whole, and first. Of the others, just the parts that do. */
  #filter() {
    const search = this.#search.value.trim();
    for (const { heading, blocks } of this.#sections) {
      const isWhole = answers(heading.textContent ?? "", search);
      for (const block of blocks) {
        const items = [...block.querySelectorAll("li"), ...block.querySelectorAll("tr")].filter(
          (item) => !item.closest("thead"),
        );
        const parts = items.length > 0 ? items : [block];
        for (const part of parts) part.hidden = !isWhole && !answers(part.textContent ?? "", search);
        // An example stays with the paragraph that introduces it.
        const isIntroduced = block.matches("p:not([hidden]) + pre");
        block.hidden = !isIntroduced && parts.every((part) => part.hidden);
      }
      heading.hidden = !isWhole && blocks.every((block) => block.hidden);
      for (const part of [heading, ...blocks]) part.classList.toggle("first", isWhole);
    }
    this.#nothing.textContent = this.#sections.every(({ heading }) => heading.hidden) ? "Nothing matches." : "";
    this.#manual.scrollTop = 0;
  }
}

/**
 * @param {Element} example
 * @param {Code} code
 */
function colour(example, code) {
  example.replaceChildren();
  let copied = 0;
  for (const token of code.tokens) {
    const name = code.colourOf(token, new Set());
    if (!name) continue;
    const coloured = element("span", { className: `token-${name}` }, code.text.slice(token.from, token.to));
    example.append(code.text.slice(copied, token.from), coloured);
    copied = token.to;
  }
  example.append(code.text.slice(copied));
}
