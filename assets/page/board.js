// Draws the board, and turns taps, clicks and keys into one of the legal moves that the server sent.
// cells.js says how cells are numbered, and what a panel and a rack are.

/** @import { Board, Mark, Panel } from "./types.d.ts" */

import { cellName, coordinates, panelRows, panelsAcross, placeName, screenRows, whyNotPlayable } from "./cells.js";
import { newElement } from "./dom.js";
import { ignoreForAMoment } from "./haste.js";

/** A cell that is narrower than this takes two taps: one to aim, and one to play. */
const FINGER_WIDTH_PX = 36;
const SVG = "http://www.w3.org/2000/svg";
/** @type {Record<string, [number, number] | undefined>} The step that each key makes, as [right, down]. */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @typedef {{ move: string, choice: string | null }} MoveOption A move, with what sets it apart from others to the same cell. */

/**
 * @typedef {object} Turn
 * @property {number} mover The seat whose mark a move would place.
 * @property {string | null} obstacle Why the player can't move at all, if that is so.
 * @property {number | null} sentCell The cell of a move that the server has yet to answer.
 */

/**
 * @typedef {object} Handlers
 * @property {() => void} pressed Called first, whichever cell is pressed.
 * @property {(cell: number, options: MoveOption[]) => void} choose Called with the moves to a cell that is chosen.
 * @property {(note: string) => void} showNote Called with a line of text for the player.
 */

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
  /** @type {Turn} */
  #turn = { mover: 1, obstacle: null, sentCell: null };
  #handlers;

  /**
   * @param {HTMLElement} root
   * @param {Board} board
   * @param {Handlers} handlers
   */
  constructor(root, board, handlers) {
    this.#root = root;
    this.#board = board;
    this.#handlers = handlers;
    root.onpointerdown = root.onpointermove = (event) => {
      this.#isTouch = event.pointerType !== "mouse";
    };
    root.onpointerleave = () => this.#isTouch || this.#aim(null);
  }

  /**
   * @param {Board} board
   * @param {Turn} turn
   */
  show(board, turn) {
    const hasChanged = board.cells !== this.#board.cells || this.#shape === "";
    if (hasChanged || board.legal.length === 0) this.#heldPiece = this.#aimed = null;
    this.#board = board;
    this.#turn = turn;
    const shape = JSON.stringify([board.columns, board.panels.length, board.height, board.is_turned]);
    if (shape !== this.#shape) this.#build();
    this.#shape = shape;
    this.#paint();
    if (hasChanged) this.#scrollTo(this.#cells[board.last.at(-1) ?? -1] ?? this.#tabStop());
  }

  /** Takes the focus from a button that is gone. A second Enter that was meant for that button plays no move. */
  focus() {
    const cell = this.#tabStop();
    if (!cell) return;
    ignoreForAMoment(cell);
    cell.focus({ preventScroll: true });
  }

  /** The one cell at which Tab stops, which is the last that had the focus. */
  #tabStop() {
    return this.#cells.find((button) => button.tabIndex === 0) ?? null;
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

  /** Creates the panels and their buttons, and gives board.css the dimensions that it needs. */
  #build() {
    const { panels, columns, height, look } = this.#board;
    const across = panelsAcross(this.#board);
    const isLayered = look === "layers";
    this.#cells = [];
    this.#root.style.setProperty("--panels-across", `${across}`);
    this.#root.style.setProperty("--cells-across", `${columns.length * (isLayered ? across : 1)}`);
    // Each layer's caption and labels take about the height of a cell.
    const cellsUp = isLayered ? (height + 1) * Math.ceil(panels.length / across) : height;
    this.#root.style.setProperty("--cells-up", `${cellsUp}`);
    this.#root.replaceChildren(...panels.map((panel) => this.#buildPanel(panel)));
    const middle = this.#cells[Math.floor(height / 2) * columns.length + Math.floor(columns.length / 2)];
    if (middle) middle.tabIndex = 0;
  }

  /**
   * A panel has a label before each row and below each column. Those that aren't at the board's edge are blank.
   * @param {Panel} panel
   */
  #buildPanel(panel) {
    const { look, columns } = this.#board;
    const rows = panelRows(this.#board, panel);
    const corner = coordinates(this.#board, panel.first);
    const label = (/** @type {string} */ text) =>
      Object.assign(newElement("span", "label", text), { ariaHidden: "true" });
    const rowLabel = (/** @type {number} */ cell) =>
      label(corner.column > 0 || look === "rack" ? "" : `${coordinates(this.#board, cell).row + 1}`);
    const columnLabel = (/** @type {number} */ cell) => {
      const { column } = coordinates(this.#board, cell);
      return label(corner.row > 0 ? "" : look === "rack" ? `${column + 1}` : (columns[column] ?? ""));
    };
    const element = newElement(
      "div",
      "panel",
      ...(look === "layers" ? [newElement("small", "", panel.name ?? "")] : []),
      ...rows.flatMap((cells, down) => [rowLabel(cells[0] ?? 0), ...cells.map((cell) => this.#buildCell(cell, down))]),
      label(""),
      ...(rows[0] ?? []).map(columnLabel),
    );
    element.style.setProperty("--columns", `${panel.width}`);
    return element;
  }

  /**
   * @param {number} cell
   * @param {number} rowsAbove
   */
  #buildCell(cell, rowsAbove) {
    const button = newElement("button", "cell");
    button.tabIndex = -1;
    button.dataset.cell = cellName(this.#board, cell);
    button.style.setProperty("--rows-to-fall", `${rowsAbove + 1}`);
    // A click that comes from the keyboard has a `detail` of 0.
    button.onclick = (event) => this.#press(cell, this.#isTouch && event.detail > 0);
    button.onpointerenter = (event) => event.pointerType === "mouse" && this.#aim(cell);
    button.onkeydown = (event) => this.#moveFocus(cell, event);
    button.onfocus = () => {
      this.#tabStop()?.setAttribute("tabindex", "-1");
      button.tabIndex = 0;
    };
    this.#cells[cell] = button;
    return button;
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
    return this.#targets().find((to) => this.#isSamePlace(to, cell)) ?? null;
  }

  /**
   * Whether taps on these two cells mean the same.
   * @param {number} one
   * @param {number} other
   */
  #isSamePlace(one, other) {
    const column = (/** @type {number} */ cell) => coordinates(this.#board, cell).column;
    return one === other || (this.#board.look === "rack" && column(one) === column(other));
  }

  /** Updates each cell's mark, classes and label for screen readers, and then each panel. */
  #paint() {
    const { look, columns, height, cells, marks, legal, last, winning, notes, panels } = this.#board;
    const targets = new Set(this.#targets());
    const noted = new Map(notes.map((note) => [note.cell, note]));
    const isMarkKnown = legal.every((moves) => moves.choice === null && moves.from === null);
    this.#cells.forEach((button, cell) => {
      const { column, row } = coordinates(this.#board, cell);
      const mark = marks[cells.charAt(cell)];
      const note = noted.get(cell);
      // A ghost is a faint preview of the mover's mark.
      const isGhost = cell === this.#aimed && isMarkKnown;
      const flags = {
        playable: targets.has(cell) || legal.some((moves) => moves.from === cell),
        target: this.#heldPiece !== null && targets.has(cell),
        aimed: [this.#aimed, this.#heldPiece, this.#turn.sentCell].includes(cell),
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
      const shown = mark ?? (isGhost ? { seat: this.#turn.mover, name: "", glyph: null } : null);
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
        [cellName(this.#board, cell), mark?.name ?? "empty", ...remarks].filter(Boolean).join(", "),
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
    const board = this.#board;
    const target = this.#target(cell);
    const wasAimed = target === this.#aimed;
    this.#handlers.pressed();
    this.#aim(cell);
    if (target === null) {
      this.#pickUpOrExplain(cell);
    } else if (isByFinger && !wasAimed && (this.#cells[cell]?.offsetWidth ?? 0) < FINGER_WIDTH_PX) {
      this.#handlers.showNote(`Tap ${placeName(board, target)} again to play there`);
    } else {
      // The rival may answer so fast that the second half of a double tap would be another move in the same column.
      this.#cells.filter((_, other) => this.#isSamePlace(other, cell)).forEach(ignoreForAMoment);
      const fitting = board.legal.filter((moves) => moves.from === this.#heldPiece && moves.to.includes(target));
      this.#handlers.choose(
        target,
        fitting.map(({ before, after, choice }) => ({ move: before + cellName(board, target) + after, choice })),
      );
    }
  }

  /**
   * Handles a press on a cell to which no move goes. It picks up or puts down a piece that can move, and otherwise says
   * why nothing happens.
   * @param {number} cell
   */
  #pickUpOrExplain(cell) {
    const { mover, obstacle } = this.#turn;
    const isMovable = this.#board.legal.some((moves) => moves.from === cell);
    this.#handlers.showNote(isMovable ? "" : (obstacle ?? whyNotPlayable(this.#board, cell, mover, this.#heldPiece)));
    this.#heldPiece = isMovable && cell !== this.#heldPiece ? cell : null;
    this.#paint();
  }

  /**
   * Moves the focus with an arrow key, to the next cell on the screen in that direction.
   * @param {number} cell
   * @param {KeyboardEvent} event
   */
  #moveFocus(cell, event) {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    const rows = screenRows(this.#board);
    const down = rows.findIndex((cells) => cells.includes(cell));
    const next = rows[down + arrow[1]]?.[(rows[down]?.indexOf(cell) ?? 0) + arrow[0]];
    if (next === undefined) return;
    this.#cells[next]?.focus();
    this.#aim(next);
  }
}
