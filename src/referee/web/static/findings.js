const MOST_FINDINGS_PRINTED = 500;

/** A long list of findings is filtered, and shown a page more at a time. */
function pageFindings(toolbar) {
  const list = toolbar.parentElement;
  const [search, status, more] = toolbar.children;
  const waiting = [...list.querySelectorAll("template")].map((template) => template.content);
  const all = [list, ...waiting].flatMap((holder) => [...holder.querySelectorAll(".finding")]);
  const shown = element("div");
  let texts;

  function show(count) {
    const words = wordsOf(search.value);
    if (words.length) texts ??= all.map((finding) => finding.textContent.toLowerCase());
    const matches = all.filter((_, at) => hasAll(texts?.[at], words));
    shown.replaceChildren(...matches.slice(0, count));
    status.textContent = `${grouped(shown.children.length)} of ${grouped(matches.length)}`;
    markDisabled(more, count >= matches.length);
    return matches.length;
  }

  list.replaceChildren(element("div", { class: "toolbar filters" }, search), shown, toolbar);
  search.addEventListener("input", () => show(PAGE_SIZE));
  more.addEventListener("click", () => show(shown.children.length + PAGE_SIZE));
  let onScreen;
  addEventListener("beforeprint", () => {
    onScreen = shown.children.length;
    const matching = show(MOST_FINDINGS_PRINTED);
    status.textContent = printedOf(shown.children.length, matching, all.length, "Findings");
  });
  addEventListener("afterprint", () => show(onScreen));
  show(PAGE_SIZE);
}

async function copy(button) {
  const text = button.parentElement.querySelector("[data-copied]");
  const title = (button.dataset.copy ||= button.textContent);
  try {
    await navigator.clipboard.writeText(text.textContent);
    button.textContent = "Copied";
  } catch {
    // Where a browser withholds the clipboard, the text is at least selected.
    text.hidden = false;
    getSelection().selectAllChildren(text);
    button.textContent = "Press Ctrl-C";
  }
  setTimeout(() => (button.textContent = title), 2000);
}

document.querySelectorAll(".findings > .toolbar").forEach(pageFindings);
document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-copy]")) copy(target);
});
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open])");
  for (const each of closed) each.open = true;
  addEventListener("afterprint", () => closed.forEach((each) => (each.open = false)), { once: true });
});
