// Shows how a text box's words would be read, as they are typed.

import { latestRequest } from "./api.js";
import { el, render, sentence } from "./dom.js";
import { isReady, watch } from "./live.js";

const PAUSE_MS = 350;

export class Reading {
  /** The robot's answer for the very text in the box, or null. */
  answer = null;
  #timer;
  #isAsking = false;
  #ask = latestRequest("POST", "readings");

  constructor(box, output, onchange) {
    Object.assign(this, { box, output, onchange });
    box.addEventListener("input", () => this.renew());
    let wasReady = false;
    watch(["agenda", "link"], () => {
      if (isReady() && !wasReady && box.value && !this.answer) this.renew();
      wasReady = isReady();
    });
  }

  /** Call it after changing the box's text. */
  renew() {
    clearTimeout(this.#timer);
    this.#show(null);
    if (!this.box.value.trim()) return render(this.output);
    this.output.ariaBusy = true;
    this.#timer = setTimeout(() => (this.#isAsking ? this.renew() : this.read()), PAUSE_MS); // A language model may be slow.
  }

  async read() {
    const instruction = this.box.value;
    clearTimeout(this.#timer);
    this.#isAsking = true;
    const answer = await this.#ask({ instruction });
    if (!answer) return;
    this.#isAsking = false;
    if (instruction !== this.box.value) return;
    const isRefused = answer instanceof Error;
    render(this.output, isRefused ? el("p.problem", {}, sentence(answer.message)) : lines(answer));
    this.#show(isRefused ? null : answer);
  }

  #show(answer) {
    this.output.ariaBusy = false;
    this.onchange((this.answer = answer));
  }
}

function lines({ control, read }) {
  return [
    control && el("p", {}, `This tells the robot to ${control}.`),
    read.tasks.length > 0 && el("ol.tasks", {}, read.tasks.map((task) => el("li", {}, task))),
    read.endless && el("p.muted", {}, "It goes round until it is stopped."),
    read.schedule && el("p.muted", {}, `When: ${read.schedule.text}`),
    declined(read),
  ];
}

export const declined = (read) => read.declined.map((reason) => el("p.declined", {}, el("strong", {}, "Declined: "), reason));
