// A link opens the closed sections around its target.

function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  for (let one = target; one; one = one.parentElement) {
    if (one instanceof HTMLDetailsElement) one.open = true;
  }
  // A row needs its table's headings, and what lies around it.
  target?.scrollIntoView({ block: target.closest("tr") ? "center" : "start" });
}

// Until then, the browser keeps scrolling to the target in its own way.
addEventListener("load", () => requestAnimationFrame(reveal));
addEventListener("hashchange", reveal);
// The address does not change if the target is the last one again.
addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a")?.href === location.href) reveal();
});
