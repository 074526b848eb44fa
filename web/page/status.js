// The message and the warnings in the bar. All of it is text, never markup.

// A map may have a warning for each of its objects.
const MAX_WARNINGS = 100;

const message = document.getElementById("message");
const warnings = document.getElementById("warnings");
const warned = new Set();

export function say(text) {
  message.textContent = text;
}

// Says `text` only if the message is still `earlier`.
export function sayInstead(earlier, text) {
  if (message.textContent === earlier) say(text);
}

export function warn(text) {
  if (warned.has(text)) return;
  warned.add(text);
  console.warn(text);
  warnings.hidden = false;
  warnings.querySelector("summary").textContent = `Warnings (${warned.size})`;
  if (warned.size > MAX_WARNINGS) return;
  warnings.querySelector("ul").append(Object.assign(document.createElement("li"), { textContent: text }));
}
