// A click on a heading sorts its table by that column, and another click reverses the order.
for (const heading of document.querySelectorAll("table.sortable thead th")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  heading.addEventListener("click", () => {
    const body = heading.closest("table").tBodies[0];
    const first = heading.classList.contains("number") ? "descending" : "ascending";
    const other = first === "ascending" ? "descending" : "ascending";
    const order = heading.getAttribute("aria-sort") === first ? other : first;
    for (const each of heading.parentNode.cells) each.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", order);
    const sign = order === "ascending" ? 1 : -1;
    const compare = (...rows) => {
      const [a, b] = rows.map(row => row.cells[heading.cellIndex]);
      if (!a.textContent || !b.textContent) return !a.textContent - !b.textContent;
      if ("value" in a.dataset) return sign * (a.dataset.value - b.dataset.value);
      return sign * a.textContent.localeCompare(b.textContent, undefined, { numeric: true });
    };
    body.append(...[...body.rows].sort(compare));
  });
}
