// Why there is a boundary at the playhead or none, and why the segment there has its label.

const SAME_CANDIDATE = 2.5;

const evidencePanel = {
  shown: null,

  follow() {
    const subjects = [this.place(), this.label()].filter(Boolean);
    // In the middle of a commercial, that is what the user is asking about.
    if (!draft.placeNear(player.time)) subjects.reverse();
    const key = JSON.stringify(subjects.map(({ heading, verdict }) => [heading, verdict]));
    if (key === this.shown) return;
    this.shown = key;
    const hint = element("p", { className: "quiet" }, "Go to a boundary with ↓, or to a doubtful place with N, to see why it is one.");
    const parts = subjects.length ? subjects.map((subject) => this.section(subject)) : [element("h2", {}, "Evidence"), hint];
    byId("evidence").replaceChildren(...parts);
    transcript.quote(subjects.flatMap(({ evidence }) => evidence?.reasons ?? []).flatMap((reason) => reason.quotes));
  },

  /** The place that an edit would act on; else a lesser peak at the playhead; else the start of this segment. */
  place() {
    const place = draft.placeNear(player.time);
    const evidence = this.near(place?.time ?? player.time);
    if (place ? !place.index : evidence) {
      const heading = `${place ? "Suggested" : "No"} boundary at ${clock(evidence?.time ?? place.time, 1)}`;
      const text = `${percent((evidence ?? place).probability)} likely`;
      return { heading, evidence, verdict: { text, className: place ? "number doubtful" : "number" } };
    }
    const index = place?.index ?? draft.indexAt(player.time);
    const { start } = draft.segments[index];
    return index ? { heading: `Boundary at ${clock(start, 1)}`, verdict: verdictOn(index), evidence: this.near(start) } : null;
  },

  near(time) {
    const evidence = data.evidence[nearest(data.evidence, time, (each) => each.time)];
    return Math.abs(evidence?.time - time) <= SAME_CANDIDATE ? evidence : null;
  },

  /** Only where the model gave the label that the segment now has. */
  label() {
    const { label } = draft.segments[draft.indexAt(player.time)];
    const time = player.time + 1e-3;
    const evidence = data.label_evidence.find((each) => each.label === label && each.time <= time && time < each.end);
    if (!evidence) return null;
    const verdict = { text: evidence.probability === null ? "" : `${percent(evidence.probability)} likely`, className: "number" };
    return { heading: `Why ${clock(evidence.time)} – ${clock(evidence.end)} is labelled ${label}`, verdict, evidence };
  },

  section({ heading, verdict, evidence }) {
    const title = element("h2", {}, element("span", {}, heading), element("span", { className: verdict.className }, verdict.text));
    if (!evidence?.reasons.length) return element("section", {}, title, element("p", { className: "quiet" }, "The model saw nothing of note here."));
    const signed = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(1)}`;
    const chips = Object.entries(evidence.modalities).map(([modality, sum]) => {
      const properties = { colour: colourOf(modality, MODALITY_COLOURS), title: "The sum of the reasons in this colour" };
      return element("span", properties, `${modality} ${signed(sum)}`);
    });
    const strongest = Math.max(1, ...evidence.reasons.map((reason) => Math.abs(reason.log_odds)));
    const reasons = evidence.reasons.map(({ text, modality, log_odds: logOdds }) => {
      const bar = element("span", { className: logOdds < 0 ? "bar against" : "bar" }, element("i", {}));
      bar.firstChild.style.width = percent(Math.abs(logOdds) / strongest / 2);
      const properties = {
        className: "reason", colour: colourOf(modality, MODALITY_COLOURS), title: `${modality}: speaks ${logOdds < 0 ? "against" : "for"} it`,
      };
      return element("div", properties, element("span", { dir: "auto" }, text), bar, element("span", { className: "number" }, signed(logOdds)));
    });
    return element("section", {}, title, element("div", { className: "modalities" }, ...chips), ...reasons);
  },
};
