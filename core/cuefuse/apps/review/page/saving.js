// Sends the whole draft after each edit, one request at a time, and keeps trying until it is on disk.

const RETRY_MILLISECONDS = 2000;

class Saver {
  revision = data.revision;
  saved = draft.segments;
  busy = false;

  get unsaved() {
    return this.saved !== draft.segments;
  }

  async save() {
    if (this.busy || !this.unsaved) return;
    this.busy = true;
    showStatus("Saving…");
    while (this.unsaved) {
      const segments = draft.segments;
      try {
        const message = await this.#send(segments);
        this.saved = segments;
        showStatus(this.unsaved ? "Saving…" : message); // more may have been edited meanwhile
      } catch (error) {
        const cause = error instanceof TypeError ? "cuefuse review is no longer running." : error.message;
        showStatus(`Not saved: ${cause}`, { failed: true });
        await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
      }
    }
    this.busy = false;
  }

  async #send(segments) {
    const body = JSON.stringify({ revision: this.revision, segments });
    const response = await fetch("labels", { method: "PUT", body, headers: { "Content-Type": "application/json" } });
    if (!response.ok) throw new Error(await response.text());
    const answer = await response.json();
    this.revision = answer.revision;
    return answer.message;
  }
}

function showStatus(text, { failed = false } = {}) {
  Object.assign(byId("status"), { textContent: text, className: failed ? "failed" : "" });
}

const saver = new Saver();
