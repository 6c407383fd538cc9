// The one message above the composer. The page holds each of them, already translated.

/** Shows the problem of this name, or none. `text` is the server's own wording, for the one named "told". */
export function showProblem(name, text) {
  for (const element of document.querySelectorAll("[data-problem]")) {
    element.hidden = element.dataset.problem !== name;
    if (text && !element.hidden) element.textContent = text;
  }
}
