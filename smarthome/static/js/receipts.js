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

// Someone reading the details should not have them shut by a refresh.
document.body.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.matches(".receipt:has(details[open])")) {
    detail.serverResponse = detail.serverResponse.replace("<details>", "<details open>");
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
