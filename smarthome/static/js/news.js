// The household's news, as events on <body>: `devices.changed` arrives as `news:devices-changed`, with the item as
// its detail. `news:connected` follows a reconnection, when a page may have missed something.

import { connect } from "./socket.js";
import { toast } from "./toasts.js";

let hasDropped = false;

function announce(name, detail) {
  document.body.dispatchEvent(new CustomEvent(`news:${name}`, { detail }));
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
    hasDropped = true;
    delete document.body.dataset.live;
  },
});
