// A job's tasks with their results, as the Run and History panels show them.

import { el, photo, sentence, spoken } from "./dom.js";
import { declined } from "./reading.js";

const TONES = { succeeded: "good", unsure: "warn", paused: "warn", held: "warn", running: "active", queued: "", cancelled: "", skipped: "" };

export const statePill = (state) => el(`span.pill.${TONES[state] ?? "bad"}`, {}, spoken(state));

export function when(unixS) {
  const moment = new Date(1000 * unixS);
  const day = moment.toDateString() === new Date().toDateString() ? {} : { month: "short", day: "numeric" };
  return moment.toLocaleString([], { ...day, hour: "2-digit", minute: "2-digit" });
}

/** `status` is the planner's, while this job runs. */
export function taskList(job, status) {
  const tasks = status ? (status.tasks.length ? status.tasks : status.phrases) : job.instruction.tasks;
  const results = status ? (status.tasks.length ? status.results : []) : job.results;
  const task = (text, index) => {
    const result = results[index];
    const progress = status && (index < status.tasks_done ? "done" : index === status.tasks_done && "current");
    const kind = result?.status ?? (progress || "waiting");
    const note = result && [result.status !== "done" && spoken(result.status), result.reason, result.room && `in the ${result.room}`].filter(Boolean);
    return el(`li.${kind}`, { "aria-current": kind === "current" && "step" },
      el("span", {}, text, kind === "done" && el("span.unseen", {}, " (done)")),
      kind === "current" && status.mode === "verify" && el("span.muted", {}, "Checking that this is the place"),
      result?.answer && el("strong", {}, result.answer),
      note?.length > 0 && el("span.muted", {}, sentence(note.join(" · "))),
      photo(result?.jpeg, `The photo for ${text}`));
  };
  return [el("ol.tasks", {}, tasks.map(task)), declined(job.instruction)];
}

/** What to mark on the map for a job that has ended. */
export function marksOf(job) {
  const pins = job.results.map(({ position }, index) => ({ position, number: index + 1 }));
  return { path: job.path, pins: pins.filter((pin) => pin.position.length) };
}
