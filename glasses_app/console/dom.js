// Builds elements. Strings only ever become text nodes, so nothing from a pane can turn into markup.

/** @typedef {Node | string | null | false} Child */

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
 * @param {Record<string, string>} attributes
 * @param {(event: MouseEvent) => unknown} action
 * @param {...Child} children
 */
export function button(attributes, action, ...children) {
  const element = el("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", action);
  return element;
}

/** A line for what went wrong. A screen reader speaks it when it changes. */
export const faultLine = () => el("p", { class: "fault", role: "alert" });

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
