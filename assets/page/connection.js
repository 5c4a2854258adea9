// A WebSocket connection to one room, which reconnects by itself. Whenever the server reports a change,
// this asks for a new view (everything that the page shows), so the page keeps no game of its own.

/** @import { Joined, Message, Refusal, View } from "./types.d.ts" */

/** How long to wait for the server before the connection counts as dead. */
const TIMEOUT_MS = 8000;
/** How often a quiet connection is checked, by asking for the view. */
const HEARTBEAT_MS = 20000;
/** How long to wait before trying again. */
const RETRY_MS = 1500;
/** Keeps under the rate limit. The server allows 20 messages a second, and counts each 4 KiB of a view as one more. */
const PAUSE_PER_MESSAGE_MS = 60;

/**
 * @typedef {object} Listener
 * @property {(joined: Joined) => void} joined
 * @property {(view: View) => void} view
 * @property {(refusal: Refusal, isInRoom: boolean) => void} refused
 * @property {(hasHostLeft: boolean) => void} lost
 */

export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  #isInRoom = false;
  #hasHostLeft = false;
  /** Whether a view has been asked for and not come yet, or the pause after a view is still running. */
  #isBusy = false;
  /** Whether the server has reported a change while we were busy, so that another view is needed. */
  #isOutdated = false;
  /** The one pending timer: a time-out, a pause, a heartbeat or a retry. */
  #timer = 0;
  #greeting;
  #listener;

  /**
   * @param {object} greeting The first message to send: a `create` or a `join`.
   * @param {Listener} listener
   */
  constructor(greeting, listener) {
    this.#greeting = greeting;
    this.#listener = listener;
    this.#open();
  }

  /** @param {object} message */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /** Asks for the view. If none comes, the connection is dead (as after a phone has slept) and is opened again. */
  refresh() {
    this.#isOutdated = this.#isBusy;
    if (this.#isBusy || !this.#isInRoom) return;
    this.#isBusy = true;
    this.send({ type: "view" });
    this.#setTimer(TIMEOUT_MS, () => this.#reconnect());
  }

  close() {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    this.#socket = null;
    this.#isInRoom = this.#isBusy = false;
    socket?.close(1000);
  }

  #open() {
    const socket = new WebSocket(new URL(".", import.meta.url).href.replace(/^http/, "ws"));
    this.#socket = socket;
    this.#setTimer(TIMEOUT_MS, () => this.#reconnect());
    socket.onopen = () => this.send({ protocol: 1, ...this.#greeting });
    socket.onmessage = ({ data }) => socket === this.#socket && this.#receive(JSON.parse(data), data.length);
    socket.onclose = () => socket === this.#socket && this.#reconnect();
  }

  #reconnect() {
    this.close();
    this.#setTimer(RETRY_MS, () => this.#open());
    this.#listener.lost(this.#hasHostLeft);
  }

  /**
   * @param {Message} message
   * @param {number} size The length of the message as text.
   */
  #receive(message, size) {
    if (message.type === "joined") {
      const { room, token } = message;
      this.#greeting = { type: "join", room, token, watch: token === null };
      this.#isInRoom = true;
      this.#hasHostLeft = false;
      this.#listener.joined(message);
    } else if (message.type === "view") {
      this.#pause(PAUSE_PER_MESSAGE_MS * (1 + size / 4096), false);
      this.#listener.view(message);
    } else if (message.type === "error") {
      // When the server's store fails, it refuses every waiting request, so the view must be asked for again.
      if (message.error === "storage" && this.#isBusy) this.#pause(RETRY_MS, true);
      this.#listener.refused(message, this.#isInRoom);
    } else if (message.type === "host_left") {
      this.#hasHostLeft = true;
    } else {
      this.refresh();
    }
  }

  /**
   * Holds back requests for the view for `delay` milliseconds.
   * @param {number} delay
   * @param {boolean} thenAsk Whether to ask afterwards even if nothing has changed.
   */
  #pause(delay, thenAsk) {
    this.#setTimer(delay, () => {
      this.#isBusy = false;
      if (thenAsk || this.#isOutdated) this.refresh();
      else this.#setTimer(HEARTBEAT_MS, () => this.refresh());
    });
  }

  /**
   * Calls `then` after `delay` milliseconds, in place of whatever timer was pending.
   * @param {number} delay
   * @param {() => void} then
   */
  #setTimer(delay, then) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(then, delay);
  }
}
