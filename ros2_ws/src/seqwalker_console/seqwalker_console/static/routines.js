// The Routines panel: the saved routines, and the form that makes or edits one.

import { act, toast } from "./api.js";
import { byId, carefulButton, el, render, rowButton, sentence } from "./dom.js";
import { watch } from "./live.js";
import { Reading } from "./reading.js";

const DAY_S = 86400;
const DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

const form = byId("routine");
const { what, repeat, time, minutes } = form.elements;
const days = DAYS.map((day) => el("input", { type: "checkbox", checked: true, "aria-label": day }));
byId("weekdays").append(...days.map((box, index) => el("label", {}, box, DAYS[index])));
let edited = null;

/** Words that say when leave the form nothing to add. */
const reading = new Reading(what, byId("routine-reading"), (answer) => {
  if (answer?.read.schedule) repeat.value = "words";
  else if (answer && repeat.value === "words") repeat.value = "days";
  showFields();
});

function showFields() {
  for (const field of form.querySelectorAll("[data-repeat]")) {
    field.hidden = !field.dataset.repeat.split(" ").includes(repeat.value);
    for (const input of field.querySelectorAll("input")) input.disabled = field.hidden;
  }
}

function schedule() {
  const { text, ...kept } = edited?.instruction.schedule ?? {};
  const at_s = [time.valueAsNumber / 1000];
  const weekdays = days.flatMap((box, index) => (box.checked ? [index] : []));
  return {
    days: { at_s, every_s: DAY_S, weekdays: weekdays.length < DAYS.length ? weekdays : [] },
    period: { every_s: 60 * minutes.valueAsNumber, after_s: 60 * minutes.valueAsNumber },
    once: { at_s },
    words: null,
    kept,
  }[repeat.value];
}

/** A schedule that the fields cannot hold is offered as it is. */
function fill({ at_s, after_s, days_ahead, weekdays, every_s }) {
  const hasOneTime = at_s.length === 1 && !after_s && !days_ahead;
  if (hasOneTime && every_s === DAY_S) repeat.value = "days";
  else if (hasOneTime && !every_s && !weekdays.length) repeat.value = "once";
  else if (!at_s.length && !weekdays.length && !days_ahead && every_s && every_s % 60 === 0) repeat.value = "period";
  else repeat.value = "kept";
  if (hasOneTime) time.valueAsNumber = 60000 * Math.round(at_s[0] / 60);
  if (repeat.value === "period") minutes.value = every_s / 60;
  days.forEach((box, index) => (box.checked = !weekdays.length || weekdays.includes(index)));
}

function edit(routine) {
  edited = routine;
  what.value = routine?.text ?? "";
  fill(routine?.instruction.schedule ?? { at_s: [18 * 3600], weekdays: [], every_s: DAY_S });
  repeat.querySelector("[value=kept]").hidden = form.querySelector("[type=reset]").hidden = !routine;
  render(byId("routine-title"), routine ? "Edit routine" : "New routine");
  reading.renew();
  if (routine) what.focus();
}

repeat.onchange = showFields;
form.onreset = (event) => {
  event.preventDefault();
  edit(null);
};
form.onsubmit = async (event) => {
  event.preventDefault();
  if (repeat.value === "days" && !days.some((box) => box.checked)) return toast("Choose at least one day", "bad");
  const body = { instruction: what.value, schedule: schedule() };
  event.submitter.disabled = true;
  const answer = await (edited ? act("PUT", `routines/${edited.number}`, body) : act("POST", "routines", body));
  event.submitter.disabled = false;
  if (!answer) return;
  toast(answer.message);
  if (what.value === body.instruction) edit(null);
};
showFields();

watch(["agenda"], ({ agenda }) => {
  const row = (routine) =>
    el("li.row", {},
      el("div", {}, el("p.quoted", {}, routine.text), el("p.muted", {}, `${sentence(routine.instruction.schedule.text)} · next ${routine.next}`)),
      rowButton("Edit", `routine ${routine.number}`, () => edit(routine)),
      carefulButton("Delete", `routine ${routine.number}`, () => act("DELETE", `routines/${routine.number}`)));
  render(byId("routine-list"), agenda?.routines.length > 0 && [el("h2", {}, "Routines"), el("ul.rows", {}, agenda.routines.map(row))]);
});
