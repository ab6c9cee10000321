// The list of segments, the transcript and the evidence, each kept in step with the playhead.

const READING_MILLISECONDS = 4000;
const LINES_IN_BLOCK = 60; // the browser lays out and paints only the blocks in sight

/** Marks one child as current and keeps it in sight, except while the user is scrolling for themselves. */
function follower(list) {
  let current = null;
  let scrolledAt = -Infinity;
  list.addEventListener("wheel", () => (scrolledAt = performance.now()), { passive: true });
  return (child) => {
    if (child === current) return;
    current?.classList.remove("current");
    (current = child)?.classList.add("current");
    const isBusy = performance.now() - scrolledAt < READING_MILLISECONDS || list.contains(document.activeElement);
    if (!child || (player.playing && isBusy)) return;
    const top = child.getBoundingClientRect().top - list.getBoundingClientRect().top;
    if (top < 0 || top + child.offsetHeight > list.clientHeight * 0.9) list.scrollTop += top - list.clientHeight / 3;
  };
}

const segmentList = {
  list: byId("segments"),
  mark: follower(byId("segments")),

  /** Rows are kept and filled again, so that a field keeps its focus through an edit. */
  render() {
    while (this.list.children.length > draft.segments.length) this.list.lastChild.remove();
    while (this.list.children.length < draft.segments.length) this.list.append(this.row(this.list.children.length));
    draft.segments.forEach((segment, index) => this.fill(this.list.children[index], segment, index));
    byId("labels").replaceChildren(...knownLabels().map((value) => element("option", { value })));
  },

  row(index) {
    const field = (name, placeholder) => {
      const input = element("input", { type: "text", className: name, dir: "auto", readOnly: !editable, placeholder });
      input.ariaLabel = name;
      input.onchange = () => {
        const text = input.value.trim();
        draft.change(index, name === "label" && text.toLowerCase() === "unknown" ? { checked: false } : { [name]: text });
        input.value = draft.segments[index][name];
      };
      input.onkeydown = (event) => {
        if (event.key === "Escape") input.value = draft.segments[index][name];
        if (["Enter", "Escape"].includes(event.key) && !event.isComposing) input.blur();
      };
      return input;
    };
    const [title, label] = [field("title", "Untitled"), field("label", "no label")];
    label.setAttribute("list", "labels");
    const checked = element("input", { type: "checkbox", className: "editing", title: "Checked", ariaLabel: "Checked" });
    checked.onchange = () => draft.change(index, { checked: checked.checked });
    const [time, confidence] = [element("time", {}), element("span", { title: "Confidence in its start" })];
    const picture = data.thumbnails.length ? element("canvas", {}) : element("span", {});
    const words = element("div", {}, title, element("div", { className: "facts" }, time, label, confidence));
    const onclick = (event) => event.target.matches("input:read-write, [type=checkbox]") || player.seek(draft.segments[index].start);
    return element("li", { onclick, parts: { title, label, checked, time, confidence, picture } }, picture, words, checked);
  },

  fill(row, segment, index) {
    const { title, label, checked, time, confidence, picture } = row.parts;
    const facts = JSON.stringify([segment, draft.end(index), draft.isDoubtful(index)]);
    if (facts === row.facts) return;
    row.facts = facts;
    row.style.setProperty("--colour", colourOf(segment.label, LABEL_COLOURS));
    [title.value, label.value, checked.checked] = [segment.title, segment.label, segment.checked];
    time.textContent = `${clock(segment.start)} – ${clock(draft.end(index))}`;
    confidence.textContent = index && segment.confidence !== null ? percent(segment.confidence) : "";
    confidence.className = draft.isDoubtful(index) ? "number doubtful" : "number";
    const image = thumbnails.at((segment.start + draft.end(index)) / 2);
    image?.decode().then(() => {
      if (facts !== row.facts) return;
      Object.assign(picture, { width: image.naturalWidth, height: image.naturalHeight });
      picture.getContext("2d").drawImage(image, 0, 0);
    });
  },

  follow() {
    this.mark(this.list.children[draft.indexAt(player.time)]);
  },
};

function knownLabels() {
  const labels = [...data.segments, ...draft.segments].map((segment) => segment.label);
  return [...new Set(["story", "commercial", ...labels])].filter(Boolean);
}

const transcript = {
  mark: follower(byId("transcript")),
  openings: new Map(),
  lines: data.transcript.map(({ start, text, speaker }, index) => {
    const name = speaker !== data.transcript[index - 1]?.speaker && speaker && element("b", {}, speaker);
    const words = element("span", { dir: "auto" }, name, text);
    return element("div", { className: "line", onclick: () => player.seek(start) }, element("time", {}, clock(start)), words);
  }),

  attach() {
    if (!this.lines.length) byId("transcript").append(element("p", { className: "quiet line" }, element("i", {}), "No words."));
    for (let first = 0; first < this.lines.length; first += LINES_IN_BLOCK) {
      byId("transcript").append(element("div", { className: "block" }, ...this.lines.slice(first, first + LINES_IN_BLOCK)));
    }
  },

  /** Puts each segment's title before its first line, touching only those that changed. */
  render() {
    const stale = this.openings;
    this.openings = new Map();
    for (const segment of draft.segments) {
      const key = JSON.stringify([segment.start, segment.label, segment.title]);
      let opening = stale.get(key);
      if (!stale.delete(key)) {
        const colour = colourOf(segment.label, LABEL_COLOURS);
        opening = element("div", { className: "opening", dir: "auto", colour }, segment.title || segment.label || "no label");
        this.lines[lastBefore(data.transcript, segment.start - 0.5, (line) => line.start) + 1]?.before(opening);
      }
      this.openings.set(key, opening);
    }
    for (const opening of stale.values()) opening.remove();
  },

  follow() {
    const index = lastBefore(data.transcript, player.time + 0.05, (line) => line.start);
    const text = data.transcript[Math.max(index, 0)]?.text ?? "";
    if (byId("caption").textContent !== text) byId("caption").textContent = text;
    this.mark(this.lines[index]);
  },
};

const evidencePanel = {
  shown: null,

  /** Of the nearest boundary, or of a candidate that the playhead is nearer to and close by. */
  follow() {
    const index = draft.boundaryNear(player.time);
    const boundary = index ? draft.segments[index].start : Infinity;
    const closest = (time) => data.evidence[nearest(data.evidence, time, (evidence) => evidence.time)];
    const here = closest(player.time);
    const isCandidate = here && Math.abs(here.time - player.time) < 2 && Math.abs(here.time - boundary) > 2;
    const time = isCandidate && Math.abs(boundary - player.time) > 2 ? here.time : boundary;
    const heading = Number.isFinite(time) ? `${time === boundary ? "Boundary" : "No boundary"} at ${clock(time, 1)}` : "No boundary";
    if (heading === this.shown) return;
    this.shown = heading;
    const evidence = closest(time);
    byId("evidence").replaceChildren(...this.parts(heading, Math.abs(evidence?.time - time) <= 2.5 ? evidence : null));
  },

  parts(heading, evidence) {
    if (!evidence) {
      return [element("h2", {}, heading), element("p", { className: "quiet" }, "The model saw nothing here that marks a boundary.")];
    }
    const signed = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(1)}`;
    const chips = Object.entries(evidence.modalities).map(([modality, logOdds]) => {
      return element("span", { colour: colourOf(modality, MODALITY_COLOURS) }, `${modality} ${signed(logOdds)}`);
    });
    const strongest = Math.max(1, ...evidence.reasons.map((reason) => Math.abs(reason.log_odds)));
    const reasons = evidence.reasons.map(({ text, modality, log_odds: logOdds }) => {
      const bar = element("span", { className: logOdds < 0 ? "bar against" : "bar" }, element("i", {}));
      bar.firstChild.style.width = percent(Math.abs(logOdds) / strongest / 2);
      const number = element("span", { className: "number", title: "Log-odds that it adds" }, signed(logOdds));
      return element("div", { className: "reason", colour: colourOf(modality, MODALITY_COLOURS) }, element("span", {}, text), bar, number);
    });
    const score = element("span", { className: "number" }, `score ${evidence.probability.toFixed(2)}`);
    return [element("h2", {}, heading, score), element("div", { className: "modalities" }, ...chips), ...reasons];
  },
};
