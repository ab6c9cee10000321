// What the keys and buttons do.

const MOVE_REACH = 30;
const JUST_PASSED = 2; // during playback, going back skips a place that was passed less than this long ago

const here = () => draft.indexAt(player.time);
const starts = () => draft.segments.map((segment) => segment.start);
const skip = (event) => (event.shiftKey ? 1 : 5);

function jump(times, direction) {
  const margin = player.playing && direction < 0 ? JUST_PASSED * player.speed : 0.25;
  const ahead = times.filter((time) => (time - player.time) * direction > margin);
  player.seek((ahead.length ? ahead : times).at(direction > 0 ? 0 : -1));
}

/** Once nothing is in doubt, it goes to whatever is still unchecked. */
function jumpToDoubt(direction) {
  const doubtful = draft.places.filter(draft.isInDoubt).map((place) => place.time);
  const unchecked = starts().filter((_, index) => !draft.segments[index].checked);
  if (!doubtful.length && !unchecked.length) return say("Everything is checked.");
  jump(doubtful.length ? doubtful : unchecked, direction);
  const [left, hint] = doubtful.length
    ? [`${counted(doubtful.length, "doubtful place")} left.`, "Enter accepts this one, and Delete rejects it."]
    : ["No place is in doubt, but this segment is not checked.", "Enter checks it."];
  say(editable ? `${left} ${hint}` : left);
}

function atPlace(act) {
  const place = draft.placeNear(player.time);
  if (place) act(place);
  else say("There is no boundary at the playhead. Go to one with ↑ or ↓.");
}

function nudge(seconds) {
  atPlace(({ index, time }) => {
    if (!index) return say("This is only a suggestion. Enter adds the boundary, and Delete dismisses it.");
    draft.move(index, time + seconds);
    player.seek(draft.segments[index].start);
  });
}

function moveHere() {
  const index = draft.boundaryNear(player.time);
  if (index && Math.abs(draft.segments[index].start - player.time) <= MOVE_REACH) draft.move(index, player.time);
  else say(`No boundary is within ${MOVE_REACH} seconds. B adds one, and you can drag one from further away.`);
}

function doubtAtPlayhead() {
  const place = draft.placeNear(player.time);
  return place && draft.isInDoubt(place) ? place : null;
}

function confirmHere() {
  const place = doubtAtPlayhead();
  if (place) return place.index ? draft.accept(place.index) : draft.add(place.time);
  draft.setChecked(here(), true);
  player.seek(draft.segments[here() + 1]?.start ?? player.time);
}

function nextLabel() {
  const labels = knownLabels();
  draft.relabel(here(), labels[(labels.indexOf(draft.segments[here()].label) + 1) % labels.length]);
}

// Each action has its keys, what it does in words, and the doing.
const LOOKING = {
  play: [["Space"], "Play or pause", () => player.setPlaying(!player.playing)],
  back: [["←"], "Back five seconds; with Shift, one", (event) => player.seek(player.time - skip(event))],
  forward: [["→"], "On five seconds; with Shift, one", (event) => player.seek(player.time + skip(event))],
  previous: [["↑"], "Previous boundary", () => jump(starts(), -1)],
  next: [["↓"], "Next boundary", () => jump(starts(), 1)],
  nextDoubtful: [["N"], "Next doubtful place; with Shift, the previous", (event) => jumpToDoubt(event.shiftKey ? -1 : 1)],
  zoomIn: [["+", "="], "Zoom in", () => timeline.zoom(0.5)],
  zoomOut: [["-"], "Zoom out", () => timeline.zoom(2)],
  zoomAll: [["0"], "Show the whole recording", () => timeline.show(0, data.duration)],
  fold: [["C"], "Show or hide the cues", () => timeline.setLanesShown(byId("lane-scroller").hidden)],
  enlarge: [["F"], "Make the player larger, or small again", () => {
    byId("enlarge").ariaPressed = player.video.videoWidth > 0 && byId("enlarge").ariaPressed === "false";
  }],
  help: [["?"], "These keys", () => byId("help").showModal()],
};
const EDITING = {
  confirm: [["Enter"], "Accept the doubtful place at the playhead; elsewhere, check this segment and go to the next", confirmHere],
  remove: [["Delete", "Backspace"], "Delete the boundary at the playhead, or dismiss the suggestion there", () => {
    atPlace(({ index, time }) => (index ? draft.remove(index) : draft.dismiss(time)));
  }],
  add: [["B"], "Add a boundary at the playhead", () => draft.add(player.time)],
  moveHere: [["M"], "Move the nearest boundary to the playhead", moveHere],
  earlier: [[","], "Move the boundary at the playhead a tenth of a second earlier", () => nudge(-0.1)],
  later: [["."], "Move it a tenth of a second later", () => nudge(0.1)],
  retitle: [["T"], "Retitle this segment", () => segmentList.list.children[here()].parts.title.select()],
  relabel: [["L"], "Give it the next label", nextLabel],
  uncheck: [["U"], "Mark it as not checked", () => draft.setChecked(here(), false)],
  checkAll: [[], "", () => draft.checkAll()],
  undo: [["Ctrl+Z"], "Undo", draft.undo],
  redo: [["Ctrl+Y"], "Redo", draft.redo],
};
const ACTIONS = editable ? { ...LOOKING, ...EDITING } : LOOKING;
