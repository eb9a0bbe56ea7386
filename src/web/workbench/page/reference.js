/* global byId, element */

/** The manual's page for the language on show, cut down to what matches a search. */
export class Reference {
  #language = null;
  #pages;

  /** The pages are plylab's own HTML, by language. */
  constructor(pages) {
    this.#pages = pages;
    byId("look-up").oninput = () => this.#filter();
  }

  show(language) {
    if (language === this.#language) return;
    this.#language = language;
    byId("manual").innerHTML = this.#pages[language];
    byId("manual").append(element("p", { id: "no-match", className: "faint" }, "Nothing matches."));
    this.#filter();
  }

  #filter() {
    const words = byId("look-up").value.toLowerCase().split(/\s+/).filter(Boolean);
    const parts = [...byId("manual").querySelectorAll("tbody tr, li, :scope > :is(p, pre):not(#no-match)")];
    for (const part of parts) part.hidden = !words.every((word) => part.textContent.toLowerCase().includes(word));
    for (const heading of byId("manual").querySelectorAll("h2, h3")) heading.hidden = words.length > 0;
    byId("no-match").hidden = parts.some((part) => !part.hidden);
  }
}
