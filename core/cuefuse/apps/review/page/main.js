// The wiring between the parts.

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
  const control = event.target.closest("button, [type=checkbox]");
  if (event.detail) control?.blur(); // after a click of the mouse, Space and Enter go back to the page
  ACTIONS[control?.dataset.action]?.[2](event);
};

function showTime() {
  const place = draft.placeNear(player.time);
  setText("clock", `${clock(player.time, 1)} / ${clock(data.duration)}`);
  setText("confirm-text", doubtAtPlayhead() ? "Accept" : "Check");
  setText("remove-text", place && !place.index ? "Dismiss" : "Delete");
  timeline.followPlayhead();
  for (const panel of [segmentList, transcript, evidencePanel]) panel.follow();
}

function showDraft() {
  setText("summary", `${counted(draft.segments.length, "segment")} · model: ${data.model}`);
  document.querySelector("[data-action=undo]").disabled = !draft.past.length;
  document.querySelector("[data-action=redo]").disabled = !draft.future.length;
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
draft.addEventListener("change", showDraft);
window.onbeforeunload = (event) => {
  document.activeElement.blur(); // a title that is still being typed
  if (saver.unsaved) event.preventDefault();
};
document.body.classList.toggle("read-only", !editable);
transcript.attach();
timeline.attach();
timeline.setLanesShown(innerHeight >= 900 && innerWidth >= 900);
byId("fold").hidden = !data.lanes.length;
player.load();
showStanding(data.standing);
showDraft();
if (editable) saver.start();
else setText("saved", `Read-only copy${data.media?.urls.length ? ` · keep ${data.media.name} with it` : ""}`);
