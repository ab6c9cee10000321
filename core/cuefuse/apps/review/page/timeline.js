// What stretch is in view, and what the mouse does there.

const NARROWEST_VIEW = 4;
const GUTTERS = { wide: 132, narrow: 68 }; // the room for the lanes' names
const GRAB_PIXELS = 6;
const SNAP_PIXELS = 5;

class Timeline {
  start = 0;
  seconds = data.duration;
  width = 1;
  gutter = GUTTERS.wide;
  #active = null;
  #drag = null;
  #isDrawPending = false;
  #wasPlayheadInView = true;

  get end() {
    return this.start + this.seconds;
  }

  get scale() {
    return this.width / this.seconds;
  }

  x = (time) => this.gutter + (time - this.start) * this.scale;
  #pixelOf = (event) => event.clientX - byId("tracks").getBoundingClientRect().left;
  #timeOf = (event) => clamp(this.start + (this.#pixelOf(event) - this.gutter) / this.scale, 0, data.duration);

  attach() {
    const [tracks, strip] = [byId("tracks"), byId("strip")];
    new ResizeObserver(() => {
      this.gutter = tracks.clientWidth < 560 ? GUTTERS.narrow : GUTTERS.wide;
      tracks.style.setProperty("--gutter", `${this.gutter}px`);
      this.width = Math.max(tracks.clientWidth - this.gutter, 1);
      this.redraw();
    }).observe(tracks);
    byId("lane-scroller").onscroll = this.redraw;
    tracks.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    whileDragging(byId("overview"), (event) => {
      this.show(((this.#pixelOf(event) - this.gutter) / this.width) * data.duration - this.seconds / 2);
    });
    whileDragging(byId("lanes"), (event) => player.seek(this.#timeOf(event)));
    strip.addEventListener("pointerdown", (event) => this.#grab(event));
    whileDragging(strip, (event) => this.#pull(event));
    strip.onpointerup = () => this.#drop();
    strip.onpointercancel = () => (this.#drag = null);
    strip.onmousemove = (event) => (strip.style.cursor = editable && this.#boundaryUnder(event) ? "col-resize" : "");
    strip.ondblclick = (event) => {
      if (editable && event.offsetX >= this.gutter && !this.#boundaryUnder(event)) draft.add(this.#snapped(event));
    };
  }

  setLanesShown(isShown) {
    byId("lane-scroller").hidden = !isShown;
    byId("fold").setAttribute("aria-expanded", isShown);
    this.redraw();
  }

  show(start, seconds = this.seconds) {
    this.seconds = Math.min(Math.max(seconds, NARROWEST_VIEW), data.duration);
    this.start = clamp(start, 0, data.duration - this.seconds);
    this.redraw();
  }

  zoom(factor, around = clamp(player.time, this.start, this.end)) {
    const seconds = Math.min(Math.max(this.seconds * factor, NARROWEST_VIEW), data.duration);
    this.show(around - ((around - this.start) * seconds) / this.seconds, seconds);
  }

  /** Turns the page when the playhead leaves it, unless the user has gone to look elsewhere during playback. */
  followPlayhead() {
    const isOut = player.time < this.start || player.time > this.end;
    if (isOut && (this.#wasPlayheadInView || !player.playing)) {
      this.show(player.time - this.seconds * (player.playing ? 0.1 : 0.5));
    }
    if (draft.placeNear(player.time)?.time !== this.#active?.time) this.redraw();
    this.#placePlayhead();
  }

  redraw = () => {
    if (this.#isDrawPending) return;
    this.#isDrawPending = true;
    requestAnimationFrame(() => {
      this.#isDrawPending = false;
      this.draw();
    });
  };

  draw() {
    const starts = draft.segments.map((segment) => segment.start);
    if (this.#drag?.time !== undefined) starts[this.#drag.index] = this.#drag.time;
    this.#active = draft.placeNear(player.time);
    drawOverview(this);
    drawStrip(this, starts, this.#drag ?? this.#active, this.redraw);
    drawLanes(this, starts);
    this.#placePlayhead();
  }

  #placePlayhead() {
    this.#wasPlayheadInView = player.time >= this.start && player.time <= this.end + 1e-6;
    byId("playhead").hidden = !this.#wasPlayheadInView;
    byId("playhead").style.transform = `translateX(${this.x(player.time)}px)`;
  }

  #wheel(event) {
    if (event.target === byId("lanes") && !(event.ctrlKey || event.shiftKey || event.deltaX)) return; // scrolls the lanes
    event.preventDefault();
    const pixels = event.deltaMode ? 20 : 1;
    const sideways = Math.abs(event.deltaX) > Math.abs(event.deltaY) ? event.deltaX : event.shiftKey ? event.deltaY : 0;
    if (sideways) this.show(this.start + (sideways * pixels) / this.scale);
    else this.zoom(Math.exp(event.deltaY * pixels * 0.003), this.#timeOf(event));
  }

  #boundaryUnder(event) {
    const index = draft.boundaryNear(this.#timeOf(event));
    const isNear = Math.abs(this.x(draft.segments[index].start) - this.#pixelOf(event)) <= GRAB_PIXELS;
    return isNear && event.offsetY >= SEGMENTS_TOP ? index : 0;
  }

  #suggestionUnder(event) {
    const isNear = ({ time }) => Math.abs(this.x(time) - this.#pixelOf(event)) <= GRAB_PIXELS;
    return event.type === "pointerdown" && event.offsetY >= SCORE_TOP ? draft.suggestions.find(isNear) : null;
  }

  /** The time under the mouse, drawn to a candidate (a cut, a pause, a sentence) close by unless Alt is down. */
  #snapped(event) {
    const time = this.#timeOf(event);
    const candidate = data.score.starts[nearest(data.score.starts, time)];
    return !event.altKey && Math.abs(candidate - time) * this.scale <= SNAP_PIXELS ? candidate : time;
  }

  #grab(event) {
    const index = event.button || event.offsetX < this.gutter ? 0 : this.#boundaryUnder(event);
    this.#drag = index ? { index, from: event.clientX } : null;
  }

  #pull(event) {
    const drag = this.#drag;
    if (!drag) return player.seek(this.#suggestionUnder(event)?.time ?? this.#timeOf(event));
    if (editable && (drag.time !== undefined || Math.abs(event.clientX - drag.from) > 2)) {
      drag.time = draft.reach(drag.index, this.#snapped(event));
      this.redraw();
    }
    player.seek(drag.time ?? draft.segments[drag.index].start);
  }

  #drop() {
    const drag = this.#drag;
    this.#drag = null;
    if (drag?.time !== undefined) draft.move(drag.index, drag.time);
  }
}

function whileDragging(canvas, act) {
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button || event.offsetX < timeline.gutter) return;
    canvas.setPointerCapture(event.pointerId);
    act(event);
  });
  canvas.addEventListener("pointermove", (event) => canvas.hasPointerCapture(event.pointerId) && act(event));
}

const timeline = new Timeline();
