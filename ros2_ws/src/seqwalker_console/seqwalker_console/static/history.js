// The History panel: past runs, and one run's path, answers and photos.

import { act, request } from "./api.js";
import { byId, el, render, rowButton, sentence } from "./dom.js";
import { marksOf, statePill, taskList, when } from "./job.js";
import { isReady, update, watch } from "./live.js";

const SOURCES = { routine: "A routine", battery: "A low battery" };

function details(job) {
  const tookS = job.began_s && Math.round(job.ended_s - job.began_s);
  const took = job.began_s && (tookS < 120 ? `${tookS} s` : `${Math.round(tookS / 60)} min`);
  return [when(job.began_s ?? job.due_s), took, SOURCES[job.source], job.times > 1 && `${job.times} times`].filter(Boolean).join(" · ");
}

const summary = (job) => [el("span", {}, el("span.quoted", {}, job.text), el("span.muted", {}, details(job))), statePill(job.state)];

/** Listing the jobs is work for the planner, so it is done only while they are shown. */
let listed;
watch(["ended", "agenda", "tab"], async ({ ended, agenda, tab }) => {
  const sign = tab === "history" && isReady() && JSON.stringify([ended, agenda.routines]);
  if (sign === listed || !(listed = sign)) return;
  const jobs = await request("GET", "jobs").catch(() => null);
  if (jobs && sign === listed) update({ jobs });
});

watch(["jobs", "opened", "tab"], ({ jobs, opened, tab }) => {
  if (tab !== "history") return;
  const key = (job) => `job ${job.number}`;
  const row = (job) => {
    const onclick = async () => update({ opened: await act("GET", `jobs/${job.number}`) });
    return el("li", {}, el("button.row", { "data-key": key(job), onclick }, summary(job)));
  };
  if (opened) {
    render(byId("history"),
      el("div", {}, rowButton("← All runs", "", () => update({ opened: null }), { "data-key": key(opened) })),
      el("div.row", {}, summary(opened)), taskList(opened), el("p.muted", {}, sentence(opened.message)));
  } else {
    render(byId("history"), jobs?.length ? el("ul.rows", {}, jobs.map(row)) : el("p.muted", {}, jobs ? "Nothing has run yet." : "Waiting for the history…"));
  }
  update({ marked: opened && marksOf(opened) });
});
