// Lists that cost the keyboard one press of Tab, however long they are. The arrows, Home and End move within them.

function oneTabStop(list) {
  fill(list, { onfocusin: (event) => moveTabStop(list, event.target), onkeydown: (event) => moveFocus(list, event) }, []);
  moveTabStop(list, list.querySelector("button"));
  return list;
}

function moveTabStop(list, stop) {
  for (const button of list.querySelectorAll("button")) button.tabIndex = button === stop ? 0 : -1;
}

function moveFocus(list, event) {
  if (event.altKey || event.metaKey) return; // with an arrow, these mean Back and Forward
  const buttons = [...list.querySelectorAll("button")].filter((button) => button.offsetParent);
  const at = buttons.indexOf(event.target);
  const moves = { ArrowDown: at + 1, ArrowRight: at + 1, ArrowUp: at - 1, ArrowLeft: at - 1, Home: 0, End: buttons.length - 1 };
  if (!(event.key in moves)) return;
  event.preventDefault();
  buttons[moves[event.key]]?.focus();
}

// Show a panel, and let the keyboard carry on from it.
function goTo(panel) {
  panel.focus({ preventScroll: true });
  reveal(panel.closest(".card"));
}
