const PAGE_SIZE = 50;
const SHORT_PAGE_SIZE = 10;
const MOST_PRINTED = 5000;
const NUMERIC = new Set(["count", "seconds", "figure"]);
const collator = new Intl.Collator("en", { numeric: true });

const wordsOf = (text) => text.toLowerCase().split(/\s+/).filter(Boolean);
const hasAll = (text, words) => words.every((word) => text.includes(word));

/** What a printed list says of itself, since its filter is not printed. */
function printedOf(printed, matching, all, nouns) {
  const count = `${nouns} printed: ${grouped(printed)} of ${grouped(all)}.`;
  if (printed === all) return count;
  return `${count} ${printed < matching ? "Filter them to print the others." : "A filter hides the others."}`;
}

/** A table to filter and sort. Only one page of its rows is ever in the document. */
class DataTable {
  constructor(root) {
    const { columns, rows } = JSON.parse(root.querySelector("script").textContent);
    const label = root.dataset.label;
    this.pageSize = root.closest(".changes") ? SHORT_PAGE_SIZE : PAGE_SIZE;
    this.columns = columns;
    this.rows = rows.map((cells) => ({ cells, text: cells.join(" ").toLowerCase() }));
    this.search = element("input", {
      type: "search",
      placeholder: "Filter by any text",
      "aria-label": `Filter ${label.toLowerCase()}`,
    });
    this.menus = columns.flatMap((column, at) => (column.hasMenu ? [this.menu(column, at)] : []));
    this.headers = columns.map((column, at) => this.header(column, at));
    this.body = element("tbody");
    this.status = element("span", { class: "quiet", role: "status" });
    this.previous = this.turner("Previous", -1);
    this.next = this.turner("Next", 1);

    const filters = element("div", { class: "toolbar filters" }, this.search);
    filters.append(...this.menus.map((menu) => menu.select));
    filters.addEventListener("input", () => this.filter());
    const head = element("thead", {}, element("tr", {}, ...this.headers));
    const region = { class: "scroll", tabindex: 0, role: "region", "aria-label": label };
    root.replaceChildren(
      filters,
      element("div", region, element("table", {}, head, this.body)),
      element("div", { class: "toolbar" }, this.status, this.previous, this.next),
    );
    addEventListener("beforeprint", () => this.showForPrint());
    addEventListener("afterprint", () => this.show(this.page));
    this.filter();
  }

  menu(column, at) {
    const values = [...new Set(this.rows.map((row) => row.cells[at]))].filter(Boolean).sort();
    const select = element("select", { "aria-label": column.title });
    select.append(new Option(`Any ${column.title.toLowerCase()}`, ""));
    select.append(...values.map((value) => new Option(value, value)));
    return { select, at };
  }

  header(column, at) {
    const button = element("button", { type: "button" }, column.title);
    button.addEventListener("click", () => this.sort(at));
    // A browser repeats no button at the head of each printed page.
    const plain = element("span", {}, column.title);
    return element("th", { class: NUMERIC.has(column.style) ? "number" : column.style + "-heading" }, button, plain);
  }

  turner(title, step) {
    const button = element("button", { type: "button" }, title);
    button.addEventListener("click", () => this.show(this.page + step));
    return button;
  }

  sort(at) {
    const sign = this.headers[at].ariaSort === "ascending" ? -1 : 1;
    for (const header of this.headers) header.ariaSort = null;
    this.headers[at].ariaSort = sign > 0 ? "ascending" : "descending";
    const compare = NUMERIC.has(this.columns[at].style) ? (a, b) => a - b : collator.compare;
    this.rows.sort((first, second) => {
      const [a, b] = [first.cells[at], second.cells[at]];
      // Empty cells come last in both directions.
      return a === null || b === null ? (a === null) - (b === null) : sign * compare(a, b);
    });
    this.filter();
  }

  filter() {
    const words = wordsOf(this.search.value);
    const chosen = this.menus.filter(({ select }) => select.value);
    const demands = chosen.map(({ select, at }) => [at, select.value]);
    this.matches = this.rows.filter(
      ({ cells, text }) => demands.every(([at, value]) => cells[at] === value) && hasAll(text, words),
    );
    this.show(0);
  }

  show(page) {
    const count = this.matches.length;
    const last = Math.max(0, Math.ceil(count / this.pageSize) - 1);
    this.page = Math.max(0, Math.min(page, last));
    const start = this.page * this.pageSize;
    const shown = this.matches.slice(start, start + this.pageSize);
    this.body.replaceChildren(
      ...shown.map(({ cells }) => element("tr", {}, ...this.columns.map((c, at) => cell(c, cells[at])))),
    );
    this.status.textContent = count
      ? `${grouped(start + 1)} to ${grouped(start + shown.length)} of ${grouped(count)}`
      : "No row matches.";
    this.previous.hidden = this.next.hidden = last === 0;
    markDisabled(this.previous, this.page === 0);
    markDisabled(this.next, this.page === last);
  }

  /** Every page at once. Paper has no room for a detail beside its row, so it goes below. */
  showForPrint() {
    const shown = this.matches.slice(0, MOST_PRINTED);
    const last = this.columns.length - 1;
    const hasDetail = this.columns[last].style === "detail";
    const lines = shown.flatMap(({ cells }) => {
      const line = element("tr", {}, ...this.columns.map((c, at) => cell(c, cells[at])));
      if (!hasDetail) return [line];
      const detail = line.removeChild(line.lastChild);
      detail.colSpan = last;
      return cells[last] ? [line, element("tr", {}, detail)] : [line];
    });
    this.body.replaceChildren(...lines);
    this.status.textContent = printedOf(shown.length, this.matches.length, this.rows.length, "Rows");
  }
}

function cell({ style }, value) {
  if (value === null) return element("td");
  if (style === "tag") {
    return element("td", {}, element("span", { class: "tag", "data-tone": value }, value));
  }
  if (!NUMERIC.has(style)) return element("td", { class: style }, value);
  if (style === "figure") return element("td", { class: "number" }, value);
  const text = style === "seconds" ? value.toFixed(3) : grouped(Math.round(value));
  return element("td", { class: "number" }, text);
}

for (const root of document.querySelectorAll(".data-table")) new DataTable(root);
