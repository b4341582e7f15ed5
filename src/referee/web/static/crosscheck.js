const DIRECTIONS = {
  understated: "understated",
  overstated: "overstated",
  "other-status": "another status",
  "other-point": "another point",
};
const SIDES = { solver: "the solver", oracle: "the enumeration" };

/** The Cross-check part: a square for each problem, and the disagreements to choose from. */
class Board {
  constructor(panel) {
    const find = (selector) => panel.querySelector(selector);
    this.form = find("form");
    this.failure = find(".result");
    this.banner = find(".board .banner");
    this.disputes = find(".disputes");
    this.choices = find(".choices");
    this.hearing = find(".hearing");
    this.squares = [...panel.querySelectorAll(".squares i")];
    this.seeds = new Map([...panel.querySelectorAll("[data-seed]")].map((it) => [it.dataset.seed, it]));
    new Task(this.form, this);
    this.form.addEventListener("change", () => this.form.requestSubmit());
  }

  begin() {
    this.plant = this.form.elements.plant.value;
    this.done = 0;
    this.directions = new Map();
    this.convictions = new Map();
    for (const square of this.squares) Object.assign(square, { className: "", title: "", onclick: null });
    for (const seed of this.seeds.values()) seed.querySelector("span").textContent = "";
    this.failure.replaceChildren();
    this.choices.replaceChildren();
    this.hearing.replaceChildren(
      element("p", { class: "empty" }, "Choose a disagreement, or a red square, to see who is wrong."),
    );
    this.disputes.hidden = true;
    this.announce("waiting", "Starting…", "Each square is one problem.");
  }

  receive(event) {
    const seed = this.seeds.get(String(event.seed));
    const squares = seed.querySelector(".squares");
    const square = squares.children[event.index];
    this.done += 1;
    square.className = event.direction ? "disputed" : "agreed";
    if (event.direction) this.addDispute(event, square);
    const agreed = squares.getElementsByClassName("agreed").length;
    seed.querySelector("span").textContent = `${agreed} of ${event.index + 1} agree`;
    this.tell("waiting", " so far", `of ${grouped(this.squares.length)}.`);
  }

  end(finished) {
    if (finished) {
      const planted = this.plant ? ` The planted ${this.plant} was not caught.` : "";
      const scope = `over ${this.seeds.size} seeds. That speaks for these problems, and no others.`;
      this.tell("verified", "", scope + planted);
      return `Done: ${this.banner.firstElementChild.textContent}`;
    }
    this.tell("incomplete", " before it was stopped", `of ${grouped(this.squares.length)}.`);
  }

  addDispute({ seed, index, direction, convicted, html }, square) {
    const count = (tally, key) => tally.set(key, (tally.get(key) ?? 0) + 1);
    count(this.directions, DIRECTIONS[direction]);
    for (const side of convicted) count(this.convictions, SIDES[side]);
    const title = `Seed ${seed}, problem ${index}`;
    const radio = element("input", { type: "radio", name: "dispute" });
    const how = element("span", { class: "quiet" }, DIRECTIONS[direction]);
    radio.addEventListener("change", () => {
      for (const other of this.squares) other.classList.toggle("chosen", other === square);
      this.hearing.innerHTML = html;
    });
    this.choices.append(element("label", {}, radio, title, how));
    this.disputes.hidden = false;
    square.title = title;
    square.onclick = () => {
      radio.click();
      radio.focus();
      this.hearing.scrollIntoView({ block: "nearest" });
    };
  }

  /** `tone` and `scope` apply while all agree; a disagreement is red whatever follows. */
  tell(tone, when, scope) {
    const disputed = this.choices.childElementCount;
    const done = grouped(this.done);
    if (!disputed) {
      return this.announce(tone, `${done} of ${done} agree${when}`, `${done} problems ${scope}`);
    }
    const directions = [...this.directions].map(([way, n]) => `${grouped(n)} ${way}`).join(", ");
    const guilty = [...this.convictions].map(([side, n]) => `${side} on ${grouped(n)}`).join(" and ");
    this.announce(
      "refuted",
      `${grouped(disputed)} of ${done} disagree${when}`,
      `The solver's optimum against the enumeration's: ${directions}. ` +
        `Substitution convicts ${guilty || "neither side"}.`,
    );
  }

  announce(tone, headline, text) {
    this.banner.dataset.tone = tone;
    this.banner.firstElementChild.textContent = headline;
    this.banner.lastElementChild.textContent = text;
  }
}

new Board(document.getElementById("cross-check-panel"));
