"use strict";
// Without this script, each sentence's link leads to its card at the end of the page.
const root = document.documentElement;
const shown = document.getElementById("shown");
const filter = document.getElementById("filter");
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const ATTENTION = ".probe:is(.fault, .warning, .edited)";
let current = null;

root.classList.add("scripted");

function select(id) {
  if (id === current) return;
  current = id;
  all(".selected").forEach((element) => element.classList.remove("selected"));
  root.classList.toggle("selecting", Boolean(id));
  shown.replaceChildren();
  if (!id) return;
  all(`[data-card="${id}"]`).forEach((element) => element.classList.add("selected"));
  const card = document.getElementById(id).cloneNode(true);
  [card, ...all("[id]", card)].forEach((element) => element.removeAttribute("id"));
  shown.append(card);
  shown.scrollTop = 0;
}

const probeOf = (id) => document.querySelector(`.probe[data-card="${id}"]`);

function visit(probe) {
  probe.focus({ preventScroll: true });
  select(probe.dataset.card);
  probe.scrollIntoView({ block: "nearest" });
}

function step(direction) {
  const probes = all(root.classList.contains("filtered") ? ATTENTION : ".probe");
  const at = probes.findIndex((probe) => probe.dataset.card === current);
  if (probes.length) visit(probes.at(at < 0 ? Math.min(direction, 0) : (at + direction) % probes.length));
}

function close() {
  if (current) probeOf(current).focus({ preventScroll: true });
  select(null);
}

// A block stays if it needs attention, and so do the headings above it.
function applyFilter(on) {
  filter.setAttribute("aria-pressed", on);
  root.classList.toggle("filtered", on);
  let depthWanted = 0;
  for (const block of all("article > *").reverse()) {
    const depth = Number(/^H(\d)$/.exec(block.tagName)?.[1] ?? 7);
    const stays = Boolean(block.querySelector(ATTENTION)) || depth < depthWanted;
    if (stays) depthWanted = depth;
    block.classList.toggle("passed", !stays);
  }
  for (const item of all("article :is(li, tbody tr)")) {
    item.classList.toggle("passed", !item.querySelector(ATTENTION));
  }
  if (on && current && !probeOf(current).matches(ATTENTION)) select(null);
}

document.addEventListener("click", (event) => {
  const part = event.target.closest("[data-card]");
  const leavesThePage = event.target.closest("a[href]:not([href^='#'])");
  if (!part || leavesThePage || event.target.closest(".footnote-ref")) return;
  event.preventDefault();
  // Someone who drags across the words wants to copy them.
  if (getSelection().isCollapsed || part.matches(".probe")) visit(probeOf(part.dataset.card));
});

document.addEventListener("focusin", (event) => {
  if (event.target.matches(".probe:focus-visible")) select(event.target.dataset.card);
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") close();
  if (event.key === "j" || event.key === "k") step(event.key === "j" ? 1 : -1);
  if (event.key === "Enter" && event.target.matches(".probe.selected")) {
    event.preventDefault();
    shown.querySelector("figcaption a")?.focus();
  }
});

filter.addEventListener("click", () => applyFilter(!root.classList.contains("filtered")));
document.getElementById("previous").addEventListener("click", () => step(-1));
document.getElementById("next").addEventListener("click", () => step(1));
document.getElementById("close").addEventListener("click", close);
