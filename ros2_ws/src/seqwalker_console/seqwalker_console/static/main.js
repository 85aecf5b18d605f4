// Puts the page together, and runs its tabs.

import "./header.js";
import "./camera.js";
import "./teach.js";
import "./run.js";
import "./places.js";
import "./routines.js";
import "./history.js";
import "./health.js";
import { byId } from "./dom.js";
import { connect, update, watch } from "./live.js";

const tabs = [...document.querySelectorAll("[role=tab]")];
const panelOf = (tab) => tab.getAttribute("aria-controls");

tabs.forEach((tab, index) => {
  tab.onclick = () => update({ tab: panelOf(tab), marked: null });
  tab.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const next = step && tabs.at((index + step) % tabs.length);
    next?.focus();
    next?.click();
  };
});

update({ tab: "run" });
watch(["tab"], (state) => {
  for (const tab of tabs) {
    const isOpen = panelOf(tab) === state.tab;
    Object.assign(tab, { ariaSelected: isOpen, tabIndex: isOpen ? 0 : -1 });
    byId(panelOf(tab)).hidden = !isOpen;
  }
});
connect();
