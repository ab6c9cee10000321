// One clock for the page: the media's while there is some that plays, and otherwise one of its own.

class Player extends EventTarget {
  video = byId("player");
  playing = false;
  speed = 1;
  time = 0;
  #lastFrame = 0;
  #triedCopy = false;

  get hasMedia() {
    return this.video.readyState > 0 && !this.video.error;
  }

  load() {
    this.video.onerror = () => this.#fallBack();
    this.video.onended = () => this.setPlaying(false);
    this.video.onloadedmetadata = () => {
      if (data.media.has_picture && !this.video.videoWidth) this.#fallBack();
      else this.#note("");
      byId("stage").classList.toggle("picture", this.video.videoWidth > 0);
      this.seek(this.time);
      this.setPlaying(this.playing);
    };
    if (!data.media) return;
    if (data.media.base64) {
      const bytes = Uint8Array.from(atob(data.media.base64), (character) => character.charCodeAt(0));
      this.video.src = URL.createObjectURL(new Blob([bytes]));
    } else if (data.media.url) this.video.src = data.media.url;
    else this.#fallBack();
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

  async #fallBack() {
    if (!editable) return this.#note("The recording is not where this page expects it, or cannot be played here.");
    if (this.#triedCopy) return this.#note("This browser cannot play the recording.");
    this.#triedCopy = true;
    for (;;) {
      const response = await fetch("copy", { method: "PUT" });
      if (!response.ok) return this.#note(`No playable copy: ${await response.text()}`);
      const { ready, share } = await response.json();
      if (ready) break;
      this.#note(`Making a copy that the browser can play: ${percent(share)}`);
      await new Promise((resolve) => setTimeout(resolve, 400));
    }
    this.video.src = "copy";
  }

  #note(text) {
    Object.assign(byId("player-note"), { textContent: text, hidden: !text });
  }
}

const player = new Player();
