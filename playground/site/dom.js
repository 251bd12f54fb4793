/** @file Elements. Text only ever goes in as text. */

/** @param {string} id */
export const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(string | Node)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} className
 * @param {(string | Node)[]} children
 * @param {() => void} onPress
 */
export function button(className, children, onPress) {
  const made = element('button', className, ...children);
  made.addEventListener('click', onPress);
  return made;
}
