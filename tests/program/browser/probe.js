// Runs before each page under test. It gives the page a made-up clock and timers that a test can hold, so that no test
// depends on how fast the machine is. It also counts the page's clicks and sockets.

const real = {
  now: performance.now.bind(performance),
  setTimeout: setTimeout.bind(window),
};
const probe = { clicks: 0, sockets: 0 };
window.probe = probe;

// The clock, by which the page ignores a tap that comes too soon.

const THOUGHT_MS = 1000;
let [skippedMs, stoppedAt] = [0, null];
performance.now = () => (stoppedAt ?? real.now()) + skippedMs;

probe.stopClock = () => {
  skippedMs += THOUGHT_MS;
  stoppedAt ??= real.now();
};
probe.startClock = () => {
  stoppedAt = null;
};
// This listener runs before the page's, so each click seems to come after a second's thought.
addEventListener(
  "click",
  () => {
    probe.clicks++;
    if (stoppedAt === null) skippedMs += THOUGHT_MS;
  },
  { capture: true },
);

// The timers, by which the page checks and replaces its connection.

/** The timers that have yet to fire, by id. While they are held, `heldAt` is the time that they go by. */
const timers = new Map();
let [lastId, heldAt] = [0, null];

function fire(id) {
  const timer = timers.get(id);
  timers.delete(id);
  timer?.then();
}

/** Fires the timer after `delay` in real time, unless the timers have been held since. */
function arm(id, delay) {
  const timer = timers.get(id);
  real.setTimeout(() => heldAt === null && timers.get(id) === timer && fire(id), delay);
}

window.setTimeout = (then, delay) => {
  timers.set(++lastId, { then, dueAt: (heldAt ?? real.now()) + delay });
  arm(lastId, delay);
  return lastId;
};
window.clearTimeout = (id) => timers.delete(id);

probe.holdTimers = () => {
  heldAt ??= real.now();
};
probe.releaseTimers = () => {
  if (heldAt === null) return;
  for (const [id, { then, dueAt }] of timers) {
    timers.set(id, { then, dueAt: dueAt - heldAt + real.now() });
    arm(id, dueAt - heldAt);
  }
  heldAt = null;
};
/** Lets `millis` pass at once for the timers that are held. */
probe.runTimersFor = (millis) => {
  const end = heldAt + millis;
  for (;;) {
    const [id, timer] = [...timers].sort(([, one], [, other]) => one.dueAt - other.dueAt)[0] ?? [];
    if (!timer || timer.dueAt > end) break;
    heldAt = Math.max(heldAt, timer.dueAt);
    fire(id);
  }
  heldAt = end;
};

window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    probe.sockets++;
  }
};
