// The Places panel: where things are, and the names, zones and corrections that users have given.

import { act, latestRequest, toast } from "./api.js";
import { byId, carefulButton, el, photo, render, rowButton, sentence } from "./dom.js";
import { state, update, watch } from "./live.js";
import { viewport } from "./map.js";

const lookUp = latestRequest("POST", "find");

async function find(text) {
  update({ found: { text, places: [], message: "looking through the map…" } });
  const answer = await lookUp({ text });
  if (!answer) return;
  const { places = [], message } = answer;
  update({ found: { text, places, message } });
  if (places.length) viewport.reveal(places[0].position);
}

byId("find").onsubmit = (event) => {
  event.preventDefault();
  find(byId("sought").value.replace(/^\s*where(?:'s| is| are)\s+|\?+\s*$/gi, ""));
};

watch(["found", "tab"], ({ found, tab }) => {
  if (tab !== "places" || !found) return;
  const place = ({ position, room, named, jpeg }, index) => {
    const deny = async () => (await act("POST", "corrections", { text: found.text, position })) && find(found.text);
    return el("li", {},
      el("div.row", {}, el("span.number", {}, index + 1), el("p", {}, named ? "A place that you named" : room ? `In the ${room}` : "On the map"),
        !named && rowButton("Wrong", `match ${index + 1}`, deny, { "data-place": position.join() })),
      photo(jpeg, `${found.text}, match ${index + 1}`));
  };
  render(byId("found"), el("p.muted", { "data-text": found.text }, sentence(found.message)), el("ol.rows", {}, found.places.map(place)));
  update({ marked: { pins: found.places.map(({ position }, index) => ({ position, number: index + 1 })) } });
});

function renameForm(name) {
  const onsubmit = async (event) => {
    event.preventDefault();
    const answer = await act("PATCH", "places", { name, new_name: event.target.elements.label.value });
    if (answer && state.renaming === name) update({ renaming: null });
  };
  return el("form.buttons", { onsubmit },
    el("input", { name: "label", value: name, "aria-label": "New name", "data-key": `new name for ${name}`, maxlength: 80, required: true }),
    el("button.primary", {}, "Save"),
    el("button", { type: "button", onclick: () => update({ renaming: null }) }, "Cancel"));
}

function placeRow({ name }) {
  if (state.renaming === name) return el("li", {}, renameForm(name));
  const go = async () => (await act("POST", "instructions", { instruction: `Go to the ${name}.` })) && toast("On the way");
  const rename = () => {
    update({ renaming: name });
    byId("taught").querySelector("input").select();
  };
  return el("li.row", {}, el("p.quoted", {}, name),
    rowButton("Go", `to ${name}`, go), rowButton("Rename", name, rename),
    carefulButton("Forget", name, () => act("DELETE", "places", { name })));
}

const namesOf = (items) => [...new Set(items.map((item) => item.name))];
const list = (title, rows, otherwise) =>
  (rows.length > 0 || otherwise) && [el("h2", {}, title), rows.length ? el("ul.rows", {}, rows) : el("p.muted", {}, otherwise)];

watch(["labels", "zones", "renaming"], ({ labels, zones }) => {
  const zoneRow = (name) => el("li.row", {}, el("p.quoted", {}, name), carefulButton("Remove", name, () => act("DELETE", "zones", { name })));
  const correctionRow = (name) =>
    el("li.row", {}, el("p.quoted", {}, `Wrongly taken for: ${name}`),
      rowButton("Take back", name, () => act("DELETE", "corrections", { text: name })));
  const chip = (name) => el("button.small", { "data-key": name, onclick: () => find((byId("sought").value = name)) }, name);
  const known = namesOf([...(labels?.rooms ?? []), ...(labels?.things ?? [])]).sort();
  render(
    byId("taught"),
    list("Named places", labels?.places.map(placeRow) ?? [], "Click a spot on the map to name it, or to set the dock."),
    list("Keep-out zones", namesOf(zones?.filter((zone) => zone.lasting) ?? []).map(zoneRow), "Press “Keep-out zone” on the map to draw one."),
    list("Corrections", namesOf(labels?.corrections ?? []).map(correctionRow)),
    known.length > 0 && [el("h2", {}, "Recognised"), el("div.chips", {}, known.map(chip))],
  );
});
