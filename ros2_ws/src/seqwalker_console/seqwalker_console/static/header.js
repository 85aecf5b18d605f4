// The robot's state, the banner that says what is wrong, and the stop buttons.

import { act, request, toast } from "./api.js";
import { byId, carefulButton, el, render, sentence } from "./dom.js";
import { isReady, state, watch } from "./live.js";

const STOP_MS = 4000;
const LOCALIZATION = { tracking: "Localized", searching: "Finding itself", unknown_place: "In an unknown place" };

/** These work whatever the page believes of its connection, and never fail in silence. */
function stopper(path, done) {
  return () =>
    request("POST", path, null, AbortSignal.timeout(STOP_MS)).then(
      (answer) => toast(done(answer)),
      (error) => toast(`The robot may not have stopped: ${error.message}. Use its own button.`, "bad"),
    );
}

const isHeld = () => state.agenda?.state === "paused" || (state.agenda?.state === "idle" && state.agenda.queue.some((job) => job.state !== "queued"));

byId("stop").onclick = stopper("stop", (answer) => (answer.was_busy ? "Stopped" : "Nothing was running"));
byId("emergency-stop").onclick = stopper("emergency-stop", () => "The emergency stop is latched");
byId("pause").onclick = () => act("POST", isHeld() ? "resume" : "pause");

/** The pill's words and tone, and the banner's words if there is to be one. */
function situation({ link, agenda, health, status }) {
  if (link === "connecting") return ["Connecting", "busy"];
  if (link === "lost") {
    return ["No connection", "bad", "The connection is lost, so nothing here is live. The robot may still be moving. Trying again…"];
  }
  const dead = health.nodes.find((node) => node.state === "stopped");
  if (health.emergency_stop) return ["Emergency stop", "bad", "The emergency stop is latched. Releasing it starts nothing."];
  if (dead) return ["Node stopped", "bad", `The ${dead.name} node has stopped. The launch starts it again, if it can.`];
  if (agenda.state === "starting") return ["Starting", "busy", `Starting up: ${agenda.message}.`];
  if (agenda.state === "unavailable") return ["Unavailable", "bad", sentence(agenda.message)];
  if (agenda.state !== "running" && !["", "tracking"].includes(status.localization)) {
    return ["Lost", "warn", "The robot does not know where it is. It looks round before its next job, or click the map and press “The robot is here”."];
  }
  if (agenda.state === "running") return ["Running", "active"];
  return agenda.state === "paused" ? ["Paused", "warn"] : ["Ready", "good"];
}

watch(["link", "agenda", "health", "status"], ({ link, health }) => {
  const [word, tone, banner] = situation(state);
  const release = link === "live" && health.emergency_stop && carefulButton("Release", "the emergency stop", () => act("DELETE", "emergency-stop"));
  render(Object.assign(byId("state"), { className: `pill ${tone}` }), word);
  render(Object.assign(byId("banner"), { className: tone, hidden: !banner }), el("span", {}, banner), release);
  render(Object.assign(byId("pause"), { disabled: !isReady() }), isHeld() ? "Resume" : "Pause");
  document.body.classList.toggle("offline", link !== "live");
  document.title = `${word} · SeqWalker`;
});

watch(["robot"], ({ robot }) => render(byId("robot-name"), robot?.name || "SeqWalker"));

watch(["status", "agenda"], ({ status, agenda }) => {
  const percent = (share) => `${Math.round(100 * share)}%`;
  const localization = status?.localization;
  render(
    byId("vitals"),
    localization &&
      el("span", { title: "The share of what it sees that is where the map has it" },
        LOCALIZATION[localization] ?? localization, status.pose_confidence > 0 && ` ${percent(status.pose_confidence)}`),
    status?.floor && el("span", {}, `Floor: ${status.floor}`),
    agenda?.battery != null && el("span", {}, `Battery ${percent(agenda.battery)}`),
  );
});
