// The list of segments and the transcript, each kept in step with the playhead.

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

  /** A click anywhere goes to the segment. Its fields take the mouse only once the pencil has opened them. */
  row(index) {
    const field = (name, placeholder, change) => {
      const input = element("input", { type: "text", className: name, dir: "auto", readOnly: !editable, placeholder });
      input.ariaLabel = name;
      input.onchange = () => {
        change(index, input.value.trim());
        input.value = draft.segments[index][name];
      };
      input.onkeydown = (event) => {
        if (event.key === "Escape") input.value = draft.segments[index][name];
        if (["Enter", "Escape"].includes(event.key) && !event.isComposing) input.blur();
      };
      return input;
    };
    const [title, label] = [field("title", "Untitled", draft.retitle), field("label", "no label", draft.relabel)];
    label.setAttribute("list", "labels");
    const pencil = element("button", { className: "editing link", title: "Edit its title and label", ariaLabel: "Edit" }, "✎");
    pencil.onclick = () => title.select();
    const checked = element("input", { type: "checkbox", title: "Checked", ariaLabel: "Checked" });
    checked.onclick = () => editable;
    checked.onchange = () => draft.setChecked(index, checked.checked);
    const [time, start] = [element("time", {}), element("span", {})];
    const picture = data.thumbnails.length ? element("canvas", {}) : null;
    const words = element("div", {}, title, element("div", { className: "facts" }, time, label, start));
    const onclick = ({ target }) => target.matches("input, button") || player.seek(draft.segments[index].start);
    const ondblclick = ({ target }) => !editable || target.matches("input") || title.select();
    const parts = { title, label, checked, time, start, picture };
    return element("li", { onclick, ondblclick, parts }, picture, words, pencil, checked);
  },

  fill(row, segment, index) {
    const { title, label, checked, time, start, picture } = row.parts;
    const verdict = verdictOn(index);
    const facts = JSON.stringify([segment, draft.end(index), verdict]);
    if (facts === row.facts) return;
    row.facts = facts;
    row.style.setProperty("--colour", colourOf(segment.label, LABEL_COLOURS));
    const notes = Object.entries(segment.notes).filter(([, note]) => note);
    row.title = [segment.title, ...notes.map((note) => note.join(": "))].join("\n");
    [title.value, label.value, checked.checked] = [segment.title, segment.label, segment.checked];
    time.textContent = draft.span(index);
    Object.assign(start, { textContent: verdict.short, title: `Its start is ${verdict.text}`, className: verdict.className });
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

/** The one thing that the page says of how sure a boundary is. */
function verdictOn(index) {
  const { confidence } = draft.segments[index];
  if (index && draft.isSettled(index)) return { short: "✓", text: "checked", className: "number settled" };
  if (!index || confidence === null) return { short: "", text: "not checked", className: "number" };
  const className = draft.isDoubtful(index) ? "number doubtful" : "number";
  return { short: percent(confidence), text: `${percent(confidence)} likely`, className };
}

function knownLabels() {
  const labels = [...data.draft.segments, ...draft.segments].map((segment) => segment.label);
  return [...new Set(["story", "commercial", ...labels])].filter(Boolean);
}

const transcript = {
  mark: follower(byId("transcript")),
  openings: new Map(),
  quoted: [],
  lines: data.transcript.map(({ start, text, speaker }, index) => {
    const name = speaker !== data.transcript[index - 1]?.speaker && speaker && element("b", {}, speaker);
    const words = element("span", { dir: "auto" }, name, element("span", { className: "words" }, text));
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

  /** Marks the words that reasons quote, in the lines that each quote spans, and no longer the earlier ones. */
  quote(quotes) {
    const lineAt = (time) => Math.max(lastBefore(data.transcript, time, (line) => line.start), 0);
    const patterns = new Map(this.quoted.map((index) => [index, []]));
    for (const { words, start, end } of quotes) {
      for (let index = lineAt(start + 0.01); index <= lineAt(end - 0.01); index++) {
        patterns.set(index, [...(patterns.get(index) ?? []), wordsPattern(words)]);
      }
    }
    this.quoted = [...patterns.keys()].filter((index) => patterns.get(index).length);
    for (const [index, own] of patterns) {
      const pieces = data.transcript[index]?.text.split(new RegExp(`(${own.join("|") || "$^"})`, "iu"));
      const marked = pieces?.map((piece, number) => (number % 2 ? element("mark", {}, piece) : piece));
      this.lines[index]?.querySelector(".words").replaceChildren(...marked);
    }
  },

  follow() {
    const index = lastBefore(data.transcript, player.time + 0.05, (line) => line.start);
    setText("caption", data.transcript[Math.max(index, 0)]?.text ?? "");
    this.mark(this.lines[index]);
  },
};

/** Matches these words whatever the punctuation between them, and not as part of a longer word. */
function wordsPattern(words) {
  const runs = words.match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["$^"];
  return `(?<!\\p{LC})${runs.join("[^\\p{L}\\p{N}]*")}(?!\\p{LC})`;
}
