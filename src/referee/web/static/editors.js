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
  for (const editor of form.querySelectorAll(".editor")) setUpEditor(editor, task);
  for (const button of form.querySelectorAll("[data-example]")) {
    button.addEventListener("click", () => {
      const example = JSON.parse(button.dataset.example);
      for (const area of form.querySelectorAll("textarea")) fill(area, example[area.name], "");
      form.requestSubmit();
    });
  }
}

function setUpEditor(editor, task) {
  const area = editor.querySelector("textarea");
  const picker = editor.querySelector("[type=file]");

  async function load(file) {
    const most = Number(area.form.dataset.mostMegabytes);
    task.cancel();
    if (file.size > most * 1e6) {
      return task.fail(`${file.name} is over ${most} MB. Use the command line for it.`);
    }
    try {
      // Replacing the bytes that are not UTF-8 could make two names one.
      fill(area, new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer()), file.name);
    } catch {
      task.fail(`${file.name} is not UTF-8 text. Unpack or convert it, or use the command line.`);
    }
  }

  editor.querySelector("button").addEventListener("click", () => picker.click());
  picker.addEventListener("input", (event) => event.stopPropagation());
  picker.addEventListener("change", async () => {
    if (picker.files.length) await load(picker.files[0]);
    picker.value = "";
  });
  // Other text may be of another format than the file's name says.
  area.addEventListener("input", () => nameFile(area, ""));
  editor.addEventListener("dragover", () => editor.classList.add("receiving"));
  editor.addEventListener("dragleave", () => editor.classList.remove("receiving"));
  editor.addEventListener("drop", ({ dataTransfer }) => {
    editor.classList.remove("receiving");
    if (dataTransfer.files.length > 1) task.fail("Drop one file on each box.");
    else if (dataTransfer.files.length) load(dataTransfer.files[0]);
  });
}

function fill(area, text, name) {
  area.value = text;
  area.dispatchEvent(new Event("input", { bubbles: true }));
  nameFile(area, name);
}

function nameFile(area, name) {
  area.form.elements[`${area.name}_name`].value = name;
  area.closest(".editor").querySelector(".file-name").textContent = name;
}

// The browser would leave the page to show a dropped file.
for (const kind of ["dragover", "drop"]) {
  addEventListener(kind, (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}
document.querySelectorAll("form:has(.editor)").forEach(setUpWorkbench);
