/** The Check and Solve parts: texts that are typed, dropped or opened, and their result. */
function setUpWorkbench(form) {
  const task = new Task(form, {
    begin: () => task.result.classList.add("stale"),
    // The server's templates have escaped all that came from the files.
    receive: ({ html }) => (task.result.innerHTML = html),
    end(finished) {
      if (!finished) return;
      task.result.classList.remove("stale");
      const first = task.result.querySelector(".banner, .heading");
      first.scrollIntoView({ block: "nearest" });
      return `Done: ${[...task.result.querySelectorAll("h2")].map((it) => it.innerText).join(", ")}`;
    },
  });

  // A verdict must never seem to be about a text that it was not given.
  form.addEventListener("input", () => {
    task.cancel();
    if (task.result.querySelector(".empty")) return;
    task.result.classList.add("stale");
    task.status.textContent = "Changed since this result.";
  });
  const draft = new Draft(form);
  for (const editor of form.querySelectorAll(".editor")) setUpEditor(editor, task, draft);
  for (const button of form.querySelectorAll("[data-example]")) {
    button.addEventListener("click", () => {
      const example = JSON.parse(button.dataset.example);
      const texts = draft.areas.flatMap(({ name }) => [[name, example[name]], [`${name}_name`, ""]]);
      draft.replace(Object.fromEntries(texts));
      form.requestSubmit();
    });
  }
}

function setUpEditor(editor, task, draft) {
  const area = editor.querySelector("textarea");
  const picker = editor.querySelector("[type=file]");

  async function load(file) {
    const most = Number(area.form.dataset.mostMegabytes);
    task.cancel();
    if (file.size > most * 1e6) {
      return task.fail(`${file.name} is over ${most} MB. Use the command line for it.`);
    }
    let text;
    try {
      // Replacing the bytes that are not UTF-8 could make two names one.
      text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
    } catch {
      return task.fail(`${file.name} is not UTF-8 text. Unpack or convert it, or use the command line.`);
    }
    if (!text.trim()) return task.fail(`${file.name} is empty, so the text in the box was kept.`);
    draft.replace({ [area.name]: text, [`${area.name}_name`]: file.name });
  }

  editor.querySelector("button").addEventListener("click", () => picker.click());
  picker.addEventListener("input", (event) => event.stopPropagation());
  picker.addEventListener("change", async () => {
    if (picker.files.length) await load(picker.files[0]);
    picker.value = "";
  });
  editor.addEventListener("dragover", () => editor.classList.add("receiving"));
  editor.addEventListener("dragleave", () => editor.classList.remove("receiving"));
  editor.addEventListener("drop", ({ dataTransfer }) => {
    editor.classList.remove("receiving");
    if (dataTransfer.files.length > 1) task.fail("Drop one file on each box.");
    else if (dataTransfer.files.length) load(dataTransfer.files[0]);
  });
}

// The browser would leave the page to show a dropped file.
for (const kind of ["dragover", "drop"]) {
  addEventListener(kind, (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}
document.querySelectorAll("form:has(.editor)").forEach(setUpWorkbench);
