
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
    node.addEventListener("focus", () => select(node));
  }

  // A drawing that is too wide shrinks while it can still be read, and else starts at its root.
  const drawing = plan.querySelector(".drawing");
  plan.querySelector("input").checked = drawing.clientWidth > 0.75 * drawing.scrollWidth;
  const root = nodes[0].getBoundingClientRect();
  drawing.scrollLeft = root.left - drawing.getBoundingClientRect().left - (drawing.clientWidth - root.width) / 2;
}
