// The household's news, as events on <body>: `devices.changed` arrives as `news:devices-changed`, with the item as
// its detail. `news:connected` follows a reconnection, when a page may have missed something.

import { connect } from "./socket.js";
import { toast } from "./toasts.js";

let hasDropped = false;

function announce(name, detail) {
  document.body.dispatchEvent(new CustomEvent(`news:${name}`, { detail }));
}

async function reloadIfSignedOut() {
  const response = await fetch("/calls/waiting/", { method: "HEAD", redirect: "manual" }).catch(() => null);
  if (response?.type === "opaqueredirect" || response?.status === 403) location.reload();
}

connect("/ws/news/", {
  onMessage(news) {
    if (news.type === "notification") toast(news.text, "warning");
    announce(news.type.replaceAll(".", "-"), news);
  },
  onOpen() {
    document.body.dataset.live = "";
    announce(hasDropped ? "connected" : "opened");
  },
  onClose() {
    // A browser does not say why a socket was refused, so ask in another way whether the session has ended.
    if (!("live" in document.body.dataset)) reloadIfSignedOut();
    hasDropped = true;
    delete document.body.dataset.live;
  },
});
