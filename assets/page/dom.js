// Helpers for the document and for the browser's storage. They insert text as text and never as
// markup, so a player's name can't inject HTML.

/**
 * The element with this id. Throws unless it is of the class `kind`.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function typedById(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${id}`);
  return element;
}

/** @param {string} id */
export const byId = (id) => typedById(id, HTMLElement);

/** @param {string} id */
export const inputById = (id) => typedById(id, HTMLInputElement);

/**
 * The URL of `name` in the folder of the page's files. Behind a proxy, that folder may not be the site's root.
 * @param {string} name
 */
export const urlOf = (name) => new URL(name, new URL(".", import.meta.url));

/**
 * Sets an element's text. Unchanged text is left alone, so that a screen reader doesn't repeat it.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/**
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function newElement(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** @typedef {{ label: string, onClick: () => void, isMain?: boolean }} ButtonSpec */

/**
 * Fills a row with buttons. A button whose label is already there is reused, so that it keeps the focus.
 * @param {string} id
 * @param {ButtonSpec[]} specs
 */
export function setButtons(id, specs) {
  const row = byId(id);
  const old = [...row.querySelectorAll("button")];
  const buttons = specs.map(({ label, onClick, isMain }) => {
    const button = old.find((other) => other.textContent === label) ?? newElement("button", "", label);
    button.classList.toggle("main", isMain === true);
    button.onclick = onClick;
    return button;
  });
  const focused = document.activeElement;
  if (buttons.length === old.length && buttons.every((button, index) => button === old[index])) return;
  row.replaceChildren(...buttons);
  buttons.find((button) => button === focused)?.focus();
}

/** `localStorage`, with a copy in memory. A private window may refuse to store, and then values last until a reload. */
export const storage = {
  /** @type {Map<string, string | null>} */
  inMemory: new Map(),
  /** @param {string} key */
  get(key) {
    try {
      return this.inMemory.get(key) ?? localStorage.getItem(key);
    } catch {
      return null;
    }
  },
  /**
   * @param {string} key
   * @param {string | null} value
   */
  set(key, value) {
    this.inMemory.set(key, value);
    try {
      if (value === null) localStorage.removeItem(key);
      else localStorage.setItem(key, value);
    } catch {
      // The value is still in memory.
    }
  },
};
