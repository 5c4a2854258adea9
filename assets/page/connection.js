// A WebSocket connection to one room. Whenever the server reports a change, this asks for a new view (everything that
// the page shows), so the page keeps no game of its own. A connection that closes or goes quiet is replaced, and a
// request that was lost with it is sent again.

/** @import { Greeting, Joined, Message, Refusal, Request, View } from "./types.d.ts" */

import { urlOf } from "./dom.js";

/** After this much quiet, a `ping` checks the connection. */
const HEARTBEAT_MS = 1500;
/** The bounds on how long the server may take to answer before the connection counts as dead. */
const LEAST_PATIENCE_MS = 2000;
const MOST_PATIENCE_MS = 16000;
/** How often a server that is out of reach is tried, and how long each try may take. */
const PROBE_INTERVAL_MS = 1000;
const PROBE_TIMEOUT_MS = 5000;
/** The errors that may keep a player from their seat for only a while, and how long to wait after one. */
const PASSING_ERRORS = ["not_hosted", "storage", "limit"];
const WAIT_AFTER_REFUSAL_MS = 6000;
/** Keeps under the rate limit. The server allows 20 messages a second, and counts each 4 KiB of a view as one more. */
const PAUSE_PER_MESSAGE_MS = 60;
const PAUSE_AFTER_STORAGE_ERROR_MS = 1500;

/**
 * @typedef {object} Listener
 * @property {(joined: Joined) => void} joined
 * @property {(view: View, isSending: boolean) => void} view `isSending` says that a request is still unanswered.
 * @property {(refusal: Refusal) => void} requestRefused The connection goes on.
 * @property {(refusal: Refusal) => void} turnedAway The connection has ended for good.
 * @property {(reason: Refusal | "host_left" | null) => void} lost The connection is being replaced.
 */

/**
 * A request whose outcome no view has shown yet. The server answers in order, so the view that is asked for after a
 * request shows its outcome.
 * @typedef {object} OpenRequest
 * @property {Request} message
 * @property {"sent" | "view_asked" | "lost"} stage
 * @property {boolean} isRepeat
 */

export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  #isInRoom = false;
  #hasHostLeft = false;
  /** @type {OpenRequest | null} */
  #request = null;
  /** @type {number | null} When the view that is on its way was asked for, by `performance.now()`. */
  #viewAskedAt = null;
  /** Whether another view is needed, once the one on its way has come and the pause after it is over. */
  #isOutdated = false;
  /** The timer of the pause after a view, or 0 if there is no pause. */
  #pauseTimer = 0;
  /** The timer of the next time-out, heartbeat or probe. */
  #timer = 0;
  /** Whether that timer is a time-out. */
  #isExpectingAnswer = false;
  /** The length of a time-out. It follows the speed of the network, so that a slow one isn't taken for a dead one. */
  #patienceMs = LEAST_PATIENCE_MS;
  /** Ends the probes that are under way. */
  #probes = new AbortController();
  /** @type {Greeting} */
  #greeting;
  #listener;

  /**
   * @param {Greeting} greeting
   * @param {Listener} listener
   */
  constructor(greeting, listener) {
    this.#greeting = greeting;
    this.#listener = listener;
    this.#open();
  }

  /**
   * Sends a player's request. The caller must wait for its outcome before it sends another.
   * @param {Request} message
   */
  request(message, isRepeat = false) {
    this.#request = { message, stage: "sent", isRepeat };
    this.#send(message);
    this.refresh();
  }

  /** Asks for the view, as soon as the rate limit allows. */
  refresh() {
    if (!this.#isInRoom) return;
    this.#isOutdated = this.#viewAskedAt !== null || this.#pauseTimer !== 0;
    if (this.#isOutdated) return;
    if (this.#request?.stage === "sent") this.#request.stage = "view_asked";
    this.#viewAskedAt = performance.now();
    this.#send({ type: "view" });
  }

  close() {
    clearTimeout(this.#timer);
    clearTimeout(this.#pauseTimer);
    this.#probes.abort();
    this.#probes = new AbortController();
    this.#socket?.close(1000);
    this.#socket = this.#viewAskedAt = null;
    this.#pauseTimer = 0;
    this.#isInRoom = false;
  }

  #open() {
    this.close();
    const socket = new WebSocket(urlOf("").href.replace(/^http/, "ws"));
    this.#socket = socket;
    this.#expectAnswer();
    socket.onopen = () => {
      this.#expectAnswer();
      this.#send({ protocol: 1, ...this.#greeting });
    };
    socket.onmessage = ({ data }) => socket === this.#socket && this.#receive(JSON.parse(data), data.length);
    // A socket that closes before it is in the room may do so again, so the next one waits.
    socket.onclose = () => socket === this.#socket && this.#reconnect(this.#isInRoom ? 0 : PROBE_INTERVAL_MS);
  }

  /**
   * Gives up the socket, and starts to look for the server after `delay` milliseconds.
   * @param {number} delay
   * @param {Refusal | null} refusal
   */
  #reconnect(delay, refusal = null) {
    this.close();
    if (this.#request) this.#request.stage = "lost";
    this.#setTimer(delay, () => this.#probe());
    this.#listener.lost(refusal ?? (this.#hasHostLeft ? "host_left" : null));
  }

  /**
   * Tries the server over HTTP until it answers, and only then opens a socket. Firefox delays a socket for longer after
   * each one that has failed, up to a minute. The tries overlap, so that one that hangs doesn't hold up the next.
   */
  async #probe() {
    this.#setTimer(PROBE_INTERVAL_MS, () => this.#probe());
    const signal = AbortSignal.any([this.#probes.signal, AbortSignal.timeout(PROBE_TIMEOUT_MS)]);
    const response = await fetch(urlOf("icon.svg"), { method: "HEAD", cache: "no-store", signal }).catch(() => null);
    if (response?.ok && !signal.aborted) this.#open();
  }

  /** @param {object} message */
  #send(message) {
    this.#socket?.send(JSON.stringify(message));
    if (!this.#isExpectingAnswer) this.#expectAnswer();
  }

  /** Replaces the connection unless the server is heard from in time. */
  #expectAnswer() {
    this.#setTimer(this.#patienceMs, () => {
      this.#patienceMs = Math.min(2 * this.#patienceMs, MOST_PATIENCE_MS);
      this.#reconnect(0);
    });
    this.#isExpectingAnswer = true;
  }

  /**
   * @param {Message} message
   * @param {number} size The length of the message as text.
   */
  #receive(message, size) {
    if (this.#viewAskedAt !== null && message.type !== "view") this.#expectAnswer();
    else this.#setTimer(HEARTBEAT_MS, () => this.#send({ type: "ping" }));

    if (message.type === "joined") this.#receiveJoined(message);
    else if (message.type === "view") this.#receiveView(message, size);
    else if (message.type === "error") this.#receiveRefusal(message);
    else if (message.type === "host_left") this.#hasHostLeft = true;
    else if (message.type !== "pong") this.refresh();
  }

  /** @param {Joined} joined */
  #receiveJoined(joined) {
    const { room, token } = joined;
    this.#greeting = { type: "join", room, token, watch: token === null };
    this.#isInRoom = true;
    this.#hasHostLeft = false;
    this.refresh();
    this.#listener.joined(joined);
  }

  /**
   * @param {View} view
   * @param {number} size
   */
  #receiveView(view, size) {
    const roundTripMs = performance.now() - (this.#viewAskedAt ?? performance.now());
    this.#patienceMs = Math.min(Math.max(3 * roundTripMs, LEAST_PATIENCE_MS), MOST_PATIENCE_MS);
    this.#pauseViews(PAUSE_PER_MESSAGE_MS * (1 + size / 4096));
    const request = this.#request;
    // If the revision has changed, a lost request has had its effect, or was meant for a position that is gone.
    if (request?.stage === "lost" && request.message.revision === view.revision) this.request(request.message, true);
    else if (request?.stage !== "sent") this.#request = null;
    this.#listener.view(view, this.#request !== null);
  }

  /** @param {Refusal} refusal */
  #receiveRefusal(refusal) {
    const { error } = refusal;
    if (this.#isInRoom && error !== "replaced") {
      // When the server's store fails, it refuses every waiting request, so the view must be asked for again.
      if (error === "storage") {
        this.#isOutdated = true;
        this.#pauseViews(PAUSE_AFTER_STORAGE_ERROR_MS);
      }
      // An offer or an answer leaves the revision as it is, so it may be repeated although the first copy arrived.
      const hasArrivedTwice = this.#request?.isRepeat && (error === "stale" || error === "illegal");
      if (!hasArrivedTwice) this.#listener.requestRefused(refusal);
    } else if (this.#greeting.token && PASSING_ERRORS.includes(error)) {
      this.#reconnect(WAIT_AFTER_REFUSAL_MS, refusal);
    } else {
      this.close();
      this.#listener.turnedAway(refusal);
    }
  }

  /**
   * Stops waiting for a view, and asks for no other for `delay` milliseconds.
   * @param {number} delay
   */
  #pauseViews(delay) {
    this.#viewAskedAt = null;
    clearTimeout(this.#pauseTimer);
    this.#pauseTimer = setTimeout(() => {
      this.#pauseTimer = 0;
      if (this.#isOutdated) this.refresh();
    }, delay);
  }

  /**
   * Calls `then` after `delay` milliseconds, in place of the pending time-out, heartbeat or probe.
   * @param {number} delay
   * @param {() => void} then
   */
  #setTimer(delay, then) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(then, delay);
    this.#isExpectingAnswer = false;
  }
}
