// The scripts of this folder are joined into one module, in the order that recording.html lists them.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const editable = data.saving !== null;
const [FORBIDDEN, CHANGED_ELSEWHERE] = [403, 412];

const LABEL_COLOURS = { story: "#6ea8fe", commercial: "#f79a5e", "": "#6b7488" };
const MODALITY_COLOURS = { sound: "#4fd1c5", picture: "#c59bff", words: "#9bd36a" };
const SPARE_COLOURS = ["#f08ab8", "#4fd1c5", "#c59bff", "#9bd36a", "#e6d36a", "#7fd0f5"];

function colourOf(name, known) {
  if (Object.hasOwn(known, name)) return known[name];
  return SPARE_COLOURS[[...name].reduce((sum, letter) => sum + letter.codePointAt(0), 0) % SPARE_COLOURS.length];
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const wholeNumbers = new Intl.NumberFormat("en", { maximumFractionDigits: 0, roundingMode: "halfEven" }); // as Python rounds
const percent = (share) => `${wholeNumbers.format(share * 100)}%`;
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Leaves the same text alone, which spares a layout on every frame. */
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** Tells the user what an action did, or why it did nothing. */
const say = (text) => setText("said", text);

function clock(seconds, decimals = 0) {
  const scale = 10 ** decimals;
  const time = Math.floor(seconds * scale + 1e-6) / scale;
  const [hours, minutes] = [Math.floor(time / 3600), Math.floor(time / 60) % 60];
  const rest = (time % 60).toFixed(decimals).padStart(decimals ? 3 + decimals : 2, "0");
  return hours ? `${hours}:${String(minutes).padStart(2, "0")}:${rest}` : `${minutes}:${rest}`;
}

/** The index of the last of the sorted items that is at or before `time`, or -1. */
function lastBefore(items, time, timeOf = (item) => item) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timeOf(items[middle]) <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** The index of the nearest of the sorted items, or -1 when there are none. */
function nearest(items, time, timeOf = (item) => item) {
  const before = lastBefore(items, time, timeOf);
  if (before + 1 >= items.length) return before;
  return before >= 0 && time - timeOf(items[before]) <= timeOf(items[before + 1]) - time ? before : before + 1;
}

/** Children that are strings become text nodes, so nothing from a recording is ever parsed as markup. */
function element(tag, { colour, ...properties }, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  if (colour) made.style.setProperty("--colour", colour);
  made.append(...children.filter(Boolean));
  return made;
}

const thumbnails = {
  images: new Map(),

  /** The picture that shows at this time, decoded when first asked for. Null when there are none. */
  at(time) {
    if (!data.thumbnails.length) return null;
    const index = Math.max(lastBefore(data.thumbnails, time, (thumbnail) => thumbnail.time), 0);
    if (!this.images.has(index)) {
      this.images.set(index, element("img", { src: `data:image/jpeg;base64,${data.thumbnails[index].jpeg}` }));
    }
    return this.images.get(index);
  },
};
