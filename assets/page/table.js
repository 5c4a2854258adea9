// Shows the server's view of a room: the status, the players and their clocks, and the note below them.
// board.js draws the board, and controls.js the questions and the buttons.

/** @import { MoveOption } from "./board.js" */
/** @import { Question } from "./controls.js" */
/** @import { Action, Request, Seat, View } from "./types.d.ts" */

import { BoardView } from "./board.js";
import { Controls } from "./controls.js";
import { byId, newElement, setText } from "./dom.js";
import { namesAt, setSentences } from "./names.js";

/** A running clock with no more time than this is shown as a warning. */
const SHORT_OF_TIME_MS = 10000;

/**
 * Formats a clock's time as minutes and seconds, such as 4:05.
 * @param {number} millis
 */
function formatTime(millis) {
  const seconds = Math.ceil(Math.max(0, millis) / 1000);
  return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
}

export class Table {
  #view;
  /** When the latest view came, by `performance.now()`, or 0 before the first. */
  #shownAt = 0;
  /** The milliseconds since the latest view came. This stands still while there is no connection. */
  #elapsedMs = 0;
  /** @type {Question | null} Why there is no connection. */
  #disconnection = null;
  /** @type {{ action: Action, cell: number | null } | null} What the server has yet to answer, and a move's cell. */
  #sending = null;
  #board;
  #controls;
  #request;

  /**
   * @param {View} view
   * @param {(message: Request) => void} request
   * @param {() => void} sitDown Called when a watcher asks to take a seat.
   */
  constructor(view, request, sitDown) {
    this.#view = view;
    this.#request = request;
    this.#board = new BoardView(byId("board"), view.board, {
      pressed: () => this.#controls.dismiss(),
      choose: (cell, options) => this.#choose(cell, options),
      showNote: (note) => this.showNote(note, false),
    });
    this.#controls = new Controls(view, {
      send: (action) => this.#send(action, null),
      sitDown,
      focusBoard: () => this.#board.focus(),
    });
    setInterval(() => this.#tick(), 200);
  }

  /**
   * @param {View} view
   * @param {boolean} isSending Whether our latest request is still unanswered.
   */
  show(view, isSending) {
    const hasArrived = this.#shownAt === 0 || this.#disconnection !== null;
    const isNews = hasArrived || view.revision !== this.#view.revision || view.news !== this.#view.news;
    this.#view = view;
    this.#shownAt = performance.now();
    this.#disconnection = null;
    if (!isSending) this.#sending = null;
    byId("table").dataset.look = view.board.look;
    setText("title", view.title);
    setText("goal", view.goal);
    byId("rules").replaceChildren(...[view.description, ...view.help].map((sentence) => newElement("p", "", sentence)));
    const rows = [];
    for (const [index, seat] of view.seats.entries()) {
      rows[seat.place] = this.#seatRow(seat, index + 1);
      byId("table").style.setProperty(`--seat-${index + 1}`, `var(--place-${seat.place + 1})`);
    }
    byId("seats").replaceChildren(...rows);
    const counts = [view.draws && `${view.draws} tied`, view.watchers && `${view.watchers} watching`];
    setText("footnotes", [...view.terms, ...counts].filter(Boolean).join(" · "));
    byId("invitation").hidden = view.status !== "waiting" || view.seat === null;
    if (view.seat !== null) setText("no-seat", "");
    if (isNews) this.showNote(view.news ?? "", false);
    this.#paint();
  }

  /**
   * Sets the line of text below the players.
   * @param {string} note
   * @param {boolean} isProblem
   */
  showNote(note, isProblem) {
    byId("note").className = isProblem ? "problem" : "muted";
    setText("note", note);
    // A longer or shorter note moves the buttons.
    this.#tick();
  }

  /**
   * Shows why there is no connection, and disables the board until the next view comes.
   * @param {Question} disconnection
   */
  disconnect(disconnection) {
    this.#disconnection = disconnection;
    this.#paint();
  }

  #paint() {
    const { board, turn } = this.#view;
    const obstacle = this.#whyNoMove();
    const sentCell = this.#sending?.cell ?? null;
    this.#board.show(obstacle ? { ...board, legal: [] } : board, { mover: turn ?? 1, obstacle, sentCell });
    byId("controls").classList.toggle("sending", this.#sending !== null && this.#disconnection === null);
    this.#showStatus();
    this.#tick();
  }

  /** What a tap on the board is told when no move can be made, or null if one can. */
  #whyNoMove() {
    const { status, seat, choices, board } = this.#view;
    if (this.#disconnection) return "Wait until the connection is back";
    if (this.#sending) return "Wait for the server's answer";
    if (board.legal.length > 0) return null;
    if (seat === null) return "You are watching";
    if (status === "waiting") return "The game starts when every seat is taken";
    if (status !== "ongoing") return "The game is over";
    return choices.length > 0 ? "Choose a side first" : "It is not your turn";
  }

  /** The state of the game, in one or two sentences. */
  #statusWords() {
    const { status, seat, actor, winner, seats, headline, series_result } = this.#view;
    if (status === "waiting") return ["Waiting for players"];
    if (series_result || status === "draw") return [series_result ?? headline];
    if (status === "win" && seat !== null) return [winner === seat ? "You win" : "You lose", headline];
    if (actor === seat && seat !== null) return ["Your turn", headline];
    const name = seats[(winner ?? actor ?? 0) - 1]?.name ?? "";
    return headline.startsWith(`${name} `) ? [headline] : [name, headline];
  }

  #showStatus() {
    const { status, seat, seats, actor, title } = this.#view;
    const isOver = status === "win" || status === "draw";
    const sending = this.#sending && (this.#sending.action.type === "move" ? "Sending your move…" : "Sending…");
    const trouble = [this.#disconnection && !isOver ? "Not connected" : null, sending].flatMap((words) => words ?? []);
    const words = trouble.length > 0 ? trouble : this.#statusWords();
    const isOurTurn = seat !== null && actor === seat && trouble.length === 0;
    setSentences("status-words", words, namesAt(seats));
    byId("status").className = isOver ? "over" : isOurTurn ? "ours" : "";
    document.title = [...words, title].join(" · ");
  }

  /**
   * @param {Seat} seat
   * @param {number} number
   */
  #seatRow({ name, connected, side, wins, is_playing, claim_in }, number) {
    const { seat, actor, status } = this.#view;
    const notes = [
      number === seat && "you",
      name !== null && !connected && "away",
      connected && claim_in === 0 && "overdue",
      !is_playing && status === "ongoing" && "out",
    ];
    const score = newElement("span", "wins", `${wins}`);
    score.title = "Games won";
    const row = newElement(
      "li",
      "",
      newElement("span", "chip", side),
      newElement("bdi", "name", name ?? "A free seat"),
      newElement("small", "", notes.filter(Boolean).join(", ")),
      newElement("span", "clock"),
      score,
    );
    row.dataset.seat = `${number}`;
    row.setAttribute("aria-current", `${status === "ongoing" && number === actor}`);
    return row;
  }

  /** Updates the clocks and the controls, which can change as time passes. */
  #tick() {
    const { clocks, is_clock_running, turn } = this.#view;
    if (!this.#disconnection) this.#elapsedMs = performance.now() - this.#shownAt;
    this.#view.seats.forEach(({ place }, index) => {
      const clock = byId("seats").querySelectorAll(".clock")[place];
      if (!clock) return;
      const isRunning = is_clock_running && turn === index + 1;
      const left = (clocks?.[index] ?? 0) - (isRunning ? this.#elapsedMs : 0);
      const text = clocks ? formatTime(left) : "";
      if (clock.textContent !== text) clock.textContent = text;
      clock.classList.toggle("running", isRunning);
      clock.classList.toggle("short", isRunning && left <= SHORT_OF_TIME_MS);
    });
    this.#controls.show(this.#view, this.#elapsedMs, this.#disconnection);
  }

  /**
   * Sends a request with the view's revision, by which a change to the game since can be told. Only one request is on
   * its way at a time, so a double tap sends one.
   * @param {Action} action
   * @param {number | null} cell The cell of a move.
   */
  #send(action, cell) {
    if (this.#sending || this.#disconnection) return;
    this.#sending = { action, cell };
    this.#request({ ...action, revision: this.#view.revision });
    this.showNote("", false);
    this.#paint();
  }

  /**
   * Plays the move to a chosen cell. If several go there, as with a promotion in chess, it asks which.
   * @param {number} cell
   * @param {MoveOption[]} options
   */
  #choose(cell, options) {
    const answers = options.map(({ move, choice }) => ({
      label: choice ?? move,
      isMain: true,
      onClick: () => this.#send({ type: "move", move }, cell),
    }));
    if (answers.length > 1) this.#controls.ask("Which one?", answers);
    else answers[0]?.onClick();
  }
}
