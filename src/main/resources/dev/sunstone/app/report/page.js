for (const plan of document.querySelectorAll(".plan")) {
  const nodes = plan.querySelectorAll(".node");
  const select = (chosen) => {
    for (const node of nodes) node.setAttribute("aria-pressed", node === chosen);
    for (const details of plan.querySelectorAll(".details > div")) {
      details.hidden = details.dataset.node !== chosen.dataset.node;
    }
  };
  for (const node of nodes) {
    node.addEventListener("click", () => select(node));
    node.addEventListener("keydown", (event) => {
      if (event.key === " " || event.key === "Enter") {
        event.preventDefault();
        select(node);
      }
    });
  }

  // A drawing that is too wide shrinks while it can still be read, and else starts at its root.
  plan.closest("details").addEventListener("toggle", () => {
    const drawing = plan.querySelector(".drawing");
    plan.querySelector("input").checked = drawing.clientWidth > 0.75 * drawing.scrollWidth;
    const root = nodes[0].getBoundingClientRect();
    drawing.scrollLeft = root.left - drawing.getBoundingClientRect().left - (drawing.clientWidth - root.width) / 2;
  }, { once: true });
}

// On the map, all fades but the ways into and out of the chosen model.
const models = [...document.querySelectorAll(".model")];
const edges = [...document.querySelectorAll(".map .edge")];
const trace = (chosen) => {
  const kept = new Set(chosen ? [chosen] : [...models, ...edges]);
  for (const [near, far] of chosen ? [["from", "to"], ["to", "from"]] : []) {
    const reached = new Set([chosen.dataset.model]);
    for (const number of reached) {
      for (const edge of edges.filter((each) => each.dataset[near] === number)) {
        reached.add(edge.dataset[far]);
        kept.add(edge).add(models[edge.dataset[far]]);
      }
    }
  }
  for (const part of [...models, ...edges]) part.classList.toggle("dimmed", !kept.has(part));
};
for (const model of models) {
  for (const type of ["pointerenter", "focus"]) model.addEventListener(type, () => trace(model));
  for (const type of ["pointerleave", "blur"]) model.addEventListener(type, () => trace(null));
}

const unfold = (hash) => {
  const target = document.getElementById(hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
};
unfold(location.hash);
addEventListener("hashchange", () => unfold(location.hash));
addEventListener("click", (event) => unfold(event.target.closest("a")?.getAttribute("href") ?? ""));

// Paper cannot be unfolded. Ports with no weight stay one line each.
let folded = [];
addEventListener("beforeprint", () => {
  folded = document.querySelectorAll("details:not([open], .operators, .step, .unscored)");
  for (const details of folded) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of folded) details.open = false;
});
