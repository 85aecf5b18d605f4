// Builds elements. Strings always become text nodes, so nothing that a user typed can be markup.

export const byId = (id) => document.getElementById(id);

const shown = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...shown(children));
  return element;
}

/** An HTML element. Its tag may be followed by classes, as in "p.muted". */
export function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  return filled(document.createElement(name), { class: classes.join(" ") || null, ...attributes }, children);
}

export function svg(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  return filled(element, { class: classes.join(" ") || null, ...attributes }, children);
}

const drawn = new WeakMap();

/**
 * Replace a container's children, unless they would look the same. So an update disturbs no click.
 * An element with a `data-key` keeps the focus, what was typed in it, and a first press of two.
 */
export function render(container, ...children) {
  const fresh = shown(children);
  const look = fresh.map((child) => child.outerHTML ?? child).join("");
  if (drawn.get(container) === look) return;
  drawn.set(container, look);
  const focused = container.contains(document.activeElement) ? document.activeElement : null;
  const isArmed = focused?.matches(".armed");
  container.replaceChildren(...fresh);
  const heir = focused?.dataset.key && container.querySelector(`[data-key="${CSS.escape(focused.dataset.key)}"]`);
  if (heir && heir.matches("input")) heir.value = focused.value;
  if (heir) heir.focus({ preventScroll: true });
  if (heir && isArmed) heir.click();
}

/** A small button in a list's row. `about` tells a screen reader which row. */
export function rowButton(label, about, onclick, more = {}) {
  const name = `${more.title ?? label} ${about}`;
  return el("button.small", { type: "button", "aria-label": name, "data-key": name, onclick, ...more }, label);
}

/** As `rowButton`, for what cannot be undone: it must be pressed twice. No dialog ever covers Stop. */
export function carefulButton(label, about, onconfirm) {
  const arm = (button, isArmed) => {
    button.classList.toggle("armed", isArmed);
    button.textContent = isArmed ? "Sure?" : label;
    button.ariaLabel = `${isArmed ? "Sure? " : ""}${label} ${about}`;
  };
  const onclick = ({ currentTarget: button }) => {
    const isArmed = button.classList.contains("armed");
    arm(button, !isArmed);
    if (isArmed) onconfirm();
  };
  return rowButton(label, about, onclick, { onblur: (event) => arm(event.currentTarget, false) });
}

export const photo = (jpeg, alt) => jpeg && el("img.photo", { src: `data:image/jpeg;base64,${jpeg}`, alt });

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** A state such as `not_found`, in words. */
export const spoken = (state) => sentence(state.replaceAll("_", " "));
