/** The texts of a form. They outlive a reload of the tab, and a replacement can be undone. */
class Draft {
  constructor(form) {
    this.form = form;
    this.areas = [...form.querySelectorAll("textarea")];
    this.offer = form.querySelector(".undo");
    this.key = `referee ${form.getAttribute("action")}`;
    this.earlier = [];
    this.isStored = true;
    const examples = [...form.querySelectorAll("[data-example]")].map((it) => JSON.parse(it.dataset.example));
    this.examples = new Set(examples.flatMap(Object.values));
    this.restore();
    for (const area of this.areas) {
      // Other text may be of another format than the file's name says.
      area.addEventListener("input", () => this.put({ [`${area.name}_name`]: "" }));
    }
    this.offer.querySelector("button").addEventListener("click", () => this.undo());
    form.addEventListener("input", () => this.store());
    addEventListener("beforeunload", (event) => this.isStored || event.preventDefault());
  }

  replace(fields) {
    const old = Object.fromEntries(Object.keys(fields).map((name) => [name, this.form.elements[name].value]));
    const isLost = ({ name, value }) => name in fields && value !== fields[name] && value.trim() && !this.examples.has(value);
    if (this.areas.some(isLost)) this.earlier.push(old);
    this.change(fields);
  }

  undo() {
    this.change(this.earlier.pop());
    if (this.offer.hidden) this.areas[0].focus();
  }

  change(fields) {
    this.put(fields);
    this.form.dispatchEvent(new Event("input"));
  }

  put(fields) {
    for (const [name, value] of Object.entries(fields)) {
      const field = this.form.elements[name];
      if (field.type === "checkbox") field.checked = value === field.value;
      else field.value = value;
    }
    for (const area of this.areas) {
      area.closest(".editor").querySelector(".file-name").textContent = this.form.elements[`${area.name}_name`].value;
    }
    this.offer.hidden = !this.earlier.length;
  }

  /** The browser may refuse a large text. Leaving the page then asks first. */
  store() {
    try {
      sessionStorage.removeItem(this.key);
      sessionStorage.setItem(this.key, JSON.stringify({ fields: fieldsOf(this.form), earlier: this.earlier }));
      this.isStored = true;
    } catch {
      this.isStored = false;
    }
  }

  restore() {
    try {
      const { fields = {}, earlier = [] } = JSON.parse(sessionStorage.getItem(this.key)) ?? {};
      this.earlier = earlier;
      this.put(fields);
    } catch {
      // A browser that keeps nothing has nothing to restore.
    }
  }
}
