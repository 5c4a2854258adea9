// The players' names: reading one from a field, and showing one in a sentence.

import { byId, inputById, newElement, setText, storage } from "./dom.js";

/**
 * What is left of a name when letter case, spaces and invisible characters are set aside.
 * @param {string} name
 */
function essence(name) {
  const visible = name.normalize("NFKC").replace(/[\s\p{Cc}\p{Default_Ignorable_Code_Point}]/gu, "");
  return visible.toLowerCase();
}

/**
 * The name in the field `id`, which is also stored to fill the field next time. If the name is blank or one of those
 * that are `taken`, this says so below the field and returns null.
 * @param {string} id
 * @param {string[]} taken
 */
export function readName(id, taken) {
  const name = inputById(id).value.trim();
  const namesake = taken.find((other) => essence(other) === essence(name));
  const problem =
    essence(name) === ""
      ? "Type a name, so that the others know who you are."
      : namesake && `${namesake} is here already. Choose another name.`;
  setText(`${id}-problem`, problem ?? "");
  if (problem) {
    inputById(id).focus();
    return null;
  }
  storage.set("name", name);
  return name;
}

/**
 * Sets an element's text to `sentences`, with dots between them. Where one begins with one of the `names`, that name is
 * an element of its own, which page.css shortens so that the rest has room.
 * @param {string} id
 * @param {string[]} sentences
 * @param {string[]} names
 */
export function setSentences(id, sentences, names) {
  if (byId(id).textContent === sentences.join(" · ")) return;
  const nodes = sentences.flatMap((sentence) => {
    const name = names.find((candidate) => `${sentence} `.startsWith(`${candidate} `));
    return name ? [" · ", newElement("bdi", "name", name), sentence.slice(name.length)] : [" · ", sentence];
  });
  byId(id).replaceChildren(...nodes.slice(1));
}

/**
 * The names of the players who have a seat.
 * @param {{ name: string | null }[]} seats
 */
export const namesAt = (seats) => seats.flatMap(({ name }) => name ?? []);

inputById("name").value = inputById("maker").value = storage.get("name") ?? "";
