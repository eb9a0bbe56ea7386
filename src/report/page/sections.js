// The report's other moving parts: verdicts, folded sections, pictures, and the buttons that export.

import { picture } from "viewer/board.js";
import { element, find, findAll } from "viewer/dom.js";
import { chartButtons, copyButton, copyTextButton } from "viewer/export.js";

for (const variant of findAll(document, ".variant:has(.verdict-player)")) {
  const chooser = find(variant, ".verdict-player", HTMLSelectElement);
  const names = new Map([...chooser.options].map((option) => [option.value, option.text]));
  const showVerdicts = () => {
    for (const verdict of findAll(variant, ".verdicts li")) {
      const players = verdict.dataset.players?.split(" ") ?? [];
      const counts = verdict.dataset.counts?.split("–") ?? [];
      if (players[1] === chooser.value) for (const both of [players, counts]) both.reverse();
      verdict.hidden = players[0] !== chooser.value;
      verdict.dataset.heading = `${counts.join("–")} against ${names.get(players[1])}`;
    }
  };
  chooser.addEventListener("change", showVerdicts);
  for (const name of findAll(variant, "a[data-player]")) {
    name.addEventListener("click", () => {
      chooser.value = name.dataset.player ?? "";
      showVerdicts();
    });
  }
  showVerdicts();
}

for (const link of findAll(document, ".problems a", HTMLAnchorElement)) {
  link.addEventListener("click", () => (find(document, link.hash, HTMLDetailsElement).open = true));
}

// In the workbench it takes that page's colours.
addEventListener("message", ({ data }) => document.documentElement.classList.toggle("dark", data?.isDark === true));

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const folded = findAll(document, "details:not([open])", HTMLDetailsElement);
  for (const details of folded) details.open = true;
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});

for (const figure of findAll(document, "figure[data-picture]")) {
  figure.replaceWith(picture(JSON.parse(figure.dataset.picture ?? "")));
}

// A chart's first drawing is its wide one, which is saved whichever is on show.
for (const chart of findAll(document, ".chart")) {
  const { name = "chart", caption } = chart.dataset;
  chart.append(chartButtons(name, () => find(chart, "svg", SVGSVGElement), caption));
}

for (const table of findAll(document, "#paste dd")) {
  const { markdown = "", latex = "" } = table.dataset;
  const buttons = [copyTextButton("Copy Markdown", markdown), copyTextButton("Copy LaTeX", latex)];
  table.append(element("div", { className: "export" }, ...buttons));
}

for (const box of findAll(document, ".scroll:has(> table)")) {
  const holder = document.createElement("div");
  holder.className = "table";
  box.replaceWith(holder);
  holder.append(
    box,
    copyButton(() => find(box, "table", HTMLTableElement)),
  );
}
