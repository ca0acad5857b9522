// The preview of a piece. It asks for one frame at a time, so it never falls behind a slow one.

const SHAPES = { "16:9": 16 / 9, "9:16": 9 / 16, "4:3": 4 / 3, "1:1": 1, "21:9": 21 / 9, Page: Math.SQRT1_2 };
const STILL_PIXELS = 1280 * 720;
const MOVING_PIXELS = 960 * 540;
const FRAME_MILLISECONDS = 33;
const KEYS = { Enter: ["toggle", 0], ArrowLeft: ["step", -1], ArrowRight: ["step", 1], i: ["about", 0], "+": ["wheel", 1], "-": ["wheel", -1] };
const clock = () => performance.now() / 1000;

export default {
  template: `
    <div class="stage">
      <div class="screen" :class="{ tall: shapes[shape] < 1.5 }">
        <canvas ref="canvas" tabindex="0" role="img" width="1280" height="720"
          aria-label="The piece. Space plays it, Enter opens it, the arrows select, and I shows its wall text."
          :style="{ aspectRatio: shapes[shape], width: 'min(100cqw, ' + 100 * shapes[shape] + 'cqh)' }"
          @pointerdown="press" @pointermove="point('move', $event)" @pointerup="point('up', $event)"
          @pointercancel="point('cancel', $event)" @wheel="wheel" @keydown="key" @contextmenu.prevent></canvas>
        <p v-if="error" class="problem" role="alert">{{ error }}</p>
        <p v-else-if="!seconds" class="hint">Preparing the piece…</p>
      </div>
      <div class="timeline">
        <button type="button" class="button" @click="play(!playing)">{{ playing ? "Pause" : "Play" }}</button>
        <template v-if="visit">
          <span class="note grow">It answers as it would a visitor.</span>
          <button type="button" class="button" @click="seek(visitBegan)">Back to the timeline</button>
        </template>
        <template v-else>
          <input type="range" aria-label="Time" min="0" step="0.1" :max="seconds" :value="time ?? best"
            :aria-valuetext="(time ?? best).toFixed(1) + ' seconds'" @input="seek(Number($event.target.value))">
          <span class="clock">{{ (time ?? best).toFixed(1) }} / {{ seconds.toFixed(0) }} s</span>
          <button type="button" class="button quiet" :disabled="time === null" @click="seek(null)">Best moment</button>
        </template>
      </div>
      <div class="timeline">
        <div class="segments" role="group" aria-label="Shape of the screen">
          <button v-for="(_, name) in shapes" type="button" class="button" :aria-pressed="name === shape"
            @click="shape = name; refresh()">{{ name }}</button>
        </div>
        <span class="note">Tap, drag or hold the picture to try it.</span>
      </div>
    </div>`,
  props: { address: String, upright: Boolean },
  data() {
    const shape = this.upright ? "9:16" : "16:9";
    return { shapes: SHAPES, shape, time: null, best: 0, seconds: 0, playing: false, visit: 0, visitBegan: null, error: "" };
  },
  mounted() {
    Object.assign(this, { touches: [], pointers: new Set(), visits: 0 });
    this.refresh();
  },
  unmounted() {
    this.gone = true;
  },
  methods: {
    async refresh() {
      this.wanted = true;
      if (this.busy) return;
      this.busy = true;
      while ((this.wanted || this.playing) && !this.gone) {
        this.wanted = false;
        const began = performance.now();
        await this.fetchFrame().catch(() => this.fail("The studio does not answer."));
        if (this.playing) {
          await new Promise((next) => setTimeout(next, FRAME_MILLISECONDS - (performance.now() - began)));
          await new Promise(requestAnimationFrame); // A hidden tab waits here.
        }
      }
      this.busy = false;
    },
    async fetchFrame() {
      if (this.playing) {
        this.time += Math.min(clock() - this.lastTick, 1);
        this.time = this.visit || !this.seconds ? this.time : this.time % this.seconds;
        this.lastTick = clock();
      }
      const aspect = SHAPES[this.shape];
      const height = Math.round(Math.sqrt((this.playing ? MOVING_PIXELS : STILL_PIXELS) / aspect));
      const { time, visit } = this;
      const request = { width: Math.round(height * aspect), height, time, visit, clock: clock() };
      const body = JSON.stringify({ ...request, touches: this.touches.splice(0, 1000) });
      const answer = await fetch(this.address, { method: "POST", headers: { "Content-Type": "application/json" }, body });
      const timeline = JSON.parse(answer.headers.get("Timeline"));
      if (!timeline) return this.fail(await answer.text());
      const picture = await createImageBitmap(await answer.blob());
      const canvas = this.$refs.canvas;
      if (!canvas) return;
      Object.assign(canvas, { width: picture.width, height: picture.height });
      canvas.getContext("2d").drawImage(picture, 0, 0);
      picture.close();
      canvas.dataset.frames = Number(canvas.dataset.frames ?? 0) + 1;
      Object.assign(this, { seconds: timeline.seconds, best: timeline.best, error: "" });
    },
    fail(message) {
      Object.assign(this, { error: message, playing: false });
    },
    play(playing) {
      Object.assign(this, { playing, time: this.time ?? (this.visit ? this.best : 0), lastTick: clock() });
      this.refresh();
    },
    seek(time) {
      Object.assign(this, { time, playing: false, visit: 0, touches: [] });
      this.refresh();
    },
    touch(report) {
      if (!this.visit) Object.assign(this, { visit: ++this.visits, visitBegan: this.time });
      this.touches.push({ ...report, clock: clock() });
      if (!this.playing) this.play(true);
    },
    // In picture units: the middle is 0, y points up, and the shorter side runs from -1 to 1.
    place(event) {
      const area = this.$refs.canvas.getBoundingClientRect();
      const unit = Math.min(area.width, area.height) / 2;
      return { x: (event.clientX - area.left - area.width / 2) / unit, y: (area.top + area.height / 2 - event.clientY) / unit };
    },
    press(event) {
      if (event.button) return;
      this.$refs.canvas.setPointerCapture(event.pointerId);
      this.pointers.add(event.pointerId);
      this.point("down", event);
    },
    point(kind, event) {
      if (!this.pointers.has(event.pointerId)) return;
      if (kind === "up" || kind === "cancel") this.pointers.delete(event.pointerId);
      this.touch({ kind, pointer: event.pointerId, ...this.place(event) });
    },
    wheel(event) {
      if (!this.visit) return; // Until the picture has been touched, the wheel scrolls the page.
      event.preventDefault();
      this.touch({ kind: "wheel", amount: Math.max(-3, Math.min(3, -event.deltaY / 100)), ...this.place(event) });
    },
    key(event) {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === " ") this.play(!this.playing);
      else if (event.key === "Escape" && this.visit) this.seek(this.visitBegan);
      else if (event.key in KEYS) this.touch({ kind: KEYS[event.key][0], amount: KEYS[event.key][1] });
      else return;
      event.preventDefault();
    },
  },
};
