// What the keys and buttons do, and the wiring between the parts.

const here = () => draft.indexAt(player.time);
const nearestBoundary = () => draft.boundaryNear(player.time);

function jump(times, direction) {
  const ahead = times.filter((time) => (time - player.time) * direction > 0.25);
  if (times.length) player.seek((ahead.length ? ahead : times).at(direction > 0 ? 0 : -1));
}

function nudge(seconds) {
  const index = nearestBoundary();
  draft.move(index, draft.segments[index].start + seconds);
  player.seek(draft.segments[index].start);
}

const starts = () => draft.segments.map((segment) => segment.start);
const skip = (event) => (event.shiftKey ? 1 : 5);

// Each action has its keys, what it does in words, and the doing.
const LOOKING = {
  play: [["Space"], "Play or pause", () => player.setPlaying(!player.playing)],
  back: [["←"], "Back five seconds; with Shift, one", (event) => player.seek(player.time - skip(event))],
  forward: [["→"], "On five seconds; with Shift, one", (event) => player.seek(player.time + skip(event))],
  previous: [["↑"], "Previous boundary", () => jump(starts(), -1)],
  next: [["↓"], "Next boundary", () => jump(starts(), 1)],
  nextDoubtful: [["N"], "Next doubtful place; with Shift, the previous", (event) => jump(draft.doubtfulTimes(), event.shiftKey ? -1 : 1)],
  zoomIn: [["+", "="], "Zoom in", () => timeline.zoom(0.5)],
  zoomOut: [["-"], "Zoom out", () => timeline.zoom(2)],
  zoomAll: [["0"], "Show the whole recording", () => timeline.show(0, data.duration)],
  help: [["?"], "These keys", () => byId("help").showModal()],
};
const EDITING = {
  add: [["B"], "Add a boundary at the playhead", () => draft.add(player.time)],
  moveHere: [["M"], "Move the nearest boundary to the playhead", () => draft.move(nearestBoundary(), player.time)],
  earlier: [[","], "Move it a tenth of a second earlier", () => nudge(-0.1)],
  later: [["."], "Move it a tenth of a second later", () => nudge(0.1)],
  remove: [["Delete", "Backspace"], "Delete it", () => draft.remove(nearestBoundary())],
  retitle: [["T"], "Retitle this segment", () => segmentList.list.children[here()].parts.title.select()],
  relabel: [["L"], "Give it the next label", () => {
    const labels = knownLabels();
    draft.change(here(), { label: labels[(labels.indexOf(draft.segments[here()].label) + 1) % labels.length] });
  }],
  check: [["Enter"], "Mark it as checked, and go to the next", () => {
    draft.change(here(), {});
    player.seek(draft.segments[here() + 1]?.start ?? player.time);
  }],
  uncheck: [["U"], "Mark it as not checked", () => draft.change(here(), { checked: false })],
  checkAll: [[], "", () => draft.checkAll()],
  undo: [["Ctrl+Z"], "Undo", draft.undo],
  redo: [["Ctrl+Y"], "Redo", draft.redo],
};
const ACTIONS = editable ? { ...LOOKING, ...EDITING } : LOOKING;
const KEY_NAMES = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };

function keyName(event) {
  const name = KEY_NAMES[event.key] ?? (event.key.length === 1 ? event.key.toUpperCase() : event.key);
  if (!event.ctrlKey && !event.metaKey) return name;
  return name === "Z" && event.shiftKey ? "Ctrl+Y" : `Ctrl+${name}`;
}

document.onkeydown = (event) => {
  const name = keyName(event);
  const isForControl = event.target.matches("input:read-write, select") ||
    (event.target.matches("button, a, [type=checkbox]") && ["Space", "Enter"].includes(name));
  const action = Object.values(ACTIONS).find(([keys]) => keys.includes(name));
  if (!action || isForControl || event.altKey || byId("help").open) return;
  event.preventDefault();
  action[2](event);
};

document.onclick = (event) => {
  const control = event.target.closest("[data-action], [type=checkbox]");
  if (event.detail) control?.blur(); // after a click of the mouse, Space and Enter go back to the page
  ACTIONS[control?.dataset.action]?.[2](event);
};

function showTime() {
  const text = `${clock(player.time, 1)} / ${clock(data.duration)}`;
  if (byId("clock").textContent !== text) byId("clock").textContent = text;
  timeline.followPlayhead();
  for (const panel of [segmentList, transcript, evidencePanel]) panel.follow();
}

function showDraft() {
  const [count, share] = [draft.segments.length, draft.checkedShare()];
  byId("summary").textContent = `${count} segment${count === 1 ? "" : "s"} · ${clock(data.duration)}`;
  byId("checked").value = share;
  byId("checked-text").textContent = `${Math.floor(share * 100 + 1e-6)}% checked`;
  document.querySelector("[data-action=undo]").disabled = !draft.past.length;
  document.querySelector("[data-action=redo]").disabled = !draft.future.length;
  timeline.nearMisses = draft.nearMisses();
  timeline.redraw();
  segmentList.render();
  transcript.render();
  showTime();
}

for (const [keys, meaning] of Object.values(ACTIONS).filter(([keys]) => keys.length)) {
  byId("keys").append(element("dt", {}, ...keys.map((key) => element("kbd", {}, key))), element("dd", {}, meaning));
}
byId("speed").onchange = ({ target }) => {
  player.speed = player.video.playbackRate = Number(target.value);
  target.blur();
};
player.video.onclick = LOOKING.play[2];
player.addEventListener("time", showTime);
draft.addEventListener("change", () => {
  showDraft();
  saver.save();
});
window.onbeforeunload = (event) => {
  document.activeElement.blur(); // a title that is still being typed
  if (saver.unsaved) event.preventDefault();
};
document.body.classList.toggle("read-only", !editable);
showStatus(editable ? data.status : "Read-only copy");
transcript.attach();
timeline.attach();
player.load();
showDraft();
