// Draws the map. Shapes are in metres, and names and markers in pixels, so they keep their size.

import { act } from "./api.js";
import { byId, el, render, svg } from "./dom.js";
import { isReady, state, update, watch } from "./live.js";
import { Viewport } from "./viewport.js";

const SAME_FLOOR_M = 0.75;
const LETTER_PX = 6.6; // A generous mean, to keep names from overlapping.
const LINE_PX = 15;
export const FAR_SCALE = 30; // Under so many pixels a metre, things are not shown.

const layer = () => svg("g");
const [floor, rooms, walls, zones, paths, sketch] = Array.from({ length: 6 }, layer);
const [names, goal, robot, pins] = Array.from({ length: 4 }, layer);
rooms.classList.add("rooms");
const world = svg("g", {}, floor, rooms, walls, zones, paths, sketch);
byId("map").append(world, names, goal, robot, pins);

export const viewport = new Viewport(byId("map"), () => update({ view: true }), (picked) => update({ picked }));
byId("zoom-in").onclick = () => viewport.zoom(1.4);
byId("zoom-out").onclick = () => viewport.zoom(1 / 1.4);
byId("zoom-fit").onclick = () => viewport.fit();

const points = (list) => list.map(([x, y]) => `${x},${y}`).join(" ");
const at = (point) => `translate(${viewport.toScreen(point).map((px) => px.toFixed(1))})`;
const zonesHere = () => (state.zones ?? []).filter((zone) => Math.abs(zone.floor_m - (state.pose?.z ?? 0)) <= SAME_FLOOR_M);

function middle(corners) {
  const along = (axis) => corners.map((corner) => corner[axis]);
  return [0, 1].map((axis) => (Math.min(...along(axis)) + Math.max(...along(axis))) / 2);
}

watch(["view"], () => world.setAttribute("transform", viewport.transform));

watch(["map"], ({ map }) => {
  const transform = map && `translate(${map.origin}) scale(${map.cell_m})`;
  render(floor, map && svg("path.floor", { d: map.floor, transform }));
  render(walls, map && svg("path.walls", { d: map.walls, transform }));
  if (map) viewport.follow(map.bounds);
});

watch(["pose", "map"], ({ pose, map }) => pose && !map && viewport.follow([[pose.x, pose.y], [pose.x, pose.y]]));

watch(["labels"], ({ labels }) =>
  render(rooms, labels?.rooms.map((room) => svg("polygon.room", { "data-kind": room.name, points: points(room.outline) }))));

watch(["zones", "map"], () =>
  render(zones, zonesHere().map((zone) => svg(zone.lasting ? "polygon.zone" : "polygon.zone.passing", { points: points(zone.corners) }))));

watch(["path", "plan", "pose", "marked", "agenda"], ({ path, plan, pose, marked, agenda }) =>
  render(
    paths,
    agenda?.running && path && pose && svg("polyline.path", { points: points([...path, [pose.x, pose.y]]) }),
    agenda?.running && plan && svg("polyline.plan", { points: points(plan) }),
    marked?.path && svg("polyline.past", { points: points(marked.path) }),
  ));

watch(["draft"], ({ draft }) => render(sketch, draft?.corners && svg("polygon.zone.passing", { points: points(draft.corners) })));

/** A name takes the first free line near its point. The user's own come first, where there is no room for all. */
watch(["labels", "zones", "view"], ({ labels }) => {
  const { places = [], rooms = [], things = [], dock } = labels ?? {};
  const isFar = viewport.scale < FAR_SCALE;
  const taken = places.map(({ position }) => ({ middle: viewport.toScreen(position), halfPx: 10 }));
  const name = (kind, text, point, linesPx) => {
    const [x, y] = viewport.toScreen(point);
    const halfPx = (text.length * LETTER_PX * (kind !== "room" ? 1 : isFar ? 0.85 : 1.3)) / 2;
    const meets = (belowPx, one) => Math.abs(one.middle[0] - x) < one.halfPx + halfPx && Math.abs(one.middle[1] - y - belowPx) < LINE_PX;
    const belowPx = linesPx.find((px) => !taken.some((one) => meets(px, one)));
    if (belowPx === undefined) return null;
    taken.push({ middle: [x, y + belowPx], halfPx });
    return svg(`text.${kind}-name`, { transform: at(point), y: belowPx }, text);
  };
  const marker = ({ name: text, position }) =>
    text === dock
      ? svg("g.dock", { transform: at(position) }, svg("circle", { r: 10 }), svg("path", { d: "M1.5-6.5-4 1h3.5l-1 5.5L4-1H.5Z" }))
      : svg("circle.place", { transform: at(position), r: 6 });
  names.classList.toggle("far", isFar);
  render(
    names,
    !isFar && things.map((thing) => svg("circle.thing", { transform: at(thing.position), r: 4 })),
    places.map(marker),
    places.map((place) => name("place", place.name, place.position, [19, -19])),
    zonesHere().map((zone) => name("zone", zone.name, middle(zone.corners), [0, 16, -16])),
    rooms.map((room) => name("room", room.name, room.position, [0, -24, 24])),
    !isFar && things.map((thing) => name("thing", thing.name, thing.position, [13, -13])),
  );
});

watch(["pose", "fresh", "link", "view", "status"], ({ pose, fresh, link, status }) => {
  if (!pose) return render(robot);
  const size = Math.max(10, state.robot.radius_m * viewport.scale);
  const isSure = link === "live" && fresh.pose && ["", "tracking"].includes(status.localization);
  render(robot, svg(isSure ? "g.robot" : "g.robot.unsure", { transform: `${at([pose.x, pose.y])} rotate(${-pose.yaw_deg}) scale(${size / 10})` },
    svg("path.gaze", { d: "M0 0 26-22A34 34 0 0 1 26 22Z" }), svg("circle", { r: 10 }), svg("path.arrow", { d: "M6 0-4 4.5-2 0-4-4.5Z" })));
});

watch(["plan", "view", "agenda"], ({ plan, agenda }) =>
  render(goal, agenda?.running && plan?.length > 0 && svg("g.goal", { transform: at(plan.at(-1)) }, svg("circle", { r: 8 }), svg("circle", { r: 2 }))));

watch(["marked", "draft", "view"], ({ marked, draft }) => {
  const pin = ({ position, number }) =>
    svg("g.pin", { transform: at(position) }, svg("path", { d: "M0 0C-4-7-11-11-11-19a11 11 0 0 1 22 0C11-11 4-7 0 0Z" }), svg("text", { y: -18.5 }, number));
  render(
    pins,
    marked?.pins?.map(pin).reverse(),
    draft?.corners?.map((corner) => svg("circle.corner", { transform: at(corner), r: 5 })),
    draft?.point && svg("g.spot", { transform: `${at(draft.point)} rotate(${-draft.yaw_deg})` },
      svg("path", { d: "M0 0H30M23-6 30 0 23 6" }), svg("circle", { r: 7 })),
  );
});

watch(["map", "labels", "agenda", "link"], ({ map, labels, agenda }) => {
  const isEmpty = !map && Boolean(labels) && isReady() && !agenda.running;
  const explore = () => act("POST", "instructions", { instruction: "Explore the home." });
  byId("map-area").classList.toggle("empty", !map);
  render(
    Object.assign(byId("map-notice"), { hidden: !isEmpty }),
    el("h2", {}, "The map is empty"),
    el("p.muted", {}, "Let the robot look round, and it learns the rooms and what is in them. It also maps as it runs any errand."),
    el("button.primary", { onclick: explore }, "Explore"),
  );
});
