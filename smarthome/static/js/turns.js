// The conversation on the page. Its HTML is made and cleaned by the server.

import { watchReceipts } from "./receipts.js";

const list = document.getElementById("turns");
const all = (selector) => [...list.querySelectorAll(selector)];
const find = (turn) => document.getElementById(`turn-${turn}`);

export const conversation = () => list.dataset.conversation || null;
export const running = () => all(".turn[data-running]").map(({ dataset }) => dataset.turn);
export const ended = () => all(".turn:not([data-running])").slice(-50).map(({ dataset }) => dataset.turn);
export const audioOf = (turn) => find(turn).dataset.audio;
export const scrollToEnd = () => document.getElementById("scroller").scrollTo(0, 0);

/** Returns the turn's element, unless the page already had that turn whole. */
export function show(frame) {
  if (!conversation()) {
    list.dataset.conversation = frame.conversation;
    history.replaceState(null, "", `${list.dataset.address}${frame.conversation}/`);
  }
  const before = find(frame.turn);
  if (frame.conversation !== conversation() || (before && !("running" in before.dataset))) return null;

  const parsed = Object.assign(document.createElement("template"), { innerHTML: frame.html });
  const element = parsed.content.firstElementChild;
  if (before && frame.running) element.querySelector(".prose").replaceWith(before.querySelector(".prose"));
  if (before) before.replaceWith(element);
  else list.insertBefore(element, all(".turn").find(({ dataset }) => dataset.created > element.dataset.created) ?? null);
  htmx.process(element);
  watchReceipts();
  showControls();
  return element;
}

export function showProse({ turn, html }) {
  const element = find(turn);
  if (element && "running" in element.dataset) element.querySelector(".prose").innerHTML = html;
}

/** Only the latest turn has live controls, so a long conversation costs no more than a short one. */
function showControls() {
  const latest = all(".turn").at(-1);
  for (const control of all(".live-control")) {
    const { source } = control.dataset;
    delete control.dataset.source;
    control.lang = document.documentElement.lang; // and not that of the message
    if (!latest.contains(control)) control.remove();
    else if (source) htmx.ajax("GET", source, { source: control, target: control });
  }
}

showControls();
watchReceipts();
