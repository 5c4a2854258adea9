// What can be worked out about a board's cells from the view: their names, their places on the screen, and why a tap on
// one plays no move.
//
// Cells are numbered from 0 at the bottom left: along each row, then up, then layer by layer. A panel is
// a rectangle of cells: the whole board, one layer of a cube, or one small board of ultimate. The look
// "rack" is Connect Four's upright board.

/** @import { Board, Panel } from "./types.d.ts" */

/**
 * @param {Board} board
 * @param {number} cell
 */
export function coordinates({ columns, height }, cell) {
  const rows = Math.floor(cell / columns.length);
  return { column: cell % columns.length, row: rows % height, layer: Math.floor(rows / height) };
}

/**
 * The name of a cell in a move, such as `b2`.
 * @param {Board} board
 * @param {number} cell
 */
export function cellName(board, cell) {
  const { column, row, layer } = coordinates(board, cell);
  return `${board.columns[column]}${row + 1}${board.look === "layers" ? `/${layer + 1}` : ""}`;
}

/**
 * What a sentence calls a cell. On a rack, that is its column.
 * @param {Board} board
 * @param {number} cell
 */
export function placeName(board, cell) {
  return board.look === "rack" ? `column ${coordinates(board, cell).column + 1}` : cellName(board, cell);
}

/**
 * How many panels stand side by side.
 * @param {Board} board
 */
export const panelsAcross = ({ panels }) => Math.ceil(Math.sqrt(panels.length));

/**
 * A panel's cells as the player sees them: a list of rows from the top down, each from left to right.
 * @param {Board} board
 * @param {Panel} panel
 */
export function panelRows({ columns, is_turned }, { first, width, height }) {
  const row = (/** @type {number} */ up) => Array.from({ length: width }, (_, x) => first + up * columns.length + x);
  const rowsFromBottom = Array.from({ length: height }, (_, up) => row(up));
  return is_turned ? rowsFromBottom.map((cells) => cells.reverse()) : rowsFromBottom.reverse();
}

/**
 * Like `panelRows`, for the whole board. A row runs on through the panels that stand side by side.
 * @param {Board} board
 */
export function screenRows(board) {
  /** @type {number[][]} */
  const rows = [];
  board.panels.forEach((panel, index) => {
    const top = Math.floor(index / panelsAcross(board)) * panel.height;
    panelRows(board, panel).forEach((cells, down) => {
      rows[top + down] = [...(rows[top + down] ?? []), ...cells];
    });
  });
  return rows;
}

/**
 * Why no legal move goes to `cell`, on the player's own turn.
 * @param {Board} board
 * @param {number} cell
 * @param {number} mover The player's seat.
 * @param {number | null} heldPiece The cell of the piece that the player has picked up.
 */
export function whyNotPlayable(board, cell, mover, heldPiece) {
  const { look, cells, marks, notes, panels, legal } = board;
  const [mark, place] = [marks[cells.charAt(cell)], placeName(board, cell)];
  if (legal.some((moves) => moves.from !== null)) {
    if (mark?.seat === mover) return `The piece on ${place} can't move now`;
    if (heldPiece === null) return "Pick one of your pieces first";
    return `The piece on ${cellName(board, heldPiece)} can't go to ${place}`;
  }
  if (look === "rack") return `There is no room in ${place}`;
  if (mark) return `${place} is already taken`;
  const note = notes.find((other) => other.cell === cell);
  if (note) return note.text;
  if (look !== "regions") return `You can't play ${place} now`;
  const panelOf = (/** @type {number} */ member) =>
    panels.find((panel) => panelRows(board, panel).flat().includes(member));
  if (panelOf(cell)?.is_decided) return "That board is closed";
  return `You must play in ${panelOf(legal[0]?.to[0] ?? 0)?.name?.toLowerCase()}`;
}
