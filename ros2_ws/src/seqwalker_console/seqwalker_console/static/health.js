// The Health panel: each node, any damaged file, and the full check of `seqwalker doctor --ros`.

import { request } from "./api.js";
import { byId, el, render, sentence } from "./dom.js";
import { watch } from "./live.js";

const TONES = { ok: "good", starting: "busy", wrong: "bad", stopped: "bad" };

const finding = (tone, word, subject, problem) =>
  el("li.row", {}, el("div", {}, el("p", {}, subject), problem && el("p.muted", {}, sentence(problem))), el(`span.pill.${tone}`, {}, word));

watch(["health", "agenda", "link"], ({ health, agenda, link }) => {
  const nodes = link === "live" ? health.nodes : [];
  const problems = agenda?.problems ?? [];
  const isWrong = problems.length > 0 || nodes.some((node) => TONES[node.state] === "bad");
  document.querySelector("[aria-controls=health]").classList.toggle("alarm", isWrong);
  render(byId("nodes"),
    el("h2", {}, "Nodes"),
    link !== "live" && el("p.muted", {}, "Unknown, without a connection."),
    el("ul.rows", {},
      nodes.map(({ name, state, problem }) => finding(TONES[state], state === "ok" ? "OK" : sentence(state), sentence(name), problem)),
      problems.map((problem) => finding("bad", "Wrong", "A stored file", problem))));
});

byId("run-doctor").onclick = async ({ currentTarget: button }) => {
  button.disabled = true;
  render(byId("doctor"), el("p.muted", {}, "Listening to the robot for some seconds…"));
  try {
    const lines = await request("POST", "doctor");
    render(byId("doctor"),
      el("p.muted", {}, `Checked at ${new Date().toLocaleTimeString()}`),
      el("ul.rows", {}, lines.map(({ ok, text }) => (ok ? finding("good", "OK", text) : finding("bad", "Wrong", text)))));
  } catch (error) {
    render(byId("doctor"), el("p.problem", {}, sentence(error.message)));
  }
  button.disabled = false;
};
