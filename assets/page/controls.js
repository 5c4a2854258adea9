// The question that is waiting for an answer, if any, and the buttons for all that a player can do apart from moving.

/** @import { ButtonSpec } from "./dom.js" */
/** @import { Action, View } from "./types.d.ts" */

import { byId, setButtons } from "./dom.js";
import { ignoreForAMoment, MOMENT_MS } from "./haste.js";
import { namesAt, setSentences } from "./names.js";

/**
 * `id` tells apart two questions that have the same words.
 * @typedef {{ text: string, answers: ButtonSpec[], id?: number }} Question
 */

/**
 * @typedef {object} Handlers
 * @property {(action: Action) => void} send
 * @property {() => void} sitDown Called when a watcher asks to take a seat.
 * @property {() => void} focusBoard Called when the button that had the focus is gone.
 */

export class Controls {
  #view;
  /** The milliseconds since the view came. */
  #elapsedMs = 0;
  /** @type {Question | null} Why there is no connection. */
  #disconnection = null;
  /** @type {Question | null} A question that the page itself asks, such as whether to resign. */
  #ownQuestion = null;
  /** @type {Element | null} What had the focus before that question, and gets it back afterwards. */
  #opener = null;
  /** What was last shown, and where, as text. A change in it makes the controls ignore input for a moment. */
  #layout = "";
  #handlers;

  /**
   * @param {View} view
   * @param {Handlers} handlers
   */
  constructor(view, handlers) {
    this.#view = view;
    this.#handlers = handlers;
    document.addEventListener("keydown", (event) => event.key === "Escape" && this.dismiss());
  }

  /**
   * @param {View} view
   * @param {number} elapsedMs
   * @param {Question | null} disconnection
   */
  show(view, elapsedMs, disconnection) {
    const hasGameChanged = view.revision !== this.#view.revision || view.status !== this.#view.status;
    this.#view = view;
    this.#elapsedMs = elapsedMs;
    this.#disconnection = disconnection;
    if (hasGameChanged) this.#ownQuestion = null;
    this.#paint();
  }

  /**
   * Asks a question of the page's own. It lasts until it is answered or dismissed, or the game changes.
   * @param {string} text
   * @param {ButtonSpec[]} answers
   */
  ask(text, answers) {
    const closing = answers.map((answer) => ({
      ...answer,
      onClick: () => {
        this.dismiss();
        answer.onClick();
      },
    }));
    this.#opener = document.activeElement;
    this.#ownQuestion = { text, answers: closing };
    this.#paint();
    byId("answers").querySelector("button")?.focus();
  }

  /** Closes the page's own question, if one is open. */
  dismiss() {
    if (this.#ownQuestion === null) return;
    this.#ownQuestion = null;
    if (byId("question").contains(document.activeElement) && this.#opener instanceof HTMLElement) this.#opener.focus();
    this.#paint();
  }

  #paint() {
    const [root, actionRow] = [byId("controls"), byId("actions")];
    const hadFocus = root.contains(document.activeElement);
    const question = this.#question();
    const actions = this.#disconnection ? [] : this.#actions();
    byId("question").hidden = question === null;
    setSentences("asked", [question?.text ?? ""], namesAt(this.#view.seats));
    setButtons("answers", question?.answers ?? []);
    setButtons("actions", actions);
    if (hadFocus && !root.contains(document.activeElement)) this.#handlers.focusBoard();

    const layout = JSON.stringify([question, actions, actionRow.offsetTop]);
    if (layout === this.#layout) return;
    this.#layout = layout;
    ignoreForAMoment(root);
    for (const row of [byId("answers"), actionRow]) row.animate({ opacity: [0.3, 1] }, MOMENT_MS);
  }

  /**
   * @param {string} label
   * @param {Action} action
   * @returns {ButtonSpec}
   */
  #button(label, action, isMain = false) {
    return { label, isMain, onClick: () => this.#handlers.send(action) };
  }

  /**
   * A button that asks `text` before it does what the button `yes` does.
   * @param {string} label
   * @param {string} text
   * @param {string} no The label of the answer that does nothing.
   * @param {ButtonSpec} yes
   * @returns {ButtonSpec}
   */
  #askingButton(label, text, no, yes) {
    return { label, onClick: () => this.ask(text, [{ label: no, onClick: () => {} }, yes]) };
  }

  /**
   * The one question to show. Those that want an answer come before an offer that is only waiting for others.
   * @returns {Question | null}
   */
  #question() {
    const { proposal, proposal_text, can_answer, choices, last_step } = this.#view;
    const urgent = this.#disconnection ?? this.#ownQuestion;
    if (urgent) return urgent;
    const text = proposal_text ?? "";
    if (proposal && can_answer) {
      const { id } = proposal;
      const accept = this.#button("Accept", { type: "answer", id, accept: true }, true);
      return { id, text, answers: [accept, this.#button("Decline", { type: "answer", id, accept: false })] };
    }
    const answers = choices.map(({ choice, label }) => this.#button(label, { type: "choose", choice }));
    if (answers.length > 0) return { text: last_step ?? "", answers };
    return proposal && { text, answers: [] };
  }

  /** @returns {ButtonSpec[]} */
  #actions() {
    const { status, seat, seats } = this.#view;
    const own = seats[(seat ?? 0) - 1];
    if (!own)
      return status === "waiting" ? [{ label: "Take a seat", isMain: true, onClick: this.#handlers.sitDown }] : [];
    const isPlaying = status === "ongoing" && own.is_playing;
    const canClaim = seats.some((other) => other !== own && (other.claim_in ?? Infinity) <= this.#elapsedMs);
    const resign = this.#button("Yes, resign", { type: "resign" });
    return [
      ...(isPlaying && canClaim ? [this.#button("Claim the game", { type: "claim" }, true)] : []),
      ...this.#offerButtons(isPlaying),
      ...(isPlaying ? [this.#askingButton("Resign", "Give up this game?", "Play on", resign)] : []),
      ...(own.is_host ? this.#releaseButtons() : []),
    ];
  }

  /**
   * The buttons that make an offer, or the one that withdraws ours.
   * @param {boolean} isPlaying
   */
  #offerButtons(isPlaying) {
    const { seat, proposal, can_take_back, can_offer_draw, can_ask_rematch, series_result, first_to } = this.#view;
    if (proposal) return proposal.agreed[0] === seat ? [this.#button("Withdraw", { type: "withdraw" })] : [];
    const rematch = series_result ? "New series" : first_to ? "Next game" : "Rematch";
    return [
      ...(can_ask_rematch ? [this.#button(rematch, { type: "rematch" }, true)] : []),
      // Without `new`, a request that crosses a rival's on the way would grant theirs.
      ...(can_take_back && isPlaying ? [this.#button("Take back", { type: "takeback", new: true })] : []),
      ...(can_offer_draw ? [this.#button("Offer a draw", { type: "draw" })] : []),
    ];
  }

  /** The host's buttons, one for each absent player whose seat can be given away. */
  #releaseButtons() {
    return this.#view.seats.flatMap(({ name, can_release }, index) => {
      const release = this.#button("Yes, free it", { type: "release", seat: index + 1 });
      const text = `${name} is away. Free that seat for whoever opens the link next?`;
      return can_release ? [this.#askingButton(`Free ${name}'s seat`, text, "Keep it", release)] : [];
    });
  }
}
