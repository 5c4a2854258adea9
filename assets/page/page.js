// The page's entry point. It gets the visitor into a room: by its link, by its code, or by making one.
// Opening a link only watches the game, so that a chat program's preview of the link takes no seat.

/** @import { Refusal, View } from "./types.d.ts" */

import { Connection } from "./connection.js";
import { byId, setText, storage, typedById } from "./dom.js";
import { Table } from "./table.js";

const inputById = (/** @type {string} */ id) => typedById(id, HTMLInputElement);
const welcome = typedById("welcome", HTMLDialogElement);

/** The URL of `name` in the folder of the page's files. Behind a proxy, that folder may not be the site's root. */
const urlOf = (/** @type {string} */ name) => new URL(name, new URL(".", import.meta.url));

/** The room's code, which is the last part of the address. It is empty in the lobby. */
let room = (
  `${location.pathname}/` === urlOf("").pathname ? "" : (location.pathname.split("/").pop() ?? "")
).toUpperCase();
/** @type {Connection | undefined} */
let connection;
/** @type {Table | undefined} */
let table;

/** The storage key for this room's token, which is the secret that gets a player's seat back. */
const seatKey = () => `seat ${urlOf(room).pathname}`;

/** Joins the room: in our seat if this browser has a token for one, and otherwise as a watcher. */
function joinRoom() {
  const token = storage.get(seatKey());
  connect({ type: "join", room, token, watch: token === null });
}

/** @param {object} greeting The first message to send: a `create` or a `join`. */
function connect(greeting) {
  connection?.close();
  connection = new Connection(greeting, {
    joined({ room: code, token, link }) {
      room = code;
      if (token !== null) storage.set(seatKey(), token);
      history.replaceState(null, "", urlOf(room));
      inputById("link").value = link ?? location.href;
    },
    view: showView,
    refused: showRefusal,
    lost(hasHostLeft) {
      const text = hasHostLeft
        ? "The host has left. This page comes back if they do."
        : "The connection is lost. Trying again…";
      if (table) table.disconnect({ text, answers: [] });
      else showLobby("The server doesn't answer. Trying again…");
    },
  });
}

/** @param {View} view */
function showView(view) {
  const isNewcomer = table === undefined || welcome.open;
  byId("lobby").hidden = true;
  byId("table").hidden = false;
  table ??= new Table(
    view,
    (message) => connection?.send(message),
    () => welcome.showModal(),
  );
  table.show(view);
  const host = view.seats.find((seat) => seat.kind === "human")?.name;
  setText("invited", `${host} invites you to ${view.title}`);
  setText("pitch", view.description || view.goal);
  if (view.status !== "waiting") welcome.close();
  if (!isNewcomer || view.seat !== null) return;
  const why = view.status === "ongoing" ? "Every seat is taken" : "This game is over";
  if (view.status !== "waiting") table.showNote(`${why}, so you are watching.`, false);
  else if (!welcome.open) welcome.showModal();
}

/**
 * Handles an error from the server: shows it, and offers a way to go on where there is one.
 * @param {Refusal} refusal
 * @param {boolean} isInRoom
 */
function showRefusal({ error, message }, isInRoom) {
  const sentence = `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
  if (error === "replaced") {
    connection?.close();
    table?.disconnect({ text: sentence, answers: [{ label: "Play here", isMain: true, onClick: joinRoom }] });
  } else if (isInRoom) {
    table?.showNote(sentence, true);
  } else if (error === "bad_token" || error === "room_full") {
    if (error === "bad_token") storage.set(seatKey(), null);
    table?.showNote("Every seat is taken, so you are watching.", true);
    joinRoom();
  } else if (error === "no_room") {
    connection?.close();
    showLobby(`There is no room ${room}. The code may be mistyped, or the game long over.`);
  } else if (table && error !== "bad_rules") {
    table.disconnect({ text: sentence, answers: [{ label: "Try again", isMain: true, onClick: joinRoom }] });
  } else {
    connection?.close();
    showLobby(sentence);
  }
}

/** @param {string} problem */
async function showLobby(problem) {
  byId("table").hidden = true;
  byId("lobby").hidden = false;
  setText("lobby-problem", problem);
  const choice = typedById("game", HTMLSelectElement);
  if (choice.length > 0) return;
  /** @type {{ game: string, title: string, description: string }[]} */
  const games = await fetch(urlOf("games.json"))
    .then((response) => response.json())
    .catch(() => []);
  choice.replaceChildren(...games.map(({ game, title }) => new Option(title, game)));
  const describe = () => setText("about", games[choice.selectedIndex]?.description ?? "");
  choice.onchange = describe;
  describe();
}

/**
 * The name that was typed into the field `id`. It is also stored, to fill the field next time.
 * @param {string} id
 */
function readAndStoreName(id) {
  storage.set("name", inputById(id).value.trim());
  return inputById(id).value.trim();
}

inputById("name").value = inputById("maker").value = storage.get("name") ?? "";
// Another tab may have taken a seat meanwhile. Use that seat, since taking a second would overwrite its token.
byId("sit").onsubmit = () =>
  storage.get(seatKey()) ? joinRoom() : connect({ type: "join", room, name: readAndStoreName("name") });
byId("watch").onclick = () => welcome.close();
byId("show-help").onclick = () => typedById("help", HTMLDialogElement).showModal();
byId("create").onsubmit = (event) => {
  event.preventDefault();
  connect({
    type: "create",
    game: typedById("game", HTMLSelectElement).value || "classic",
    name: readAndStoreName("maker"),
  });
};
byId("enter").onsubmit = (event) => {
  event.preventDefault();
  // A whole link may have been pasted.
  const code = inputById("code")
    .value.replace(/[?#].*|\s/g, "")
    .match(/[a-z0-9]+(?=\/?$)/i);
  if (code) location.assign(urlOf(code[0].toUpperCase()));
  else setText("lobby-problem", "A room's code is six letters, such as KXWPRT.");
};
byId("copy").onclick = async () => {
  inputById("link").select();
  // `navigator.clipboard` is missing on a page that is served without TLS.
  const isCopied = await (navigator.clipboard?.writeText(inputById("link").value).then(
    () => true,
    () => false,
  ) ?? document.execCommand("copy"));
  table?.showNote(isCopied ? "Copied" : "The link is selected; copy it from there", false);
};
document.onvisibilitychange = window.ononline = () => connection?.refresh();

if (room === "") showLobby("");
else joinRoom();
