/**
 * Makes a double click on a button one click. The second would otherwise land on whatever the first
 * had put under the pointer, such as the answer to a question. Buttons that step may be clicked fast.
 */
export function ignoreSecondClicks() {
  const onClick = (/** @type {MouseEvent} */ event) => {
    const button = event.target instanceof Element && event.target.closest("button");
    if (event.detail < 2 || !button || button.closest(".repeats, .controls, .editor")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", onClick, { capture: true });
}
