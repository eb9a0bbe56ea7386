import { prose } from "app/editor/prose.js";
import { element } from "viewer/dom.js";

/** @import { Completion, Offer } from "app/editor/completion.js" */

/** The list of completions that opens at the caret. The keyboard stays in the textarea. */
export class CompletionList {
  #list = element("div", { id: "editor-completions", role: "listbox", ariaLabel: "Completions", tabIndex: -1 });
  #help = element("p", { id: "editor-completion-help" });
  root = element("div", { className: "editor-completions", hidden: true }, this.#list, this.#help);
  /** @type {Offer | null} */
  offer = null;
  #chosen = 0;
  #area;
  #onAccept;

  /**
   * @param {HTMLTextAreaElement} area
   * @param {(offer: Offer, option: Completion) => void} onAccept
   */
  constructor(area, onAccept) {
    this.#area = area;
    this.#onAccept = onAccept;
    area.ariaAutoComplete = "list";
    area.setAttribute("aria-controls", this.#list.id);
    this.root.onmousedown = (event) => event.preventDefault();
  }

  /** @param {Offer} offer */
  open(offer) {
    this.offer = offer;
    const rows = offer.options.map(({ usage, receiver }, index) => {
      const owner = receiver ? `${receiver}.` : "";
      const properties = { id: `${this.#list.id}-${index}`, role: "option", onclick: () => this.#accept(index) };
      return element("div", properties, element("span", { className: "faint" }, owner), usage.slice(owner.length));
    });
    this.#list.replaceChildren(...rows);
    this.root.hidden = false;
    this.#choose(0);
  }

  /**
   * Stands below a place in the window, or above it if there is more room there.
   * @param {DOMRect} place
   */
  standAt(place) {
    const { clientWidth, clientHeight } = document.documentElement;
    const roomBelow = clientHeight - place.bottom;
    const isAbove = roomBelow < this.root.offsetHeight + 4 * place.height && place.top > roomBelow;
    this.root.classList.toggle("above", isAbove);
    this.root.style.left = `${Math.max(0, Math.min(place.left, clientWidth - this.root.offsetWidth))}px`;
    this.root.style.top = `${isAbove ? place.top : place.bottom}px`;
  }

  close() {
    this.offer = null;
    this.root.hidden = true;
    this.#area.removeAttribute("aria-activedescendant");
  }

  /**
   * Whether the list has used a key.
   * @param {string} shortcut
   */
  press(shortcut) {
    if (!this.offer) return false;
    const { options, typed } = this.offer;
    // After a name that is already whole, Enter starts a line as usual.
    const isWhole = options[this.#chosen]?.name === typed;
    if (shortcut === "ArrowDown") this.#choose((this.#chosen + 1) % options.length);
    else if (shortcut === "ArrowUp") this.#choose((this.#chosen + options.length - 1) % options.length);
    else if (shortcut === "Tab" || (shortcut === "Enter" && !isWhole)) this.#accept(this.#chosen);
    else if (shortcut === "Escape") this.close();
    else return false;
    return true;
  }

  /** @param {number} chosen */
  #choose(chosen) {
    this.#chosen = chosen;
    this.#help.replaceChildren(...prose(this.offer?.options[chosen]?.help ?? ""));
    for (const [index, row] of [...this.#list.children].entries()) {
      row.ariaSelected = String(index === chosen);
      if (index !== chosen) continue;
      row.setAttribute("aria-describedby", this.#help.id);
      row.scrollIntoView({ block: "nearest" });
      this.#area.setAttribute("aria-activedescendant", row.id);
    }
  }

  /** @param {number} index */
  #accept(index) {
    const { offer } = this;
    const option = offer?.options[index];
    this.close();
    if (offer && option) this.#onAccept(offer, option);
  }
}
