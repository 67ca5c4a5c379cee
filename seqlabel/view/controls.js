// Applies each control of the page's form. The page is whole without them.
const form = document.forms[0];
const all = (selector) => document.querySelectorAll(selector);

function switchLayer({ value, checked }) {
  for (const piece of all(`i.${value}`)) piece.classList.toggle("off", !checked);
}

function markDoubts({ valueAsNumber: least }) {
  form.elements.least.value = least.toFixed(2);
  for (const each of all('[style*="--score"]')) {
    each.classList.toggle("doubtful", Number(each.style.getPropertyValue("--score")) < least);
  }
}

function filterErrors() {
  const kind = form.elements.kind.value;
  const label = form.elements.label.value;
  let shown = 0;
  for (const row of all("tbody tr")) {
    const hasKind = !kind || row.dataset.kind === kind;
    const hasLabel = !label || row.dataset.labels.split(" ").includes(label);
    row.hidden = !(hasKind && hasLabel);
    shown += !row.hidden;
  }
  form.elements.shown.value = kind || label ? `${shown.toLocaleString("en")} shown` : "";
}

const actions = { layer: switchLayer, doubt: markDoubts, kind: filterErrors, label: filterErrors };
form.addEventListener("input", ({ target }) => actions[target.name](target));
