// Builds elements. Strings only ever become text nodes, so nothing from a pane can turn into markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {...Child} children empty ones are left out
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/**
 * @param {Record<string, string>} attributes
 * @param {(event: MouseEvent) => unknown} action
 * @param {...Child} children
 */
export function button(attributes, action, ...children) {
  const element = el("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", action);
  return element;
}

/**
 * @param {string} title
 * @param {...Child} children
 */
export const panel = (title, ...children) =>
  el("section", { class: "panel", "aria-label": title }, el("h2", {}, title), ...children);

/** @param {...Child} children */
export const row = (...children) => el("div", { class: "row" }, ...children);

/** @param {...Child} children */
export const note = (...children) => el("p", { class: "note" }, ...children);

/**
 * @param {string} tone good, busy, wanted, bad, or anything else for none
 * @param {string} text
 */
export const lamp = (tone, text) => el("span", { class: "lamp", "data-tone": tone }, text);

/**
 * A labelled switch.
 * @param {string} text
 * @param {(on: boolean) => unknown} action
 */
export function toggle(text, action) {
  const input = el("input", { type: "checkbox", role: "switch" });
  input.addEventListener("change", () => action(input.checked));
  return { input, label: el("label", { class: "option" }, input, text) };
}

/**
 * @param {() => unknown} action
 * @param {...Child} children
 */
export function form(action, ...children) {
  const element = el("form", {}, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
  return element;
}

/**
 * Calls `render` only when its value differs from the last, so that focus and selection survive a refresh.
 * @template T
 * @param {(value: T) => void} render
 * @returns {(value: T) => void}
 */
export function whenChanged(render) {
  /** @type {string | null} */
  let last = null;
  return (value) => {
    const key = JSON.stringify(value);
    if (key !== last) render(value);
    last = key;
  };
}

/**
 * Render now, and after each `change` of a source.
 * @param {EventTarget[]} sources
 * @param {() => void} render
 */
export function watch(sources, render) {
  for (const source of sources) source.addEventListener("change", render);
  render();
}
