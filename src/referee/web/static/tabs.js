const tabs = [...document.querySelectorAll("[role=tab]")];

function showTab() {
  const current = tabs.find((tab) => tab.dataset.hash === location.hash) ?? tabs[0];
  for (const tab of tabs) {
    tab.ariaSelected = tab === current;
    tab.tabIndex = tab === current ? 0 : -1;
    document.getElementById(tab.getAttribute("aria-controls")).hidden = tab !== current;
  }
}

tabs.forEach((tab, at) => {
  tab.addEventListener("click", () => {
    location.hash = tab.dataset.hash;
    showTab();
  });
  tab.addEventListener("keydown", (event) => {
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    const next = tabs.at(to % tabs.length);
    next.focus();
    next.click();
  });
});
addEventListener("hashchange", showTab);
showTab();
