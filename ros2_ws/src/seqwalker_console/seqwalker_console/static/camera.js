// The camera's picture with its boxes. One that is not live is greyed out, and says so.

import { byId, el, render } from "./dom.js";
import { watch } from "./live.js";

const camera = byId("camera");
const picture = byId("picture");

camera.onclick = () => (camera.ariaPressed = camera.ariaPressed === "false");
picture.onload = () => byId("frame").style.setProperty("--aspect", picture.naturalWidth / picture.naturalHeight);

function box({ name, left, top, right, bottom }) {
  const element = el("span.box", {}, el("span", {}, name));
  element.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
  return element;
}

watch(["camera"], ({ camera: view }) => {
  picture.hidden = !view?.jpeg;
  if (view?.jpeg) picture.src = `data:image/jpeg;base64,${view.jpeg}`;
  render(byId("boxes"), view?.boxes?.map(box));
});

watch(["link", "camera", "fresh"], ({ link, camera: view, fresh }) => {
  const isLive = link === "live" && fresh.camera && Boolean(view?.jpeg);
  const trouble = view?.problem ?? (view ? "Not live" : "Waiting for the camera");
  camera.className = isLive ? "live" : "stale";
  render(byId("camera-state"), isLive ? "Live" : trouble);
});
