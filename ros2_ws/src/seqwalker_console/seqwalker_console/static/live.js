// The robot's live state, kept up to date over a WebSocket.

import { request } from "./api.js";

const LOST_MS = 3000; // The console sends an update every second, even an empty one.
const RETRY_MS = 1000;

/** The console's parts by name, with the page's own: `link`, `tab` and what is `marked` on the map. */
export const state = { link: "connecting" };
const watchers = [];

/** Call `draw` now, and whenever one of the parts changes. */
export function watch(parts, draw) {
  watchers.push({ parts, draw });
  draw(state);
}

export function update(changes) {
  Object.assign(state, changes);
  for (const { parts, draw } of watchers) if (parts.some((part) => part in changes)) draw(state);
}

export const isReady = () => state.link === "live" && ["idle", "running", "paused"].includes(state.agenda?.state);

let socket, timer;

function hangUp(link) {
  clearTimeout(timer);
  if (socket) Object.assign(socket, { onmessage: null, onclose: null }).close();
  socket = null;
  if (state.link !== link) update({ link });
}

function lose() {
  hangUp("lost");
  timer = setTimeout(() => {
    request("GET", "status", null, AbortSignal.timeout(LOST_MS)).catch(() => {}); // A socket cannot tell of a new token.
    open();
  }, RETRY_MS);
}

function open() {
  socket = new WebSocket(new URL("api/live", location.href).href.replace(/^http/, "ws"));
  socket.onclose = lose;
  socket.onmessage = ({ data }) => {
    clearTimeout(timer);
    timer = setTimeout(lose, LOST_MS);
    socket.send("next");
    update({ ...JSON.parse(data), ...(state.link !== "live" && { link: "live" }) });
  };
  timer = setTimeout(lose, 2 * LOST_MS);
}

/** A page that is out of sight costs the robot nothing, and shows nothing as live when it comes back. */
export function connect() {
  document.addEventListener("visibilitychange", () => {
    hangUp("connecting");
    if (!document.hidden) open();
  });
  if (!document.hidden) open();
}
