// Sends the whole draft after each edit, one request at a time, and keeps trying until it is on disk.
// Until then the browser keeps a copy, and the user can download one.

const RETRY_MILLISECONDS = 2000;
const PATIENCE_MILLISECONDS = 20_000;
const STOPPED = { status: null, message: "cuefuse review has stopped." };

class Saver {
  #revision = data.saving?.revision;
  #saved = draft.state;
  #kept = null;
  #isBusy = false;

  get unsaved() {
    return this.#saved !== draft.state;
  }

  async start() {
    setText("saved", `Edits are saved to ${data.saving.file}`);
    byId("download").onclick = () => download(data.saving.file, asCsv(draft.state));
    byId("save-mine").onclick = () => {
      this.#revision = null;
      this.sync();
    };
    byId("use-theirs").onclick = () => {
      this.#saved = draft.state;
      keptEdits.clear();
      location.reload();
    };
    draft.addEventListener("change", () => this.sync());
    const kept = keptEdits.read();
    if (kept) {
      this.#revision = kept.revision;
      draft.restore(kept.state);
      if (!this.unsaved) {
        this.#revision = data.saving.revision;
        keptEdits.clear();
      }
    }
    for (;;) {
      await sleep(RETRY_MILLISECONDS);
      await this.sync();
    }
  }

  /** With nothing to save, it only asks whether the server is still there. */
  async sync() {
    if (this.unsaved && byId("trouble").hidden) setText("saved", "Saving…");
    if (this.#isBusy) return;
    this.#isBusy = true;
    try {
      if (!this.unsaved) await ask("alive");
      while (this.unsaved) await this.#send(draft.state);
      this.#show(null);
    } catch (trouble) {
      this.#show(trouble);
    }
    this.#isBusy = false;
  }

  async #send(state) {
    const body = JSON.stringify({ revision: this.#revision, draft: state });
    const { revision, backup, standing } = await ask("labels", { method: "PUT", body });
    [this.#revision, this.#saved] = [revision, state];
    if (backup) say(`${byId("said").textContent} The earlier labels are kept as ${backup}.`);
    showStanding(standing);
    if (this.unsaved) return;
    keptEdits.clear();
    setText("saved", `Saved to ${data.saving.file}`);
  }

  #show(trouble) {
    player.setServerLost(trouble === STOPPED);
    byId("trouble").hidden = !trouble;
    if (!trouble) return;
    const isConflict = trouble.status === CHANGED_ELSEWHERE;
    const advice = !this.unsaved ? "All your edits are saved. Run it again to go on."
      : isConflict ? "Saving your edits keeps the other version as a backup."
      : "Your edits are kept in this browser. You can also download them, and put that file beside the recording.";
    setText("trouble-text", `${trouble.message} ${advice}`);
    byId("save-mine").hidden = byId("use-theirs").hidden = !isConflict;
    byId("download").hidden = !this.unsaved;
    if (!this.unsaved) return;
    setText("saved", "Not saved");
    // Once only, so that a tab left open does not bring back what a later review has saved.
    if (this.#kept !== draft.state) keptEdits.write({ revision: this.#revision ?? data.saving.revision, state: draft.state });
    this.#kept = draft.state;
  }
}

/** The server's answer. A refused token means that another review has taken the port. */
async function ask(path, options) {
  const response = await fetch(path, { ...options, signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) }).catch(() => null);
  if (!response || response.status === FORBIDDEN) throw STOPPED;
  if (!response.ok) throw { status: response.status, message: await response.text() };
  return response.json();
}

/** Unsaved edits, which outlast a reload and a restart. A browser may refuse to store anything. */
const keptEdits = {
  read: () => keptEdits.attempt((key) => JSON.parse(localStorage.getItem(key))),
  write: (kept) => keptEdits.attempt((key) => localStorage.setItem(key, JSON.stringify(kept))),
  clear: () => keptEdits.attempt((key) => localStorage.removeItem(key)),
  attempt(act) {
    try {
      return act(`cuefuse ${data.saving.key}`);
    } catch {
      return null;
    }
  },
};

/** The label file, for when the server cannot write it. */
function asCsv({ segments, dismissed }) {
  const names = [...new Set(segments.flatMap((segment) => Object.keys(segment.notes)))];
  const header = ["start", "end", "label", "title", "confidence", "checked", "start_checked", "dismissed", ...names];
  const rows = segments.map(({ start, label, title, confidence, checked, start_checked: isStartChecked, notes }, index) => [
    start, draft.end(index), label, title, confidence, checked ? "yes" : "no", isStartChecked ? "yes" : "",
    dismissed.filter((time) => draft.indexAt(time) === index).join(" "), ...names.map((name) => notes[name]),
  ]);
  // The apostrophe keeps a spreadsheet from running text as a formula.
  const cell = (value) => `"${String(value ?? "").replace(/^(?='*[=+\-@])/, "'").replaceAll('"', '""')}"`;
  return `\ufeff${[header, ...rows].map((row) => `${row.map(cell)}\n`).join("")}`;
}

function download(name, text) {
  element("a", { download: name, href: URL.createObjectURL(new Blob([text], { type: "text/csv" })) }).click();
}

function showStanding({ share, text }) {
  [byId("checked").value, byId("checked-text").textContent] = [share, text];
}

const saver = new Saver();
