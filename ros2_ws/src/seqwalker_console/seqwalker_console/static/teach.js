// What a click on the map can do: send the robot, name a place, set the dock or the pose, draw a zone.

import { act, toast } from "./api.js";
import { byId, el, render, sentence } from "./dom.js";
import { state, update, watch } from "./live.js";
import { FAR_SCALE, viewport } from "./map.js";
import { distance } from "./viewport.js";

const card = byId("pick");
const SAME_CORNER_PX = 8;
const ON_THING_PX = 16;

function holds(outline, [x, y]) {
  const crossings = outline.filter(([x0, y0], index) => {
    const [x1, y1] = outline.at(index - 1);
    return y0 > y !== y1 > y && x < x0 + ((x1 - x0) * (y - y0)) / (y1 - y0);
  });
  return crossings.length % 2 === 1;
}

function close() {
  if (card.contains(document.activeElement)) byId("map").focus({ preventScroll: true });
  update({ draft: null });
}

/** By the time that the answer comes, the user may have begun something else. That stays open. */
async function submit(path, body, done) {
  const sent = state.draft;
  const answer = await act("POST", path, body);
  if (!answer) return;
  toast(done(answer));
  if (state.draft === sent) close();
}

const spot = ({ point: [x, y], yaw_deg } = state.draft) => ({ x, y, yaw_deg });
const button = (label, onclick, kind = "") => el(`button${kind}`, { type: "button", "data-key": label, onclick }, label);
const nameField = (placeholder) =>
  el("input", { name: "label", "aria-label": "Name", "data-key": "name", placeholder, maxlength: 80, required: true, autocomplete: "off" });

function step(mode) {
  update({ draft: { ...state.draft, mode } });
  card.querySelector("[name=label], .primary").focus();
}

function spotCard({ point, yaw_deg, mode }) {
  const awayPx = (label) => distance(label.position, point) * viewport.scale;
  const room = state.labels?.rooms.find((one) => holds(one.outline, point));
  const shown = (viewport.scale >= FAR_SCALE && state.labels?.things) || [];
  const [thing] = shown.filter((one) => awayPx(one) < ON_THING_PX).sort((one, other) => awayPx(one) - awayPx(other));
  const turn = ({ target }) => update({ draft: { ...state.draft, yaw_deg: -target.valueAsNumber } });
  const deny = () => submit("corrections", { text: thing.name, position: thing.position }, () => `It is no longer taken for: ${thing.name}`);
  const actions = {
    choose: [
      button("Go here", () => submit("goal", spot(), () => "On the way"), ".primary"),
      button("Name it", () => step("name")),
      button("Set the dock", () => submit("dock", spot(), () => "The dock is set")),
      button("The robot is here", () => step("pose")),
      thing && button(`That is no ${thing.name}`, deny),
    ],
    name: [nameField("reading corner"), el("button.primary", {}, "Save name")],
    pose: [
      el("p", {}, "Does the robot really stand here, facing the arrow?"),
      button("Set its pose", () => submit("pose", spot(), () => "The robot is told where it stands"), ".primary"),
    ],
  };
  return [
    el("h2", {}, sentence(thing?.name ?? room?.name ?? "this spot"), el("span.muted", {}, `x ${point[0].toFixed(2)} · y ${point[1].toFixed(2)}`)),
    el("label.facing", {}, "Facing", el("input", { type: "range", min: -180, max: 180, step: 5, value: -yaw_deg, oninput: turn })),
    el("div.buttons", {}, actions[mode]),
  ];
}

function zoneCard({ corners }) {
  const undo = () => update({ draft: { corners: corners.slice(0, -1) } });
  const count = corners.length < 3 ? "Click its corners on the map, in order round it." : `${corners.length} corners. Add more, or name it and save.`;
  return [
    el("h2", {}, "Keep-out zone"),
    el("p.muted", {}, count),
    corners.length > 0 && el("div.buttons", {},
      corners.length > 2 && [nameField("play mat"), el("button.primary", {}, "Save zone")], button("Undo", undo)),
  ];
}

card.onsubmit = (event) => {
  event.preventDefault();
  const [name, { corners }] = [card.elements.label?.value, state.draft];
  if (!name) return; // Enter was pressed on the slider.
  if (corners) submit("zones", { name, corners }, () => "The robot will keep out of it");
  else submit("places", { name, ...spot() }, ({ message }) => `It is called “${message}”`);
};

byId("draw-zone").onclick = () => {
  update({ draft: state.draft?.corners ? null : { corners: [] } });
  byId("map").focus({ preventScroll: true });
};
document.addEventListener("keydown", ({ key }) => key === "Escape" && state.draft && close());

watch(["picked"], ({ picked, draft, pose }) => {
  if (!picked) return;
  viewport.hold();
  if (draft?.corners) {
    const isNew = draft.corners.every((corner) => distance(corner, picked) * viewport.scale > SAME_CORNER_PX);
    return isNew && update({ draft: { corners: [...draft.corners, picked] } });
  }
  const away = pose ? (Math.atan2(picked[1] - pose.y, picked[0] - pose.x) * 180) / Math.PI : 0;
  update({ draft: { point: picked, yaw_deg: 5 * Math.round(away / 5), mode: "choose" } });
  card.querySelector("input").focus({ preventScroll: true });
});

/** Turning the arrow redraws nothing here, or the slider would be dropped in mid-drag. */
let drawn = {};
watch(["draft"], ({ draft }) => {
  const isOnlyTurned = draft?.point && draft.point === drawn?.point && draft.mode === drawn.mode;
  drawn = draft;
  card.hidden = !draft;
  byId("draw-zone").ariaPressed = Boolean(draft?.corners);
  if (isOnlyTurned) return;
  const typed = card.elements.label?.value;
  const dismiss = el("button.dismiss", { type: "button", "aria-label": "Close", onclick: close }, "×");
  render(card, draft && [dismiss, draft.corners ? zoneCard(draft) : spotCard(draft)]);
  if (typed && card.elements.label) card.elements.label.value = typed;
});
