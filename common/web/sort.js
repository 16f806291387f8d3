// A click on a table's heading sorts its rows, descending first. Empty cells stay last.
// A cell whose text does not tell its place, such as "1.2 G" or "new", has that in `data-order`.

/**
 * @param {string[]} texts
 * @param {boolean} areNumbers
 * @returns {(a: string, b: string) => number}
 */
function orderOf(texts, areNumbers) {
  const areAddresses = texts.every((text) => /^0x[0-9a-f]+$/.test(text));
  if (areAddresses) return (a, b) => Number(BigInt(a) - BigInt(b));
  if (areNumbers) return (a, b) => parseFloat(a) - parseFloat(b) || 0;
  return new Intl.Collator("en", { numeric: true }).compare;
}

addEventListener("click", ({ target }) => {
  const heading = target instanceof Element ? target.closest("th") : null;
  const table = heading?.closest("table");
  if (!table || !heading?.querySelector("button")) return;
  const sign = heading.ariaSort === "descending" ? 1 : -1;
  for (const other of table.rows[0].cells) other.ariaSort = null;
  heading.ariaSort = sign < 0 ? "descending" : "ascending";
  const rows = [...table.tBodies[0].rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, text: cell.dataset.order ?? cell.textContent.trim() };
  });
  const filled = rows.filter(({ text }) => text);
  const texts = filled.map(({ text }) => text);
  const order = orderOf(texts, heading.classList.contains("number"));
  filled.sort((a, b) => sign * order(a.text, b.text));
  table.tBodies[0].append(
    ...[...filled, ...rows.filter(({ text }) => !text)].map(({ row }) => row),
  );
});
