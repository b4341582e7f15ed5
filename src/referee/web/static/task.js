/** A form's values. A box that is not ticked says so too. */
function fieldsOf(form) {
  const off = [...form.querySelectorAll("[data-off]")].map((box) => [box.name, box.dataset.off]);
  return Object.fromEntries([...off, ...new FormData(form)]);
}

/**
 * A form whose work the server does. `view` hears of it by `begin()`, `receive(event)` and
 * `end(finished)`. Hanging up is what cancels the work, and a new request cancels the last.
 */
class Task {
  constructor(form, view) {
    this.form = form;
    this.view = view;
    this.status = form.querySelector("[role=status]");
    this.cancelButton = form.querySelector(".cancel");
    this.result = form.parentElement.querySelector(".result");
    this.cancelButton.addEventListener("click", () => this.cancel());
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.run();
    });
    addEventListener("keydown", (event) => event.key === "Escape" && this.cancel());
    form.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    });
  }

  async run() {
    this.cancel();
    const { signal } = (this.running = new AbortController());
    this.status.textContent = "Working…";
    this.cancelButton.hidden = false;
    this.view.begin();
    try {
      for await (const event of this.events(signal)) {
        if (signal.aborted) return;
        if (event.error) return this.fail(event.error);
        if (event.done) return this.end(true);
        this.view.receive(event);
      }
      this.fail("The server broke off its answer.");
    } catch (error) {
      if (!signal.aborted) this.fail(`The server did not answer. Is it still running? (${error})`);
    }
  }

  async *events(signal) {
    const response = await fetch(this.form.action, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(fieldsOf(this.form)),
      signal,
    });
    if (!response.ok) return yield await response.json();
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = (unfinished + chunk.value).split("\n");
      unfinished = lines.pop();
      yield* lines.map((line) => JSON.parse(line));
    }
  }

  cancel() {
    if (!this.running) return;
    this.running.abort();
    this.end(false);
    this.status.textContent = "Cancelled.";
  }

  fail(message) {
    this.end(false);
    const words = [element("h2", {}, "No result"), element("p", {}, message)];
    const banner = element("div", { class: "banner", "data-tone": "error" }, ...words);
    this.result.replaceChildren(element("section", { class: "card", role: "alert" }, banner));
    this.result.classList.remove("stale");
    this.result.scrollIntoView({ block: "nearest" });
  }

  end(finished) {
    this.running = null;
    if (document.activeElement === this.cancelButton) this.form.querySelector(".primary").focus();
    this.cancelButton.hidden = true;
    this.status.textContent = this.view.end(finished) ?? "";
  }
}
