// Brings words to the command box from wherever the focus was. On the lens or a button, their Enter or space would act.

const TEXT_FIELDS = "textarea, select, input:not([type])";
/** The keys that begin a letter without being one. */
const COMPOSING = ["Dead", "Process"];

/** @param {EventTarget | null} target */
export const takesText = (target) => target instanceof Element && target.matches(TEXT_FIELDS);

/** @param {KeyboardEvent} event */
function isTyping(event) {
  const shortcut = event.metaKey || (event.ctrlKey && !event.getModifierState("AltGraph"));
  // Elsewhere a space that begins no sentence works a control or scrolls the page.
  if (event.key === " ") return event.target === document.getElementById("lens");
  return !shortcut && ([...event.key].length === 1 || COMPOSING.includes(event.key));
}

/** @param {HTMLTextAreaElement} box */
export function gatherTyping(box) {
  addEventListener("keydown", (event) => {
    if (takesText(event.target) || !isTyping(event)) return;
    // The key lands in the box, apart from the one whose job is to go there.
    if (event.key === "/") event.preventDefault();
    box.focus();
  });
  addEventListener("paste", (event) => {
    if (takesText(document.activeElement)) return;
    event.preventDefault();
    box.focus();
    box.setRangeText(event.clipboardData?.getData("text/plain") ?? "", box.selectionStart, box.selectionEnd, "end");
    box.dispatchEvent(new Event("input"));
  });
}
