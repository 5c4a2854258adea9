// The messages that the page reads and sends. docs/reference/protocol.md describes them.

export interface View {
  type: "view";
  revision: number;
  seat: number | null;
  status: "waiting" | "ongoing" | "win" | "draw";
  turn: number | null;
  actor: number | null;
  winner: number | null;
  headline: string;
  last_step: string | null;
  news: string | null;
  series_result: string | null;
  title: string;
  goal: string;
  description: string;
  help: string[];
  terms: string[];
  board: Board;
  seats: Seat[];
  draws: number;
  first_to: number | null;
  watchers: number;
  clocks?: number[];
  can_take_back: boolean;
  can_offer_draw: boolean;
  can_ask_rematch: boolean;
  is_clock_running: boolean;
  proposal: { id: number; agreed: number[] } | null;
  proposal_text: string | null;
  can_answer: boolean;
  choices: { choice: string; label: string }[];
}

export interface Seat {
  name: string | null;
  connected: boolean;
  kind: string;
  claim_in?: number;
  is_host?: boolean;
  can_release?: boolean;
  side: string;
  wins: number;
  place: number;
  is_playing: boolean;
}

export interface Board {
  look: "grid" | "layers" | "regions" | "stones" | "rack" | "chequered";
  columns: string[];
  height: number;
  is_turned: boolean;
  panels: Panel[];
  cells: string;
  marks: Record<string, Mark>;
  legal: Moves[];
  last: number[];
  winning: number[];
  notes: { cell: number; kind: string; text: string }[];
}

export interface Panel {
  name: string | null;
  first: number;
  width: number;
  height: number;
  is_decided: boolean;
  winner: number | null;
}

export interface Mark {
  seat: number;
  name: string;
  glyph: string | null;
}

export interface Moves {
  from: number | null;
  choice: string | null;
  before: string;
  after: string;
  to: number[];
}

export interface Joined {
  type: "joined";
  room: string;
  token: string | null;
  link?: string;
}

export interface Refusal {
  type: "error";
  error: string;
  message: string;
}

export type Message = View | Joined | Refusal | { type: "host_left" | "pong" | "state" };

/** The first message on a connection. */
export interface Greeting {
  type: "create" | "join";
  game?: string;
  room?: string;
  name?: string;
  token?: string | null;
  new_token?: string;
  watch?: boolean;
}

/** What a player can do in a room. */
export type Action =
  | { type: "move"; move: string }
  | { type: "choose"; choice: string }
  | { type: "answer"; id: number; accept: boolean }
  | { type: "takeback"; new: true }
  | { type: "release"; seat: number }
  | { type: "draw" | "rematch" | "withdraw" | "resign" | "claim" };

/** An action, with the revision of the view in which it was chosen. */
export type Request = Action & { revision: number };
