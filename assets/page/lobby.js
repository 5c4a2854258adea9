// The lobby, which is the page outside any room: a field for a room's code, and a form that makes a room.

import { byId, inputById, setText, typedById, urlOf } from "./dom.js";
import { ignoreForAMoment } from "./haste.js";
import { readName } from "./names.js";

/** The letters of a room's code. */
const LETTER = "[BCDFGHJKLMNPQRSTVWXZ]";
/** The ways in which a text may hold a code, surest first: after a link's slash, as a word, and broken up. */
const CODE_PATTERNS = [
  `(?<!/)/${LETTER}{6}(?![A-Z0-9])`,
  `(?<![A-Z0-9])${LETTER}{6}(?![A-Z0-9])`,
  `(?<![A-Z0-9])${LETTER}(?:[\\s\\p{Pd}._]*${LETTER}){5}(?![A-Z0-9])`,
].map((pattern) => new RegExp(pattern, "u"));

const gameChoice = typedById("game", HTMLSelectElement);

/**
 * The room's code in whatever was typed or pasted, such as `kxw-prt`, a sentence with a link in it, or the
 * `tictactoe join` command.
 * @param {string} text
 */
function findCode(text) {
  // Some keyboards type full-width letters, and chat programs add invisible characters.
  const visible = text.normalize("NFKC").replace(/\p{Cf}/gu, "");
  const found = CODE_PATTERNS.map((pattern) => visible.toUpperCase().match(pattern)?.[0]).find(Boolean);
  return found?.replace(/[^A-Z]/g, "");
}

/**
 * Shows the lobby in place of any room.
 * @param {string} problem Why the visitor isn't in a room, or nothing.
 * @param {string} code What the visitor asked for, which is put in the field so that they can correct it.
 */
export function showLobby(problem, code) {
  byId("loading").hidden = byId("table").hidden = true;
  byId("lobby").hidden = false;
  setText("lobby-problem", problem);
  inputById("code").value ||= code;
  if (gameChoice.length === 0) offerGames();
}

/** Shows the form that makes a room, if the server lists any game for it. A host's server lists none. */
async function offerGames() {
  /** @type {{ game: string, title: string, description: string }[]} */
  const games = await fetch(urlOf("games.json"))
    .then((response) => response.json())
    .catch(() => []);
  gameChoice.replaceChildren(...games.map(({ game, title }) => new Option(title, game)));
  const describe = () => setText("about", games[gameChoice.selectedIndex]?.description ?? "");
  gameChoice.onchange = describe;
  describe();
  byId("create").hidden = games.length === 0;
}

/** @param {(game: string, name: string) => void} create Called when the visitor asks for a new room. */
export function onCreate(create) {
  byId("create").onsubmit = (event) => {
    event.preventDefault();
    const name = readName("maker", []);
    if (name === null) return;
    ignoreForAMoment(byId("create"));
    create(gameChoice.value, name);
  };
}

byId("enter").onsubmit = (event) => {
  event.preventDefault();
  const code = findCode(inputById("code").value);
  if (code) location.assign(urlOf(code));
  else setText("lobby-problem", "That holds no room's code. A code is six letters with no vowel, such as KXWPRT.");
};
