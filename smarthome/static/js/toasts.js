// Short messages that float over the page.

const LINGER = 8_000;
const toasts = document.getElementById("toasts");

/** `tone` is "success", "warning" or "error". */
export function toast(text, tone) {
  if ([...toasts.children].some((shown) => shown.textContent === text)) return;
  const element = document.getElementById("toast").content.firstElementChild.cloneNode(true);
  element.querySelector("p").textContent = text;
  if (tone) element.classList.add(tone);
  toasts.append(element);
}

export function toastFailure(status) {
  const { unreachable, forbidden, gone, failed } = toasts.dataset;
  toast({ 0: unreachable, 403: forbidden, 404: gone }[status] ?? failed, "error");
}

toasts.addEventListener("click", ({ target }) => target.closest("button")?.parentElement.remove());

// The server adds toasts too. A warning stays until someone has seen it.
new MutationObserver(() => {
  for (const element of toasts.querySelectorAll(".toast:not(.warning)")) setTimeout(() => element.remove(), LINGER);
}).observe(toasts, { childList: true });
