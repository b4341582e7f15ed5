/** A long list of findings is filtered, and shown a page more at a time. */
function pageFindings(toolbar) {
  const list = toolbar.parentElement;
  const [search, status, more] = toolbar.children;
  const waiting = [...list.querySelectorAll("template")].map((template) => template.content);
  const all = [list, ...waiting].flatMap((holder) => [...holder.querySelectorAll("details")]);
  const shown = element("div");
  let texts;

  function show(count) {
    const words = wordsOf(search.value);
    if (words.length) texts ??= all.map((finding) => finding.textContent.toLowerCase());
    const matches = all.filter((_, at) => hasAll(texts?.[at], words));
    shown.replaceChildren(...matches.slice(0, count));
    status.textContent = `${grouped(shown.children.length)} of ${grouped(matches.length)}`;
    markDisabled(more, count >= matches.length);
  }

  list.replaceChildren(element("div", { class: "toolbar" }, search), shown, toolbar);
  search.addEventListener("input", () => show(PAGE_SIZE));
  more.addEventListener("click", () => show(shown.children.length + PAGE_SIZE));
  show(PAGE_SIZE);
}

async function copyCommand(button) {
  const command = button.previousElementSibling;
  // Where a browser withholds the clipboard, the command is at least selected.
  getSelection().selectAllChildren(command);
  await navigator.clipboard.writeText(command.textContent);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

document.querySelectorAll(".findings > .toolbar").forEach(pageFindings);
document.addEventListener("click", ({ target }) => {
  if (target.matches(".command button")) copyCommand(target);
});
