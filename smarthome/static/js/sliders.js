// A device's sliders, on Home and under a receipt.

const on = (name, listener) => document.body.addEventListener(name, listener);

on("input", ({ target }) => {
  const readout = target.closest(".setting.range")?.querySelector(".readout");
  if (readout) readout.textContent = `${target.value} ${readout.dataset.unit}`;
});

// A slider waits a moment before it sends. Redrawing it then, or under a finger, would lose the command.
// The command's own news redraws it afterwards.
on("change", ({ target }) => target.closest(".setting.range")?.classList.add("unsent"));
on("htmx:beforeRequest", ({ target }) => target.matches(".setting.range") && target.classList.remove("unsent"));
on("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.matches(".control-body:has([type=range]:active, .unsent)")) detail.shouldSwap = false;
});
