// One clock for the page: the media's while there is some that plays, and otherwise one of its own.

const SAME_LENGTH = 3;

class Player extends EventTarget {
  video = byId("player");
  playing = false;
  speed = 1;
  time = 0;
  #lastFrame = 0;
  #urls = [...(data.media?.urls ?? [])];
  #triedCopy = false;
  #isPicked = false;
  #isServerLost = false;

  get hasMedia() {
    return this.video.readyState > 0 && !this.video.error;
  }

  load() {
    this.video.onerror = () => this.#tryNext();
    this.video.onended = () => this.setPlaying(false);
    this.video.onloadedmetadata = () => {
      if (data.media.has_picture && !this.video.videoWidth) this.#tryNext();
      else if (this.#isPicked && Math.abs(this.video.duration - data.duration) > SAME_LENGTH) {
        this.#note(`This file is ${clock(this.video.duration)} long, so it is probably not ${data.media.name}.`, { pick: true });
      } else this.#note("");
      byId("stage").classList.toggle("picture", this.video.videoWidth > 0);
      this.seek(this.time);
      this.setPlaying(this.playing);
    };
    byId("pick").onclick = () => byId("picked").click();
    byId("picked").onchange = ({ target }) => {
      this.#isPicked = true;
      this.video.src = URL.createObjectURL(target.files[0]);
    };
    if (data.media?.base64) {
      const bytes = Uint8Array.from(atob(data.media.base64), (character) => character.charCodeAt(0));
      this.#urls.push(URL.createObjectURL(new Blob([bytes])));
    }
    if (data.media) this.#tryNext();
  }

  /** What is loaded plays on without the server, and then playback would stall without a word. */
  setServerLost(isLost) {
    if (isLost === this.#isServerLost || !data.media || this.#isPicked) return;
    this.#isServerLost = isLost;
    if (isLost) return this.#note(`Playback needs cuefuse review, which has stopped. Pick ${data.media.name} to play on.`, { pick: true });
    this.#urls = [...data.media.urls];
    this.#triedCopy = false;
    this.#tryNext();
  }

  seek(time) {
    this.time = clamp(time, 0, data.duration);
    if (this.hasMedia) this.video.currentTime = this.time;
    this.dispatchEvent(new Event("time"));
  }

  setPlaying(playing) {
    if (playing && !this.playing && this.time >= data.duration - SHORTEST) this.seek(0);
    const wasPlaying = this.playing;
    this.playing = playing;
    this.video.playbackRate = this.speed;
    byId("play").textContent = playing ? "Pause" : "Play";
    if (!playing) this.video.pause();
    else if (this.hasMedia) this.video.play().catch(() => {}); // a pause or a new source may interrupt it
    if (playing && !wasPlaying) this.#tick((this.#lastFrame = performance.now()));
  }

  #tick(now) {
    if (!this.playing) return;
    const elapsed = Math.max(now - this.#lastFrame, 0) / 1000;
    this.#lastFrame = now;
    this.time = Math.min(this.hasMedia ? this.video.currentTime : this.time + elapsed * this.speed, data.duration);
    if (this.time >= data.duration) this.setPlaying(false);
    this.dispatchEvent(new Event("time"));
    requestAnimationFrame((next) => this.#tick(next));
  }

  /** Each address in turn, then a copy from the server, and last the user's own pick. */
  #tryNext() {
    if (this.#isPicked) this.#note("This browser cannot play that file.", { pick: true });
    else if (this.#urls.length) this.video.src = this.#urls.shift();
    else if (editable && !this.#triedCopy) this.#playCopy().catch(() => this.setServerLost(true));
    else if (!editable && !data.media.base64) {
      this.#note(`This page plays ${data.media.name}, which is missing or cannot be played. Put it beside the page.`, { pick: true });
    } else if (!this.#isServerLost) this.#note("This browser cannot play the recording.", { pick: true });
  }

  async #playCopy() {
    this.#triedCopy = true;
    for (;;) {
      const response = await fetch("copy", { method: "PUT" });
      if (response.status === FORBIDDEN) throw new Error("another review has taken the port");
      if (!response.ok) return this.#note(`No playable copy: ${await response.text()}`);
      const { ready, share } = await response.json();
      if (ready) break;
      this.#note(`Making a copy that the browser can play: ${percent(share)}`);
      await sleep(400);
    }
    this.video.src = "copy";
  }

  #note(text, { pick = false } = {}) {
    byId("player-note").firstChild.textContent = text;
    [byId("player-note").hidden, byId("pick").hidden] = [!text, !pick];
  }
}

const player = new Player();
