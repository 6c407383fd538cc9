// Keeps receipts and the strip of approvals true: they follow the news, and count down while they wait.

const approvals = document.getElementById("approvals");
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const refresh = (element) => element?.dispatchEvent(new Event("refresh"));

// News can overtake the receipt that it is about.
const changedUnseen = new Set();

document.body.addEventListener("news:call-changed", ({ detail }) => {
  const shown = all(`.receipt[data-call="${detail.call}"]`);
  changedUnseen.add(detail.call);
  setTimeout(() => changedUnseen.delete(detail.call), 60_000);
  shown.forEach(refresh);
  if (detail.approval) refresh(approvals);
});

document.body.addEventListener("htmx:beforeRequest", ({ target }) => changedUnseen.delete(target.dataset.call));

for (const name of ["news:opened", "news:connected"]) {
  document.body.addEventListener(name, () => [...all(".receipt[data-unsettled]"), approvals].forEach(refresh));
}

// A refresh should not shut the details that someone is reading, nor lose the keyboard's place.
document.body.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.matches(".receipt:has(details[open])")) {
    detail.serverResponse = detail.serverResponse.replace("<details>", "<details open>");
  }
  if (detail.target.matches(".receipt:focus-within")) {
    detail.serverResponse = detail.serverResponse.replace("<summary>", "<summary autofocus>");
  }
});

// The strip pushes in above whatever a finger was about to press, and that press must not open a door.
const ARMING = 600;

approvals?.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const waiting = (html) => String(html.match(/data-waiting="[^"]*"/g));
  if (waiting(detail.serverResponse) === waiting(approvals.innerHTML)) detail.shouldSwap = false;
});

approvals?.addEventListener("htmx:afterSwap", () => {
  for (const button of all("button", approvals)) {
    button.disabled = true;
    setTimeout(() => (button.disabled = false), ARMING);
  }
});

/** Call after adding receipts to the page by any means but htmx. */
export function watchReceipts() {
  all(".receipt[data-unsettled]").filter(({ dataset }) => changedUnseen.has(dataset.call)).forEach(refresh);
  // One pair of buttons is enough.
  for (const row of all("[data-waiting]")) {
    row.hidden = Boolean(document.querySelector(`#turns .receipt[data-call="${row.dataset.waiting}"]`));
  }
  countDown();
}

function countDown() {
  for (const timer of all("[role=timer][data-seconds]")) {
    timer.ends ??= Date.now() + timer.dataset.seconds * 1000;
    const left = Math.max(0, Math.ceil((timer.ends - Date.now()) / 1000));
    const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    timer.textContent = timer.dataset.wording.replace("{time}", time);
    if (left === 0) {
      delete timer.dataset.seconds;
      refresh(timer.closest(".receipt, #approvals"));
    }
  }
}

document.body.addEventListener("htmx:afterSettle", watchReceipts);
setInterval(countDown, 1000);
countDown();
