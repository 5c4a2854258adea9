// Shows the server's view of a room: the status, the players and their clocks, any question that is
// waiting for an answer, and the buttons. board.js draws the board.

/** @import { ButtonSpec } from "./dom.js" */
/** @import { MoveOption } from "./board.js" */
/** @import { Seat, View } from "./types.d.ts" */

import { BoardView } from "./board.js";
import { byId, newElement, setButtons, setText } from "./dom.js";

const PROPOSALS = { takeback: "a take-back", rematch: "a rematch", draw: "a draw" };
/** A running clock with no more time than this is shown as a warning. */
const SHORT_OF_TIME_MS = 10000;

/** @typedef {{ text: string, answers: ButtonSpec[] }} Question */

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
  #board;
  #send;
  #sitDown;
  /** @type {Question | null} A question that the page itself asks, such as whether to resign. It lasts until the game changes. */
  #question = null;
  /** @type {Question | null} Why there is no connection. */
  #disconnection = null;

  /**
   * @param {View} view
   * @param {(message: object) => void} send
   * @param {() => void} sitDown Called when a watcher asks to take a seat.
   */
  constructor(view, send, sitDown) {
    this.#view = view;
    this.#send = send;
    this.#sitDown = sitDown;
    this.#board = new BoardView(
      byId("board"),
      view.board,
      (options) => this.#choose(options),
      (note) => this.showNote(note, false),
    );
    setInterval(() => this.#tick(), 200);
  }

  /** @param {View} view */
  show(view) {
    const isNew = view.revision !== this.#view.revision || this.#shownAt === 0;
    const wasAsking = this.#view.proposal?.agreed[0] === view.seat && this.#disconnection === null;
    this.#view = view;
    this.#shownAt = performance.now();
    this.#disconnection = null;
    if (isNew) this.#question = null;
    if (isNew) this.showNote(view.last_step ?? "", false);
    else if (wasAsking && view.proposal === null) this.showNote("Your request was declined", false);
    byId("table").dataset.look = view.board.look;
    setText("title", view.title);
    setText("goal", view.goal);
    byId("rules").replaceChildren(...[view.description, ...view.help].map((sentence) => newElement("p", "", sentence)));
    byId("seats").replaceChildren(...view.seats.map((seat, index) => this.#seatRow(seat, index + 1)));
    const counts = [
      view.first_to && `First to ${view.first_to}`,
      view.draws && `${view.draws} tied`,
      view.watchers && `${view.watchers} watching`,
    ];
    setText("footnotes", counts.filter(Boolean).join(" · "));
    byId("invitation").hidden = view.status !== "waiting" || view.seat === null;
    this.#board.show(view.board, view.turn ?? 1);
    this.#showStatus();
    this.#tick();
  }

  /**
   * Sets the line of text below the players.
   * @param {string} note
   * @param {boolean} isProblem
   */
  showNote(note, isProblem) {
    byId("note").className = isProblem ? "problem" : "muted";
    setText("note", note);
  }

  /**
   * Shows why there is no connection, and disables the board until the next view comes.
   * @param {Question} disconnection
   */
  disconnect(disconnection) {
    this.#disconnection = disconnection;
    this.#board.show({ ...this.#view.board, legal: [] }, 1);
    this.#showStatus();
    this.#tick();
  }

  #showStatus() {
    const { status, seat, actor, winner, seats, headline, series_result, opening } = this.#view;
    const name = (/** @type {number | null} */ number) => seats[(number ?? 0) - 1]?.name ?? "";
    const result = seat === null ? name(winner) : winner === seat ? "You win" : "You lose";
    const words = {
      waiting: ["Waiting for players"],
      ongoing: opening?.actor ? [headline] : [actor === seat ? "Your turn" : name(actor), headline],
      win: series_result ? [series_result] : [result, headline],
      draw: [headline],
    }[status].join(" · ");
    const isOver = status === "win" || status === "draw";
    setText("status", this.#disconnection && !isOver ? "Not connected" : words);
    byId("status").className = isOver ? "over" : seat !== null && actor === seat && !this.#disconnection ? "ours" : "";
    document.title = `${words} · ${this.#view.title}`;
  }

  /**
   * @param {Seat} seat
   * @param {number} number
   */
  #seatRow({ name, connected, side, wins, is_playing }, number) {
    const { seat, actor, status } = this.#view;
    const notes = [
      number === seat && "you",
      name !== null && !connected && "away",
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

  /** Updates the clocks, the question and the buttons, all of which can change as time passes. */
  #tick() {
    const { clocks, is_clock_running, turn } = this.#view;
    if (!this.#disconnection) this.#elapsedMs = performance.now() - this.#shownAt;
    byId("seats")
      .querySelectorAll(".clock")
      .forEach((clock, index) => {
        const isRunning = is_clock_running && turn === index + 1;
        const left = (clocks?.[index] ?? 0) - (isRunning ? this.#elapsedMs : 0);
        const text = clocks ? formatTime(left) : "";
        if (clock.textContent !== text) clock.textContent = text;
        clock.classList.toggle("running", isRunning);
        clock.classList.toggle("short", isRunning && left <= SHORT_OF_TIME_MS);
      });
    const question = this.#disconnection ?? this.#question ?? this.#proposalQuestion() ?? this.#openingQuestion();
    byId("question").hidden = question === null;
    setText("asked", question?.text ?? "");
    setButtons("answers", question?.answers ?? []);
    setButtons("actions", this.#disconnection ? [] : this.#actions());
  }

  /**
   * A button that sends `message` with the view's revision, so that the server can tell if the game has changed since.
   * @param {string} label
   * @param {object} message
   * @returns {ButtonSpec}
   */
  #button(label, message, isMain = false) {
    return { label, isMain, onClick: () => this.#send({ revision: this.#view.revision, ...message }) };
  }

  /** @param {Question | null} question */
  #ask(question) {
    this.#question = question;
    this.#tick();
    if (question) byId("answers").querySelector("button")?.focus();
  }

  /**
   * Plays the move to a chosen cell. If several go there, as with a promotion in chess, it asks which.
   * @param {MoveOption[]} options
   */
  #choose(options) {
    const answers = options.map(({ move, choice }) => this.#button(choice ?? move, { type: "move", move }, true));
    this.#ask(answers.length > 1 ? { text: "Which one?", answers } : null);
    if (answers.length === 1) answers[0]?.onClick();
  }

  /**
   * The question about a take-back, rematch or draw that has been proposed, if any.
   * @returns {Question | null}
   */
  #proposalQuestion() {
    const { proposal, seat, seats } = this.#view;
    if (proposal === null) return null;
    if (proposal.agreed.includes(seat ?? 0))
      return { text: `Waiting for the others to accept ${PROPOSALS[proposal.kind]}`, answers: [] };
    const answers = [
      this.#button("Accept", { type: proposal.kind }, true),
      this.#button("Decline", { type: "decline" }),
    ];
    const asker = seats[(proposal.agreed[0] ?? 0) - 1]?.name;
    const isDraw = proposal.kind === "draw";
    const isAsked = seat !== null && (!isDraw || seats[seat - 1]?.is_playing);
    return {
      text: `${asker} ${isDraw ? "offers" : "asks for"} ${PROPOSALS[proposal.kind]}`,
      answers: isAsked ? answers : [],
    };
  }

  /**
   * The choice that we have to make in a swap2 opening, if any.
   * @returns {Question | null}
   */
  #openingQuestion() {
    const answers = this.#view.choices.map(({ choice, label }) => this.#button(label, { type: "choose", choice }));
    return answers.length > 0 ? { text: this.#view.last_step ?? "", answers } : null;
  }

  /**
   * The buttons for what we can do now, apart from moving.
   * @returns {ButtonSpec[]}
   */
  #actions() {
    const { status, seat, seats, first_to, series_result, can_take_back } = this.#view;
    if (seat === null)
      return status === "waiting" ? [{ label: "Take a seat", isMain: true, onClick: this.#sitDown }] : [];
    if (status === "win" || status === "draw")
      return [
        this.#button(series_result ? "New series" : first_to ? "Next game" : "Rematch", { type: "rematch" }, true),
      ];
    if (status === "waiting" || !seats[seat - 1]?.is_playing) return [];
    const answers = [
      { label: "Play on", onClick: () => this.#ask(null) },
      this.#button("Yes, resign", { type: "resign" }),
    ];
    const canClaim = seats.some((other) => (other.claim_in ?? Number.POSITIVE_INFINITY) <= this.#elapsedMs);
    return [
      ...(canClaim ? [this.#button("Claim the game", { type: "claim" }, true)] : []),
      ...(can_take_back ? [this.#button("Take back", { type: "takeback" })] : []),
      this.#button("Offer a draw", { type: "draw" }),
      { label: "Resign", onClick: () => this.#ask({ text: "Give up this game?", answers }) },
    ];
  }
}
