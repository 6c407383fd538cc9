// Messages that the server has not yet acknowledged. They survive a reload, and each keeps its id, by which the
// server runs it at most once however often it is sent.

// After this long a person has stopped expecting the lamp to move, so the message waits to be asked for again.
const FRESH_FOR = 15_000;

const list = document.getElementById("outbox");
const { person } = document.getElementById("turns").dataset;
const storageKey = () => `outbox:${person}:${location.pathname}`;

let storedAt = storageKey();
let waiting = JSON.parse(sessionStorage.getItem(storedAt)) ?? [];
const onTheWire = new Set();
let onResend;

const isFresh = ({ since }) => Date.now() - since < FRESH_FOR;

// crypto.randomUUID is missing over plain HTTP.
const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export function add(message) {
  const id = newId();
  waiting.push({ message: { ...message, id }, since: Date.now() });
  changed();
  return id;
}

/** Returns the message, if it was here. */
export function remove(id) {
  const entry = waiting.find(({ message }) => message.id === id);
  waiting = waiting.filter((each) => each !== entry);
  onTheWire.delete(id);
  if (entry) changed();
  return entry?.message;
}

export function flush(conversation, send) {
  // The first message makes the conversation, which the rest must wait to learn.
  for (const { message } of waiting.filter(isFresh).slice(0, conversation ? undefined : 1)) {
    if (!onTheWire.has(message.id) && send({ ...message, conversation })) onTheWire.add(message.id);
  }
}

/** Returns the ids of the messages that are too old to send again unasked. */
export function reconnected() {
  onTheWire.clear();
  return waiting.filter((entry) => !isFresh(entry)).map(({ message }) => message.id);
}

export function whenResent(listener) {
  onResend = listener;
}

function changed() {
  sessionStorage.removeItem(storedAt);
  storedAt = storageKey();
  if (waiting.length) sessionStorage.setItem(storedAt, JSON.stringify(waiting));
  list.replaceChildren(...waiting.map(bubbleFor));
}

function bubbleFor(entry) {
  const bubble = document.getElementById("unsent").content.firstElementChild.cloneNode(true);
  bubble.querySelector(".said").textContent = entry.message.text;
  setTimeout(() => (bubble.querySelector(".doubt").hidden = false), entry.since + FRESH_FOR - Date.now());
  bubble.querySelector("[data-discard]").onclick = () => remove(entry.message.id);
  bubble.querySelector("[data-resend]").onclick = () => {
    entry.since = Date.now();
    onTheWire.delete(entry.message.id);
    changed();
    onResend();
  };
  return bubble;
}

changed();
