// Calls the HTTP interface, and tells the user what came of it.

import { byId, sentence } from "./dom.js";

const TOAST_MS = { good: 3500, bad: 9000 };
let toastTimer;

/** The answer's JSON. It throws an `Error` whose message is fit to be shown. */
export async function request(method, path, body, signal) {
  let response;
  try {
    response = await fetch(`api/${path}`, {
      method,
      body: body && JSON.stringify(body),
      headers: body ? { "Content-Type": "application/json" } : {},
      signal,
    });
  } catch {
    throw new Error("the console did not answer");
  }
  if (response.status === 401) location.reload();
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/**
 * A `request` that gives up its last one: a browser has six connections, and a stop must find one free.
 * It gives the answer, an `Error`, or null if a later call has taken its place.
 */
export function latestRequest(method, path) {
  let last;
  return async (body) => {
    last?.abort();
    const { signal } = (last = new AbortController());
    const answer = await request(method, path, body, signal).catch((error) => error);
    return signal.aborted ? null : answer;
  };
}

/** As `request`, but a failure is shown, and gives null. */
export async function act(method, path, body) {
  try {
    return await request(method, path, body);
  } catch (error) {
    toast(error.message, "bad");
    return null;
  }
}

export function toast(text, tone = "good") {
  const element = Object.assign(byId("toast"), { textContent: sentence(text), className: tone, hidden: false });
  element.onclick = () => (element.hidden = true);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(element.onclick, TOAST_MS[tone]);
}
