// Draws the board, and turns taps, clicks and keys into one of the legal moves that the server sent.
//
// Cells are numbered from 0 at the bottom left: along each row, then up, then layer by layer. A panel is
// a rectangle of cells: the whole board, one layer of a cube, or one small board of ultimate. The look
// "rack" is Connect Four's upright board.

/** @import { Board, Mark, Panel } from "./types.d.ts" */

import { newElement } from "./dom.js";

/** A cell that is narrower than this takes two taps: one to aim, and one to play. */
const FINGER_WIDTH_PX = 36;
const SVG = "http://www.w3.org/2000/svg";
/** @type {Record<string, [number, number] | undefined>} The step that each key makes, as [right, up]. */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @typedef {{ move: string, choice: string | null }} MoveOption A move, with what sets it apart from others to the same cell. */

/**
 * The element that shows a mark: its glyph, such as a chess piece, or else its seat's symbol from index.html.
 * @param {Pick<Mark, "seat" | "glyph">} mark
 */
function markElement({ seat, glyph }) {
  const element = glyph === null ? document.createElementNS(SVG, "svg") : newElement("span", "", glyph);
  if (glyph === null) element.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `#mark-${seat}`);
  element.setAttribute("data-seat", `${seat}`);
  element.setAttribute("aria-hidden", "true");
  return element;
}

export class BoardView {
  /** @type {HTMLElement[]} The cells' buttons, indexed by cell number. */
  #cells = [];
  /** The board's dimensions as text. The buttons are built again when this changes. */
  #shape = "";
  /** @type {number | null} The cell of the piece that has been picked up, in a game in which pieces move. */
  #heldPiece = null;
  /** @type {number | null} The cell that has had its first tap, or that the mouse is over. */
  #aimed = null;
  #isTouch = false;
  #root;
  #board;
  #mover = 0;
  #choose;
  #showNote;

  /**
   * @param {HTMLElement} root
   * @param {Board} board
   * @param {(options: MoveOption[]) => void} choose Called with the moves to a cell that has been chosen.
   * @param {(note: string) => void} showNote Called with a line of text for the player.
   */
  constructor(root, board, choose, showNote) {
    this.#root = root;
    this.#board = board;
    this.#choose = choose;
    this.#showNote = showNote;
    root.onpointerdown = root.onpointermove = (event) => {
      this.#isTouch = event.pointerType !== "mouse";
    };
    root.onpointerleave = () => this.#isTouch || this.#aim(null);
  }

  /**
   * @param {Board} board
   * @param {number} mover The seat whose mark a move would place.
   */
  show(board, mover) {
    const hasChanged = board.cells !== this.#board.cells || this.#shape === "";
    if (hasChanged || board.legal.length === 0) this.#heldPiece = this.#aimed = null;
    this.#board = board;
    this.#mover = mover;
    const shape = JSON.stringify([board.columns, board.panels.length, board.height, board.is_turned]);
    if (shape !== this.#shape) this.#build();
    this.#shape = shape;
    this.#paint();
    if (hasChanged) this.#scrollTo(this.#cells[board.last.at(-1) ?? -1] ?? this.#root.querySelector("[tabindex='0']"));
  }

  /**
   * Brings a cell into the middle of the frame, if a large board has it out of view. Only the frame scrolls.
   * @param {Element | null} cell
   */
  #scrollTo(cell) {
    const frame = this.#root.parentElement;
    if (!cell || !frame) return;
    const [inner, outer] = [cell.getBoundingClientRect(), frame.getBoundingClientRect()];
    if (
      inner.left >= outer.left &&
      inner.right <= outer.right &&
      inner.top >= outer.top &&
      inner.bottom <= outer.bottom
    )
      return;
    frame.scrollBy(inner.x - outer.x - outer.width / 2, inner.y - outer.y - outer.height / 2);
  }

  /** @param {number} cell */
  #coordinates(cell) {
    const { columns, height } = this.#board;
    const rows = Math.floor(cell / columns.length);
    return { column: cell % columns.length, row: rows % height, layer: Math.floor(rows / height) };
  }

  /** @param {number} cell */
  #cellName(cell) {
    const { column, row, layer } = this.#coordinates(cell);
    return `${this.#board.columns[column]}${row + 1}${this.#board.look === "layers" ? `/${layer + 1}` : ""}`;
  }

  /** Creates the panels and their buttons, and gives board.css the dimensions that it needs. */
  #build() {
    const { panels, columns, height, look } = this.#board;
    const panelsAcross = Math.ceil(Math.sqrt(panels.length));
    const isLayered = look === "layers";
    this.#cells = [];
    this.#root.style.setProperty("--panels-across", `${panelsAcross}`);
    this.#root.style.setProperty("--cells-across", `${columns.length * (isLayered ? panelsAcross : 1)}`);
    // Each layer's caption takes about 0.7 of a cell's height.
    this.#root.style.setProperty(
      "--cells-up",
      `${isLayered ? (height + 0.7) * Math.ceil(panels.length / panelsAcross) : height}`,
    );
    this.#root.replaceChildren(...panels.map((panel) => this.#buildPanel(panel)));
    const middle = this.#cells[Math.floor(height / 2) * columns.length + Math.floor(columns.length / 2)];
    if (middle) middle.tabIndex = 0;
  }

  /** @param {Panel} panel */
  #buildPanel({ name, first, width, height }) {
    const buttons = Array.from({ length: width * height }, (_, index) => {
      // The document runs from the top row down, and cell numbers from the bottom row up.
      const cell = first + (height - 1 - Math.floor(index / width)) * this.#board.columns.length + (index % width);
      const button = newElement("button", "cell");
      button.tabIndex = -1;
      button.dataset.cell = this.#cellName(cell);
      button.style.setProperty("--rows-to-fall", `${1 + Math.floor(index / width)}`);
      // A click that comes from the keyboard has a `detail` of 0.
      button.onclick = (event) => this.#press(cell, this.#isTouch && event.detail > 0);
      button.onpointerenter = (event) => event.pointerType === "mouse" && this.#aim(cell);
      button.onkeydown = (event) => this.#moveFocus(cell, event);
      // A roving tabindex: Tab stops at only one cell, which is the last that had the focus.
      button.onfocus = () => {
        for (const other of this.#root.querySelectorAll("button[tabindex='0']")) other.setAttribute("tabindex", "-1");
        button.tabIndex = 0;
      };
      this.#cells[cell] = button;
      return button;
    });
    const { look, columns, is_turned } = this.#board;
    const inOrder = (/** @type {HTMLElement[]} */ parts) => (is_turned ? parts.reverse() : parts);
    const label = (/** @type {string} */ text) =>
      Object.assign(newElement("span", "label", text), { ariaHidden: "true" });
    const isLabelled = name === null && look !== "rack";
    const rows = inOrder(buttons).flatMap((button, index) => {
      const row = is_turned ? 1 + index / width : height - index / width;
      return isLabelled && index % width === 0 ? [label(`${row}`), button] : [button];
    });
    const foot = isLabelled ? [label(""), ...inOrder(columns.map(label))] : [];
    const panel = newElement(
      "div",
      "panel",
      ...(look === "layers" ? [newElement("small", "", name ?? "")] : []),
      ...rows,
      ...foot,
    );
    panel.classList.toggle("labelled", isLabelled);
    panel.style.setProperty("--columns", `${width}`);
    return panel;
  }

  /** The cells to which a move can go now. */
  #targets() {
    return this.#board.legal.filter((moves) => moves.from === this.#heldPiece).flatMap((moves) => moves.to);
  }

  /**
   * The cell that a move aimed at `cell` would go to, or null if there is no such move. In Connect Four, any
   * cell stands for its column.
   * @param {number} cell
   */
  #target(cell) {
    const isMeant = (/** @type {number} */ to) =>
      to === cell || (this.#board.look === "rack" && this.#coordinates(to).column === this.#coordinates(cell).column);
    return this.#targets().find(isMeant) ?? null;
  }

  /** Updates each cell's mark, classes and label for screen readers, and then each panel. */
  #paint() {
    const { look, columns, height, cells, marks, legal, last, winning, notes, panels } = this.#board;
    const targets = new Set(this.#targets());
    const noted = new Map(notes.map((note) => [note.cell, note]));
    const isMarkKnown = legal.every((moves) => moves.choice === null && moves.from === null);
    this.#cells.forEach((button, cell) => {
      const { column, row } = this.#coordinates(cell);
      const mark = marks[cells.charAt(cell)];
      const note = noted.get(cell);
      // A ghost is a faint preview of the mover's mark.
      const isGhost = cell === this.#aimed && isMarkKnown;
      const flags = {
        playable: targets.has(cell) || legal.some((moves) => moves.from === cell),
        target: this.#heldPiece !== null && targets.has(cell),
        aimed: cell === this.#aimed || cell === this.#heldPiece,
        ghost: isGhost,
        last: last.includes(cell),
        winning: winning.includes(cell),
        faded: winning.length > 0 && !winning.includes(cell) && look !== "chequered",
        dark: (column + row) % 2 === 0,
        left: column === 0,
        right: column === columns.length - 1,
        bottom: row === 0,
        top: row === height - 1,
      };
      const classes = Object.entries(flags).flatMap(([name, applies]) => (applies ? [name] : []));
      const className = ["cell", note?.kind ?? "", ...classes].join(" ");
      const shown = mark ?? (isGhost ? { seat: this.#mover, name: "", glyph: null } : null);
      const key = shown ? `${shown.seat}${shown.name}` : "";
      if (className === button.className && key === button.dataset.shown) return;
      if (key !== button.dataset.shown) button.replaceChildren(...(shown ? [markElement(shown)] : []));
      button.className = className;
      button.dataset.shown = key;
      const remarks = [
        flags.last && "last move",
        flags.winning && "winning",
        flags.target && "possible move",
        note?.text,
      ];
      button.setAttribute(
        "aria-label",
        [this.#cellName(cell), mark?.name ?? "empty", ...remarks].filter(Boolean).join(", "),
      );
      button.setAttribute("aria-disabled", `${!flags.playable && look !== "rack"}`);
    });
    panels.forEach(({ name, is_decided, winner }, index) => {
      const panel = this.#root.children[index];
      panel?.classList.toggle("decided", is_decided);
      panel?.querySelector(":scope > svg")?.remove();
      if (winner !== null) panel?.append(markElement({ seat: winner, glyph: null }));
      if (name === null) return;
      panel?.setAttribute("role", "group");
      panel?.setAttribute("aria-label", name);
    });
  }

  /**
   * Highlights where a move aimed at `cell` would go. Null clears the highlight.
   * @param {number | null} cell
   */
  #aim(cell) {
    const target = cell === null ? null : this.#target(cell);
    if (target === this.#aimed) return;
    this.#aimed = target;
    this.#paint();
  }

  /**
   * Handles a click or a tap: picks up or puts down a piece, aims at a small cell, or plays a move.
   * @param {number} cell
   * @param {boolean} isByFinger
   */
  #press(cell, isByFinger) {
    const { legal, notes } = this.#board;
    const target = this.#target(cell);
    const wasAimed = target === this.#aimed;
    this.#choose([]);
    this.#aim(cell);
    if (target === null) {
      this.#heldPiece = cell !== this.#heldPiece && legal.some((moves) => moves.from === cell) ? cell : null;
      this.#showNote(notes.find((note) => note.cell === cell)?.text ?? "");
      this.#paint();
    } else if (isByFinger && !wasAimed && (this.#cells[cell]?.offsetWidth ?? 0) < FINGER_WIDTH_PX) {
      this.#showNote(`Tap ${this.#cellName(target)} again to play there`);
    } else {
      const fitting = legal.filter((moves) => moves.from === this.#heldPiece && moves.to.includes(target));
      this.#choose(
        fitting.map(({ before, after, choice }) => ({ move: before + this.#cellName(target) + after, choice })),
      );
    }
  }

  /**
   * Moves the focus with an arrow key. Layers count as side by side, so a step past a layer's edge enters the next.
   * @param {number} cell
   * @param {KeyboardEvent} event
   */
  #moveFocus(cell, event) {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    const { columns, height, is_turned } = this.#board;
    const { column, row, layer } = this.#coordinates(cell);
    const sign = is_turned ? -1 : 1;
    const [x, y] = [layer * columns.length + column + sign * arrow[0], row + sign * arrow[1]];
    const next = (Math.floor(x / columns.length) * height + y) * columns.length + (x % columns.length);
    if (x < 0 || y < 0 || y >= height || !this.#cells[next]) return;
    this.#cells[next].focus();
    this.#aim(next);
  }
}
