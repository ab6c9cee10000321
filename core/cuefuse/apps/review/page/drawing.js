// Paints the timeline. Only what is in view is visited, and at most a few marks go on each pixel.

const HEIGHTS = { overview: 16, ruler: 22, pictures: data.thumbnails.length ? 50 : 0, segments: 38, score: 50, lane: 18 };
const SEGMENTS_TOP = HEIGHTS.ruler + HEIGHTS.pictures;
const SCORE_TOP = SEGMENTS_TOP + HEIGHTS.segments;
const PEAK_SECONDS = 1.5;
const LONG_GAP_SECONDS = 20;
const TICK_SECONDS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 43200];
const pageStyle = getComputedStyle(document.documentElement);
const ink = Object.fromEntries(
  ["page", "panel", "line", "text", "quiet", "good", "doubt"].map((name) => [name, pageStyle.getPropertyValue(`--${name}`)]),
);

/** Clears a canvas to its place on the page, and gives a pen that counts in CSS pixels. */
function penFor(canvas, height) {
  canvas.style.height = `${height}px`;
  const [wide, high] = [canvas.clientWidth, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== wide || canvas.height !== high) Object.assign(canvas, { width: wide, height: high });
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(pen, { font: `12px ${pageStyle.fontFamily}`, textBaseline: "middle" });
}

function box(pen, colour, alpha, ...rectangle) {
  Object.assign(pen, { fillStyle: colour, globalAlpha: alpha });
  pen.fillRect(...rectangle);
  pen.globalAlpha = 1;
}

function write(pen, colour, text, x, y, room = Infinity) {
  if (room < 24) return;
  let shown = text.slice(0, Math.min(room / 4, 200));
  while (shown && pen.measureText(shown).width > room - 10) shown = shown.slice(0, -2);
  pen.fillStyle = colour;
  pen.fillText(shown.length < text.length ? `${shown.trimEnd()}…` : text, x, y);
}

function clipToView(pen, view) {
  pen.beginPath();
  pen.rect(view.gutter, 0, view.width, 1e5);
  pen.clip();
}

const hatching = (() => {
  const pen = element("canvas", { width: 8, height: 8 }).getContext("2d");
  Object.assign(pen, { strokeStyle: ink.page, lineWidth: 2 });
  pen.stroke(new Path2D("M-1 9L9-1M-2 2L2-2M6 10L10 6"));
  return pen.createPattern(pen.canvas, "repeat");
})();

function drawOverview(view) {
  const pen = penFor(byId("overview"), HEIGHTS.overview);
  const x = (time) => view.gutter + (time / data.duration) * view.width;
  draft.segments.forEach((segment, index) => {
    const width = Math.max(x(draft.end(index)) - x(segment.start) - 1, 0.5);
    box(pen, colourOf(segment.label, LABEL_COLOURS), segment.checked ? 0.9 : 0.35, x(segment.start), 4, width, 6);
  });
  if (view.seconds >= data.duration) return;
  pen.strokeStyle = ink.text;
  pen.strokeRect(x(view.start) + 0.5, 1.5, Math.max(x(view.end) - x(view.start) - 1, 2), 11);
}

/** `starts` are the segments' starts as shown, which during a drag differ from the draft's. `active` is a place. */
function drawStrip(view, starts, active, redraw) {
  const pen = penFor(byId("strip"), SCORE_TOP + HEIGHTS.score);
  write(pen, ink.text, "Segments", 0, SEGMENTS_TOP + HEIGHTS.segments / 2);
  write(pen, ink.text, "Score", 0, SCORE_TOP + HEIGHTS.score / 2);
  clipToView(pen, view);
  drawRuler(pen, view);
  if (HEIGHTS.pictures) drawPictures(pen, view, redraw);
  drawScore(pen, view, active);
  for (let index = Math.max(lastBefore(starts, view.start), 0); starts[index] < view.end; index++) {
    drawSegment(pen, view, index, starts, index === active?.index);
  }
}

function drawRuler(pen, view) {
  const step = TICK_SECONDS.find((seconds) => seconds * view.scale >= 80) ?? TICK_SECONDS.at(-1);
  for (let tick = Math.floor(view.start / step); tick * step < view.end; tick++) {
    box(pen, ink.line, 1, Math.round(view.x(tick * step)), 5, 1, HEIGHTS.ruler - 5);
    write(pen, ink.quiet, clock(tick * step, step < 1 ? 1 : 0), view.x(tick * step) + 5, 12);
  }
}

function drawPictures(pen, view, redraw) {
  const first = thumbnails.at(0);
  const height = HEIGHTS.pictures - 2;
  const width = Math.round(height * clamp(first.naturalWidth / first.naturalHeight || 16 / 9, 0.5, 2.4));
  const seconds = width / view.scale;
  for (let slot = Math.floor(view.start / seconds); slot * seconds < view.end; slot++) {
    const image = thumbnails.at((slot + 0.5) * seconds);
    if (image.naturalWidth) pen.drawImage(image, view.x(slot * seconds), HEIGHTS.ruler, width - 1, height);
    else image.onload = redraw;
  }
}

function drawSegment(pen, view, index, starts, isActive) {
  const segment = draft.segments[index];
  const edge = view.x(starts[index]);
  const left = Math.max(edge, view.gutter);
  const width = Math.min(view.x(starts[index + 1] ?? data.duration), view.gutter + view.width) - left;
  const place = [left, SEGMENTS_TOP + 2, width, HEIGHTS.segments - 6];
  box(pen, colourOf(segment.label, LABEL_COLOURS), segment.checked ? 0.5 : 0.34, ...place);
  if (!segment.checked) box(pen, hatching, 0.45, ...place);
  write(pen, ink.text, segment.title || segment.label, left + 10, SCORE_TOP - HEIGHTS.segments / 2 - 1, width - 12);
  if (!index) return;
  const colour = draft.isDoubtful(index) ? ink.doubt : draft.isSettled(index) ? ink.good : ink.text;
  const grip = isActive ? 6 : width > 24 ? 3 : 1;
  if (isActive || width > 24) box(pen, colour, 0.4, edge - 0.5, SCORE_TOP - 4, 1, HEIGHTS.score + 4);
  box(pen, colour, 1, edge - grip / 2, SEGMENTS_TOP, grip, HEIGHTS.segments - 2);
}

// A score belongs to its own moment, so between distant candidates the curve dips.
const scoreCurve = { starts: [], values: [] };
data.score.starts.forEach((start, index) => {
  const [value, next, nextValue] = [data.score.values[index], data.score.starts[index + 1], data.score.values[index + 1]];
  const valley = next - start > 2 * PEAK_SECONDS ? [start + PEAK_SECONDS, next - PEAK_SECONDS] : [];
  scoreCurve.starts.push(start, ...valley);
  scoreCurve.values.push(value, ...valley.map(() => (next - start > LONG_GAP_SECONDS ? 0 : Math.min(value, nextValue))));
});

function drawScore(pen, view, active) {
  const [base, height] = [SCORE_TOP + HEIGHTS.score - 5, HEIGHTS.score - 12];
  box(pen, ink.line, 1, view.gutter, base, view.width, 1);
  box(pen, ink.line, 0.6, view.gutter, base - height / 2, view.width, 1);
  drawCurve(pen, view, scoreCurve, base, height, LABEL_COLOURS.story);
  pen.fillStyle = ink.doubt;
  for (const peak of draft.suggestions) {
    pen.beginPath();
    pen.arc(view.x(peak.time), base - peak.probability * height, peak === active ? 6 : 3.5, 0, 2 * Math.PI);
    pen.fill();
  }
}

/** Values from 0 to 100, null where unknown. Samples that share a pixel give their highest. */
function drawCurve(pen, view, { starts, values }, base, height, colour) {
  const runs = [[]];
  const longestStep = Math.max(LONG_GAP_SECONDS, (4 * (starts.at(-1) - starts[0])) / starts.length);
  const last = Math.min(lastBefore(starts, view.end) + 1, starts.length - 1);
  for (let index = Math.max(lastBefore(starts, view.start), 0); index <= last; index++) {
    if (values[index] === null || starts[index] - starts[index - 1] > longestStep) runs.push([]);
    if (values[index] === null) continue;
    const run = runs.at(-1);
    const [x, y] = [Math.round(view.x(starts[index])), base - (values[index] / 100) * height];
    if (run.at(-1)?.[0] === x) run.at(-1)[1] = Math.min(run.at(-1)[1], y);
    else run.push([x, y]);
  }
  const [line, area] = [new Path2D(), new Path2D()];
  for (const run of runs.filter((points) => points.length)) {
    line.moveTo(run[0][0] - 1, run[0][1]);
    area.moveTo(run[0][0], base);
    for (const point of run) [line, area].forEach((path) => path.lineTo(...point));
    area.lineTo(run.at(-1)[0], base);
  }
  Object.assign(pen, { fillStyle: colour, strokeStyle: colour, globalAlpha: 0.22, lineJoin: "bevel" });
  pen.fill(area);
  pen.globalAlpha = 1;
  pen.stroke(line);
}

function drawMarks(pen, view, { starts, ends, values, labels }, top, colour) {
  let reached = -Infinity;
  for (let index = 0; starts[index] < view.end; index++) {
    const right = Math.min(view.x(ends[index]), view.gutter + view.width);
    if (ends[index] < view.start || right < reached) continue;
    const left = Math.max(view.x(starts[index]), view.gutter, reached);
    const width = Math.max(right - left - 1, 1.5);
    const alpha = (width > 8 ? 0.5 : 1) * (0.4 + (0.55 * (values[index] ?? 0)) / 100);
    box(pen, colour, alpha, left, top + 2, width, HEIGHTS.lane - 4);
    if (labels?.[index]) write(pen, ink.text, labels[index], left + 4, top + HEIGHTS.lane / 2, width - 4);
    reached = left + width;
  }
}

function drawLanes(view, starts) {
  const scroller = byId("lane-scroller");
  if (scroller.hidden) return;
  const height = data.lanes.length * HEIGHTS.lane;
  const pen = penFor(byId("lanes"), height);
  const lanes = data.lanes.map((lane, row) => [lane, row * HEIGHTS.lane, colourOf(lane.modality, MODALITY_COLOURS)]);
  const shown = lanes.filter(([, top]) => top + HEIGHTS.lane > scroller.scrollTop && top < scroller.scrollTop + scroller.clientHeight);
  for (const [lane, top, colour] of shown) write(pen, colour, lane.name, 0, top + HEIGHTS.lane / 2, view.gutter);
  clipToView(pen, view);
  for (const [lane, top, colour] of shown) {
    for (const [from, to] of lane.examined ?? [[view.start, view.end]]) {
      box(pen, ink.page, 0.6, view.x(from), top + 1, (to - from) * view.scale, HEIGHTS.lane - 2);
    }
    if (lane.ends) drawMarks(pen, view, lane, top, colour);
    else drawCurve(pen, view, lane, top + HEIGHTS.lane - 2, HEIGHTS.lane - 4, colour);
  }
  const inView = starts.filter((start) => start > view.start && start < view.end);
  for (const start of inView) box(pen, ink.text, Math.min(0.22, 6 / inView.length), view.x(start) - 0.5, 0, 1, height);
}
