// The segments being corrected. They are gapless, so each is known by its start; boundary i opens segment i.

const SHORTEST = 0.1;
const SURE = 0.6; // a boundary with less confidence is doubtful
const NEAR_MISS = 0.2; // and so is a candidate with more, where there is no boundary
const SAME_PLACE = 5;

class Draft extends EventTarget {
  segments = data.segments;
  past = [];
  future = [];

  end = (index) => this.segments[index + 1]?.start ?? data.duration;
  indexAt = (time) => Math.max(lastBefore(this.segments, time + 1e-3, (segment) => segment.start), 0);
  isSettled = (index) => this.segments[index].checked && this.segments[index - 1].checked;

  /** The nearest boundary, or 0 when there is none. */
  boundaryNear(time) {
    const index = nearest(this.segments, time, (segment) => segment.start);
    return clamp(index, 1, this.segments.length - 1);
  }

  isDoubtful(index) {
    return index > 0 && !this.isSettled(index) && (this.segments[index].confidence ?? 1) < SURE;
  }

  /** Strong candidates that are no boundary, in stretches that are not checked. */
  nearMisses() {
    return data.peaks.filter((peak) => {
      if (peak.probability < NEAR_MISS || this.segments[this.indexAt(peak.time)].checked) return false;
      return Math.min(peak.time, Math.abs(this.segments[this.boundaryNear(peak.time)].start - peak.time)) > SAME_PLACE;
    });
  }

  /** Where a look is most needed. Once nothing is in doubt, that is whatever is still unchecked. */
  doubtfulTimes() {
    const starts = (test) => this.segments.filter(test).map((segment) => segment.start);
    const times = [...starts((_, index) => this.isDoubtful(index)), ...this.nearMisses().map((peak) => peak.time)];
    return times.length ? times.sort((a, b) => a - b) : starts((segment) => !segment.checked);
  }

  checkedShare() {
    const seconds = this.segments.map((segment, index) => (segment.checked ? this.end(index) - segment.start : 0));
    return seconds.reduce((sum, part) => sum + part, 0) / data.duration;
  }

  /** How far boundary `index` may go towards `time`. */
  reach(index, time) {
    return Number(clamp(time, this.segments[index - 1].start + SHORTEST, this.end(index) - SHORTEST).toFixed(3));
  }

  add(time) {
    const index = this.indexAt(time);
    const whole = { ...this.segments[index], checked: true };
    if (time - whole.start < SHORTEST || this.end(index) - time < SHORTEST) return;
    const rest = { ...whole, start: Number(time.toFixed(3)), title: "", confidence: null };
    this.#commit(this.segments.toSpliced(index, 1, whole, rest));
  }

  move(index, time) {
    if (index < 1) return;
    const moved = { ...this.segments[index], start: this.reach(index, time), checked: true };
    this.#commit(this.segments.toSpliced(index - 1, 2, { ...this.segments[index - 1], checked: true }, moved));
  }

  remove(index) {
    if (index < 1) return;
    const [before, after] = this.segments.slice(index - 1);
    const joined = { ...before, title: before.title || after.title, checked: true };
    this.#commit(this.segments.toSpliced(index - 1, 2, joined));
  }

  change(index, fields) {
    this.#commit(this.segments.with(index, { ...this.segments[index], checked: true, ...fields }));
  }

  checkAll() {
    this.#commit(this.segments.map((segment) => ({ ...segment, checked: true })));
  }

  undo = () => this.#step(this.past, this.future);
  redo = () => this.#step(this.future, this.past);

  #commit(segments) {
    if (!editable || JSON.stringify(segments) === JSON.stringify(this.segments)) return;
    this.future = [segments];
    this.redo();
  }

  #step(from, to) {
    if (!from.length) return;
    to.push(this.segments);
    this.segments = from.pop();
    this.dispatchEvent(new Event("change"));
  }
}

const draft = new Draft();
