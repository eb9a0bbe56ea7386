/* global Board, piecesAfter */
// The report's other moving parts: each variant's verdicts, and the folded sections.

for (const variant of document.querySelectorAll(".variant:has(.verdict-player)")) {
  const chooser = variant.querySelector(".verdict-player");
  const names = new Map([...chooser.options].map((option) => [option.value, option.text]));
  const showVerdicts = () => {
    for (const verdict of variant.querySelectorAll(".verdicts li")) {
      const [players, counts] = [verdict.dataset.players.split(" "), verdict.dataset.counts.split("–")];
      if (players[1] === chooser.value) for (const both of [players, counts]) both.reverse();
      verdict.hidden = players[0] !== chooser.value;
      verdict.dataset.heading = `${counts.join("–")} against ${names.get(players[1])}`;
    }
  };
  chooser.addEventListener("change", showVerdicts);
  for (const name of variant.querySelectorAll("a[data-player]")) {
    name.addEventListener("click", () => {
      chooser.value = name.dataset.player;
      showVerdicts();
    });
  }
  showVerdicts();
}

for (const link of document.querySelectorAll(".problems a")) {
  link.addEventListener("click", () => (document.querySelector(link.hash).open = true));
}

// In the workbench it takes that page's colours.
addEventListener("message", ({ data }) => document.documentElement.classList.toggle("dark", data?.isDark === true));

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const folded = [...document.querySelectorAll("details:not([open])")];
  for (const details of folded) details.open = true;
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});

for (const figure of document.querySelectorAll("figure[data-fen]")) {
  const { kind, size, fen, worse, better } = figure.dataset;
  const board = new Board(kind, Number(size), () => {});
  board.set(piecesAfter(board.geometry, fen, []), []);
  board.point({ worse, better });
  figure.prepend(board.node);
}
