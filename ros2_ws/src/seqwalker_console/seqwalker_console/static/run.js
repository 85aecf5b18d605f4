// The Run panel: the instruction box, the job in hand or the last one, and the queue.

import { act, request, toast } from "./api.js";
import { byId, el, render, rowButton, sentence } from "./dom.js";
import { marksOf, statePill, taskList, when } from "./job.js";
import { isReady, update, watch } from "./live.js";
import { Reading } from "./reading.js";

const box = byId("instruction");
const reading = new Reading(box, byId("reading"), (answer) => {
  const label = answer?.control ? "Send" : answer?.read.schedule ? "Save as a routine" : "Run now";
  render(Object.assign(byId("run-now"), { disabled: !answer }), label);
  byId("enqueue").disabled = label !== "Run now" || !answer;
});

async function send(queue) {
  const instruction = box.value;
  byId("run-now").disabled = byId("enqueue").disabled = true;
  const answer = await act("POST", "instructions", { instruction, queue });
  if (answer?.message) toast(answer.message);
  if (answer && box.value === instruction) box.value = "";
  reading.renew();
}

byId("enqueue").onclick = () => send(true);
byId("ask").onsubmit = (event) => {
  event.preventDefault();
  send(false);
};

/** Enter sends only what has been shown as read. A word to stop or pause goes at once. */
box.onkeydown = async (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  if (event.repeat || !box.value.trim()) return;
  if (reading.answer) return byId("run-now").click();
  await reading.read();
  if (["stop", "pause"].includes(reading.answer?.control)) send(false);
};

const cancel = (job) => rowButton("Cancel", `job ${job.number}`, () => act("DELETE", `jobs/${job.number}`));

watch(["agenda", "status", "last"], ({ agenda, status, last }) => {
  const job = agenda?.running ?? agenda?.queue.find((one) => one.state === "paused") ?? last;
  const hasEnded = job === last;
  render(byId("now"), job && [
    el("h2", {}, hasEnded ? `Last run, ${when(job.ended_s)}` : "Now"),
    el("div.row", {}, el("p.quoted", {}, job.text), statePill(job.state), job.state === "running" && cancel(job)),
    !hasEnded && status.job === job.number && status.rounds > 0 && el("p.muted", {}, `Round ${status.rounds + 1}`),
    taskList(job, !hasEnded && status.job === job.number ? status : null),
    hasEnded && job.state !== "succeeded" && el("p.muted", {}, sentence(job.message)),
  ]);
});

watch(["agenda"], ({ agenda }) => {
  const queue = agenda?.queue ?? [];
  const row = (job, index) => {
    const move = (label, title, to) =>
      rowButton(label, `job ${job.number}`, () => act("PATCH", `jobs/${job.number}`, { position: to + 1 }), { title, disabled: !queue[to] });
    return el("li.row", {}, el("p.quoted", { title: job.message }, job.text), job.state !== "queued" && statePill(job.state),
      move("↑", "Move up", index - 1), move("↓", "Move down", index + 1), cancel(job));
  };
  render(byId("queue"), queue.length > 0 && [
    el("h2", {}, "Queue"),
    agenda.message && isReady() && el("p.muted", {}, sentence(agenda.message)),
    el("ol.rows", {}, queue.map(row)),
  ]);
});

let asked = 0;
watch(["ended", "agenda"], async ({ ended }) => {
  if (!isReady() || ended.last_run === asked) return;
  const number = (asked = ended.last_run);
  const last = number ? await request("GET", `jobs/${number}`).catch(() => null) : null;
  if (number === asked) update({ last });
});

watch(["last", "agenda", "tab"], ({ last, agenda, tab }) => {
  if (tab === "run") update({ marked: last && !agenda.running ? marksOf(last) : null });
});
