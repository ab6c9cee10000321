// The segments being corrected. They are gapless, so each is known by its start; boundary i opens segment i.
// A place is a boundary, {time, index}, or a suggestion of one, {time, probability}.

const SHORTEST = 0.1;
const SURE = 0.6; // a boundary with less confidence is doubtful
const REACH = 10; // an edit acts on no place that is further from the playhead

const isSamePlace = (one, other) => Math.abs(one - other) <= data.same_place;

/** Each edit vouches only for what it touches. */
class Draft extends EventTarget {
  past = [];
  future = [];

  constructor() {
    super();
    this.#become(data.draft);
  }

  end = (index) => this.segments[index + 1]?.start ?? data.duration;
  span = (index) => `${clock(this.segments[index].start)} – ${clock(this.end(index))}`;
  indexAt = (time) => Math.max(lastBefore(this.segments, time + 1e-3, (segment) => segment.start), 0);

  isSettled(index) {
    const segment = this.segments[index];
    return segment.start_checked || (index > 0 && segment.checked && this.segments[index - 1].checked);
  }

  isDoubtful(index) {
    return index > 0 && !this.isSettled(index) && (this.segments[index].confidence ?? 1) < SURE;
  }

  /** The nearest boundary, or 0 when there is none. */
  boundaryNear(time) {
    const index = nearest(this.segments, time, (segment) => segment.start);
    return clamp(index, 1, this.segments.length - 1);
  }

  /** The nearest place within reach, or null. */
  placeNear(time) {
    const place = this.places[nearest(this.places, time, (each) => each.time)];
    return Math.abs(place?.time - time) <= REACH ? place : null;
  }

  isInDoubt = (place) => !place.index || this.isDoubtful(place.index);

  /** How far boundary `index` may go towards `time`. */
  reach(index, time) {
    return Number(clamp(time, this.segments[index - 1].start + SHORTEST, this.end(index) - SHORTEST).toFixed(3));
  }

  add(time) {
    const index = this.indexAt(time);
    const whole = this.segments[index];
    if (time - whole.start < SHORTEST || this.end(index) - time < SHORTEST) return say("A segment starts or ends here already.");
    const rest = { ...whole, start: Number(time.toFixed(3)), title: "", confidence: null, start_checked: true, notes: {} };
    const dismissed = this.state.dismissed.filter((other) => !isSamePlace(other, time));
    this.#commit(`Added a boundary at ${clock(time, 1)}.`, this.segments.toSpliced(index + 1, 0, rest), dismissed);
  }

  move(index, time) {
    const [before, after] = this.#withSettledStarts().slice(index - 1);
    const [from, to] = [after.start, this.reach(index, time)];
    if (from === to) return say("The boundary can go no further.");
    // A checked segment that grows far into an unchecked one would vouch for what nobody has seen.
    const [grown, shrunk] = to > from ? [before, after] : [after, before];
    grown.checked &&= shrunk.checked || isSamePlace(from, to);
    Object.assign(after, { start: to, confidence: null, start_checked: true });
    const dismissed = [...this.state.dismissed, from].filter((other) => !isSamePlace(other, to));
    const segments = this.#withSettledStarts().toSpliced(index - 1, 2, before, after);
    this.#commit(`Moved the boundary from ${clock(from, 1)} to ${clock(to, 1)}.`, segments, dismissed);
  }

  remove(index) {
    const segments = this.#withSettledStarts();
    const [before, after] = segments.slice(index - 1);
    const notes = Object.keys({ ...before.notes, ...after.notes }).map((name) => {
      return [name, [...new Set([before.notes[name], after.notes[name]])].filter(Boolean).join("; ")];
    });
    const joined = { title: before.title || after.title, checked: before.checked && after.checked, notes: Object.fromEntries(notes) };
    const text = `Deleted the boundary at ${clock(after.start, 1)}.`;
    this.#commit(text, segments.toSpliced(index - 1, 2, { ...before, ...joined }), [...this.state.dismissed, after.start]);
  }

  dismiss(time) {
    this.#commit(`Dismissed the suggestion at ${clock(time, 1)}.`, this.segments, [...this.state.dismissed, time]);
  }

  accept(index) {
    this.#change(`Accepted the boundary at ${clock(this.segments[index].start, 1)}.`, index, { start_checked: true });
  }

  retitle = (index, title) => this.#change(`Retitled ${this.span(index)}.`, index, { title });

  relabel = (index, label) => {
    if (label.toLowerCase() === "unknown") return this.setChecked(index, false);
    this.#change(label ? `Labelled ${this.span(index)} as ${label}.` : `Took the label off ${this.span(index)}.`, index, { label });
  };

  setChecked(index, checked) {
    if (!checked) return this.#change(`Marked ${this.span(index)} as not checked.`, index, { checked, start_checked: false });
    const passed = this.suggestions.filter(({ time }) => this.indexAt(time) === index).length;
    const text = `Checked ${this.span(index)}${passed ? `, which dismisses ${counted(passed, "suggestion")}` : ""}.`;
    this.#change(text, index, { checked });
  }

  checkAll() {
    this.#commit("Checked every segment.", this.segments.map((segment) => ({ ...segment, checked: true })));
  }

  restore({ segments, dismissed }) {
    this.#commit("Brought back the edits that could not be saved last time.", segments, dismissed);
  }

  undo = () => this.#step(this.past, this.future, "Undone: ");
  redo = () => this.#step(this.future, this.past, "Redone: ");

  /** Copies whose starts stay settled even if a neighbour stops being checked. */
  #withSettledStarts() {
    return this.segments.map((segment, index) => ({ ...segment, start_checked: this.isSettled(index) }));
  }

  #change(text, index, fields) {
    this.#commit(text, this.segments.with(index, { ...this.segments[index], ...fields }));
  }

  #commit(text, segments, dismissed = this.state.dismissed) {
    const state = { segments, dismissed };
    if (JSON.stringify(state) === JSON.stringify(this.state)) return say("That changes nothing.");
    this.future = [{ text, state }];
    this.#step(this.future, this.past, "");
  }

  #step(from, to, prefix) {
    if (!from.length) return;
    const { text, state } = from.pop();
    to.push({ text, state: this.state });
    this.#become(state);
    say(prefix + text);
    this.dispatchEvent(new Event("change"));
  }

  #become(state) {
    [this.state, this.segments] = [state, state.segments];
    const judged = [...this.segments.map((segment) => segment.start), ...state.dismissed];
    this.suggestions = data.peaks.filter(({ time }) => {
      return !this.segments[this.indexAt(time)].checked && !judged.some((other) => isSamePlace(other, time));
    });
    const boundaries = this.segments.map(({ start }, index) => ({ time: start, index })).slice(1);
    this.places = [...boundaries, ...this.suggestions].sort((one, other) => one.time - other.time);
  }
}

const draft = new Draft();
