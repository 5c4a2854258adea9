// Keeps a tap or a key from a control that it wasn't meant for. The second half of a double tap, or a finger that was
// already on its way down, may land on something that has only just appeared. So such a control ignores input for a
// moment.

/** About the time that it takes to see a change and stop a finger. */
export const MOMENT_MS = 700;

/** @type {WeakMap<EventTarget, number>} When each element last changed, by `performance.now()`. */
const changedAt = new WeakMap();

/**
 * Makes `element`, and all that is in it, ignore taps, clicks and the keys that press a button.
 * @param {Element} element
 */
export function ignoreForAMoment(element) {
  changedAt.set(element, performance.now());
}

/**
 * Opens a dialog, whose buttons appear where something else was.
 * @param {HTMLDialogElement} dialog
 */
export function openDialog(dialog) {
  ignoreForAMoment(dialog);
  dialog.showModal();
}

/** @param {EventTarget} target */
const hasJustChanged = (target) => performance.now() - (changedAt.get(target) ?? -MOMENT_MS) < MOMENT_MS;

// Enter and Space press a button by a `click` too. This listener captures, so it runs before the button's own.
document.addEventListener(
  "click",
  (event) => {
    if (event.composedPath().some(hasJustChanged)) {
      event.preventDefault();
      event.stopPropagation();
    } else if (event.target instanceof Element && event.target.closest("dialog button")) {
      // The dialog closes, and uncovers the page.
      document.querySelectorAll("main").forEach(ignoreForAMoment);
    }
  },
  { capture: true },
);

// An Enter that is held down would go on to press whichever button gets the focus next.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.repeat) event.preventDefault();
});
