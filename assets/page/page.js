// The page's entry point. It gets the visitor into the room that the address names, and into a seat.
// Opening a link only watches the game, so that a chat program's preview of the link takes no seat.

/** @import { Greeting, Joined, Refusal, View } from "./types.d.ts" */

import { Connection } from "./connection.js";
import { byId, inputById, setText, storage, typedById, urlOf } from "./dom.js";
import { openDialog } from "./haste.js";
import { onCreate, showLobby } from "./lobby.js";
import { namesAt, readName } from "./names.js";
import { Table } from "./table.js";

const welcome = typedById("welcome", HTMLDialogElement);

/** The room's code, or whatever else the address has in its place. It is empty in the lobby. */
let room = roomInAddress();
/** @type {Connection | undefined} */
let connection;
/** @type {Table | undefined} */
let table;
/** @type {string[]} The names that a newcomer can't have. */
let takenNames = [];

/** The storage key for this room's token, which is the secret that gets a player's seat back. */
const seatKey = () => `seat ${urlOf(room).pathname}`;
/** The storage key for the token with which a seat has been asked for, until the server has answered. */
const askingKey = () => `asking ${urlOf(room).pathname}`;

/** @param {Refusal} refusal */
const sentence = ({ message }) => `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;

function roomInAddress() {
  const [root, path] = [urlOf("").pathname, `${location.pathname}/`];
  const rest = path.startsWith(root) ? path.slice(root.length) : path;
  // `URLSearchParams` decodes percent signs, and unlike `decodeURI` it accepts a broken one.
  const decoded = new URLSearchParams(`room=${rest}`).get("room") ?? "";
  return decoded.replace(/^\/+|\/+$/g, "").toUpperCase();
}

/** Joins the room: in the seat that this browser has or has asked for, and otherwise as a watcher. */
function joinRoom() {
  const [token, new_token] = [storage.get(seatKey()), storage.get(askingKey())];
  if (token) connect({ type: "join", room, token });
  else if (new_token) connect({ type: "join", room, new_token, name: storage.get("name") ?? "" });
  else connect({ type: "join", room, watch: true });
}

/**
 * Asks for a seat with a token of our own, which is stored first. If the answer is lost, the same request then leads to
 * the same seat. A token that another tab has made meanwhile is kept, or that tab's seat would be lost.
 */
function takeSeat() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const token = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  storage.set(askingKey(), storage.get(askingKey()) ?? token);
  table?.disconnect({ text: "Taking a seat…", answers: [] });
  joinRoom();
}

/** @param {Greeting} greeting */
function connect(greeting) {
  connection?.close();
  connection = new Connection(greeting, {
    joined: noteJoined,
    view: showView,
    requestRefused: (refusal) => table?.showNote(sentence(refusal), true),
    turnedAway: showTurnedAway,
    lost: showLost,
  });
}

/** @param {Joined} joined */
function noteJoined({ room: code, token, link }) {
  room = code;
  if (token !== null) {
    storage.set(seatKey(), token);
    storage.set(askingKey(), null);
  }
  history.replaceState(null, "", urlOf(room));
  inputById("link").value = link ?? location.href;
  setText("room-code", room);
}

/**
 * @param {View} view
 * @param {boolean} isSending
 */
function showView(view, isSending) {
  const isNewcomer = table === undefined || welcome.open;
  byId("loading").hidden = byId("lobby").hidden = true;
  byId("table").hidden = false;
  table ??= new Table(
    view,
    (message) => connection?.request(message),
    () => openDialog(welcome),
  );
  table.show(view, isSending);
  takenNames = namesAt(view.seats);
  const host = view.seats.find((seat) => seat.is_host) ?? view.seats.find((seat) => seat.kind === "human");
  setText("invited", host?.name ? `${host.name} invites you to ${view.title}` : `You are invited to ${view.title}`);
  setText("pitch", view.description || view.goal);
  setText("invited-terms", view.terms.join(" · "));
  if (view.status !== "waiting") welcome.close();
  if (!isNewcomer || view.seat !== null) return;
  const why = view.status === "ongoing" ? "Every seat is taken" : "This game is over";
  if (view.status !== "waiting") table.showNote(`${why}, so you are watching.`, false);
  else if (!welcome.open) openDialog(welcome);
}

/** @param {Refusal | "host_left" | null} reason */
function showLost(reason) {
  const why = reason === "host_left" ? "The host has left." : reason && sentence(reason);
  const unreachable = table ? "The connection is lost." : "The server doesn't answer.";
  const text = why ? `${why} This page comes back by itself when it can.` : `${unreachable} Trying again…`;
  if (table) table.disconnect({ text, answers: [] });
  else showLobby(text, room);
}

/**
 * Says why the server won't have us in the room, and offers a way to go on.
 * @param {Refusal} refusal
 */
function showTurnedAway(refusal) {
  /** @type {(text: string, label: string) => void} */
  const offer = (text, label) => {
    welcome.close();
    if (table) table.disconnect({ text, answers: [{ label, isMain: true, onClick: joinRoom }] });
    else showLobby(text, room);
  };
  if (refusal.error === "bad_token" || refusal.error === "room_full") {
    storage.set(refusal.error === "bad_token" ? seatKey() : askingKey(), null);
    setText("no-seat", refusal.error === "bad_token" ? "Your seat has been given away." : "The last seat was taken.");
    joinRoom();
  } else if (refusal.error === "no_room") {
    showNoRoom();
  } else {
    offer(sentence(refusal), refusal.error === "replaced" ? "Play here" : "Try again");
  }
}

function showNoRoom() {
  welcome.close();
  showLobby(`There is no room ${room}. The code may be mistyped or for another server, or the game long over.`, room);
}

byId("sit").onsubmit = (event) => {
  if (readName("name", takenNames) === null) event.preventDefault();
  else takeSeat();
};
byId("watch").onclick = () => welcome.close();
byId("show-help").onclick = () => openDialog(typedById("help", HTMLDialogElement));
byId("copy").onclick = async () => {
  inputById("link").select();
  // `navigator.clipboard` is missing on a page that is served without TLS.
  const isCopied = await (navigator.clipboard?.writeText(inputById("link").value).then(
    () => true,
    () => false,
  ) ?? document.execCommand("copy"));
  table?.showNote(isCopied ? "Copied" : "The link is selected; copy it from there", false);
};
onCreate((game, name) => connect({ type: "create", game, name }));
document.onvisibilitychange = window.ononline = () => connection?.refresh();

if (room === "") showLobby("", "");
else if (/^[A-Z0-9]+$/.test(room)) joinRoom();
else showNoRoom();
