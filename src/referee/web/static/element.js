/** A new element. Children that are strings become text, and never markup. */
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const grouped = (number) => number.toLocaleString("en");

/** A disabled button would lose the keyboard's focus, so this only marks it. */
const markDisabled = (button, disabled) => button.setAttribute("aria-disabled", disabled);
