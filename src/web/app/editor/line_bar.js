import { element } from "viewer/dom.js";

/** Asks which line to go to. */
export class LineBar {
  #place = element("input", { placeholder: "12, or 12:5 for a column" });
  root = element("div", { className: "editor-bar", hidden: true }, element("label", {}, "Go to line", this.#place));

  /**
   * @param {(place: string) => boolean} goTo Says whether the text names a place.
   * @param {() => void} onCancel
   */
  constructor(goTo, onCancel) {
    this.#place.onkeydown = (event) => {
      if (event.key === "Escape") onCancel();
      else if (event.key === "Enter") this.#place.ariaInvalid = String(!goTo(this.#place.value));
      else return;
      event.preventDefault();
    };
    this.#place.onblur = () => (this.root.hidden = true);
  }

  open() {
    this.root.hidden = false;
    this.#place.value = "";
    this.#place.ariaInvalid = "false";
    this.#place.focus();
  }
}
