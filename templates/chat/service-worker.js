{% load static %}// Shows a page of our own when the server cannot be reached. It keeps these files and never anything else.

const OFFLINE = "{% url 'offline' %}";
const KEPT = [OFFLINE, "{% static 'css/app.css' %}", "{% static 'css/frame.css' %}", "{% static 'icons/icon.svg' %}"];

addEventListener("install", (event) => {
  skipWaiting();
  event.waitUntil(caches.open("offline").then((cache) => cache.addAll(KEPT)));
});

addEventListener("fetch", (event) => {
  const { request } = event;
  const standIn = request.mode === "navigate" ? OFFLINE : new URL(request.url).pathname;
  if (request.method === "GET" && KEPT.includes(standIn)) {
    event.respondWith(fetch(request).catch(() => caches.match(standIn, { ignoreVary: true })));
  }
});
