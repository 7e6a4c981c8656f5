// Small helpers for the page. Text always goes in as text, never as markup.

export const prefix = document.documentElement.dataset.prefix;
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const nextFrame = () => new Promise(requestAnimationFrame);
export const setProps = (id, props) => window.dash_clientside.set_props(id, props);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export const button = (text, onclick) =>
  element("button", { className: "button", type: "button", onclick }, text);

export function toast(text) {
  const note = element("span", {}, text);
  document.getElementById("toast").replaceChildren(note);
  setTimeout(() => note.remove(), 4500);
}

/** Call the server. Any failure comes back as an answer with a message for the user. */
export async function call(method, path, body) {
  try {
    const headers = { "Content-Type": "application/json" };
    const reply = await fetch(`${prefix}api/${path}`, { method, headers, body: JSON.stringify(body) });
    return await reply.json();
  } catch {
    return { status: "error", unanswered: true, message: "The server did not answer. Check that it is running." };
  }
}
