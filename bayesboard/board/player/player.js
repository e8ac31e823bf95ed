// Plays a run's keyframes on a stage, asking its host for more before they run out. The transport bar drives it.
import { unpack } from "./keyframes.js";

// In seconds.
const AHEAD = 0.35;
const BATCH = 0.5;
const STEP = 0.8;
const GLIDE = 0.25; // Of a step; the rest of it is for the sample on the graph.
const PATIENCE = 0.6;
const RETRY = 1;

export class Player {
  playing = false;
  source = null; // { run, picture, count, first, question }
  shown = null; // The keyframe whose numbers are on screen. The marks are at it, or on their way to it.
  queue = [];
  goal = null; // { at, lit }: a count that was asked for, and is not yet shown.
  motion = null; // { seconds, done }
  request = null;

  // The host has `fetch(run, request, signal)`, `rest(run, count)`, `changed()` and `answered()`.
  constructor(stage, host) {
    Object.assign(this, { stage, host });
  }

  get state() {
    const idle = !this.source || (this.shown?.final && !this.shown.count);
    const playing = this.playing || Boolean(this.overdue); // With no run for now, it plays the next that comes.
    return { playing, fresh: !playing && !this.shown?.count, disabled: { play: idle && !playing, forward: idle || this.shown?.final, reset: idle } };
  }

  // Another run, another picture of the same run, or none. If it was playing, it carries on.
  load(source) {
    const before = this.source;
    if (source?.run === before?.run && source?.picture === before?.picture) return;
    // The run may be back at once, if the page is only laid out anew.
    if (this.shown && source?.run !== before.run) this.left = { run: before.run, count: this.shown.count };
    this.source = source;
    this.discard();
    if (source && source.run === before?.run) this.goal ??= { at: this.shown.count, ...(this.shown.sample && { lit: true }) };
    else {
      [this.shown, this.goal, this.motion, this.reported] = [null, null, null, source?.count];
      const { count, first } = (source?.run === this.left?.run ? this.left : source) ?? {};
      if (first) this.show(first, 0);
      else this.stage.clear();
      if (source && !first) this.goal = { at: count };
    }
    this.update();
  }

  // The question that the graph is showing. A run on another stands still and fades, until the new run has come.
  // While a bar is being dragged, the run that it outdates is only dimmed.
  follow(question, dragging = false) {
    this.question = question;
    this.stage.element.toggleAttribute("data-dragging", dragging);
    this.update();
  }

  get outdated() {
    return Boolean(this.source?.question) && this.source.question !== this.question;
  }

  press(name) {
    if (name === "forward") return this.step();
    if (name === "play" && !this.state.playing) this.play();
    else if (name === "play") this.pause();
    else if (name === "reset") {
      this.pause();
      this.discard();
      this.goal = { at: 0 };
    }
    this.update();
  }

  setSpeed(speed) {
    if (speed === this.speed) return;
    this.speed = speed;
    if (!this.goal) this.discard();
    if (this.motion) this.motion.seconds = Math.min(this.motion.seconds, GLIDE);
    this.update();
  }

  play() {
    if (!this.goal && this.shown?.finished) this.goal = { at: 0 };
    this.playing = true;
  }

  pause() {
    if (this.overdue) {
      this.discard();
      this.goal = this.shown ? null : { at: 0 };
    }
    [this.playing, this.motion] = [false, null];
    this.stage.rest();
    this.report();
  }

  async step() {
    if (this.playing) this.press("play");
    await this.host.answered(); // The click may have ended the typing of a number, and then it is the next run's step.
    if (!this.source || (!this.goal && this.shown.final)) return;
    if (!this.goal) this.discard();
    this.goal = { at: (this.goal?.at ?? this.shown.count) + 1, lit: true, stepped: true };
    this.update();
  }

  // Shows what a move on a map would lead to. It asks for one at a time, and then for the latest.
  async preview(move) {
    this.interrupted ||= this.playing;
    if (this.playing) this.press("play");
    const { run } = this.source;
    this.move = move;
    if (this.previewing) return;
    this.previewing = true;
    const answer = await this.host.fetch(run, { move: JSON.stringify(move) }).catch(() => null);
    this.previewing = false;
    if (!this.move || run !== this.source?.run) return;
    if (answer?.keyframes) this.stage.show(unpack(answer.keyframes)[0], 0);
    if (this.move !== move) this.preview(this.move);
  }

  endPreview() {
    this.move = null;
    if (this.shown && !this.playing) this.stage.show(this.shown, 0);
    if (this.interrupted && !this.playing) this.press("play");
    this.interrupted = false;
  }

  // Forgets what was computed ahead.
  discard() {
    this.request?.abort();
    [this.request, this.queue, this.overdue] = [null, [], false];
    this.stage.say("");
  }

  report() {
    if (!this.shown || this.goal || this.shown.count === this.reported) return;
    this.reported = this.shown.count;
    this.host.rest(this.source.run, this.reported);
  }

  show(keyframe, seconds, glide = seconds) {
    this.shown = keyframe;
    this.motion = seconds ? { seconds: glide, done: 0 } : null;
    this.stage.show(keyframe, seconds);
  }

  get buffered() {
    const left = this.motion ? this.motion.seconds * (1 - this.motion.done) : 0;
    return this.queue.reduce((sum, { seconds }) => sum + seconds, left);
  }

  get last() {
    return this.queue.at(-1) ?? this.shown;
  }

  update() {
    if (this.playing && !this.goal && !this.motion && this.shown?.finished) this.pause();
    this.fetchMore();
    this.stage.fade(this.outdated);
    const moving = !this.outdated && (this.motion || (this.playing && this.queue.length));
    if (!moving) this.paintedAt = null;
    // No frame is painted in a hidden tab, which then costs the server nothing.
    else this.frame ??= requestAnimationFrame((now) => this.tick(now));
    this.host.changed();
  }

  tick(now) {
    let seconds = Math.min(now - (this.paintedAt ?? now - 16), 100) / 1000;
    [this.frame, this.paintedAt] = [null, now];
    // When keyframes come late, it slows down rather than stop and start.
    if (this.playing && !this.last?.finished) seconds *= Math.min(1, 0.25 + (2 * this.buffered) / AHEAD);
    while (seconds > 0 && !this.outdated) {
      if (!this.motion && this.playing && this.queue.length) this.show(this.queue[0], this.queue.shift().seconds);
      const { motion } = this;
      if (!motion) break;
      motion.done += seconds / motion.seconds;
      seconds = (motion.done - 1) * motion.seconds;
      if (motion.done >= 1) this.motion = null;
    }
    this.stage.ease(this.motion?.done ?? 1);
    this.update();
  }

  wanted() {
    if (this.goal) return this.goal;
    if (!this.playing || this.outdated || this.last.finished || this.buffered > AHEAD) return null;
    // The first batch is short, so that it comes soon.
    const seconds = Math.min(BATCH, 0.15 + 2 * this.buffered);
    return { after: this.last.count, shown: this.shown.count, speed: this.speed, seconds };
  }

  async fetchMore() {
    const wanted = this.source && !this.request && this.wanted();
    if (!wanted) return;
    this.request = new AbortController();
    const { signal } = this.request;
    const timer = setTimeout(() => signal.aborted || this.sayOverdue(), 1000 * (PATIENCE + this.buffered));
    const answer = await this.host.fetch(this.source.run, wanted, signal).catch(() => null);
    clearTimeout(timer);
    if (!answer) await new Promise((resolve) => setTimeout(resolve, 1000 * RETRY)); // The server may be restarting.
    if (signal.aborted) return;
    [this.request, this.overdue] = [null, false];
    this.stage.say(answer?.refusal ?? "");
    if (answer?.keyframes) this.take(unpack(answer.keyframes), wanted);
    else if (answer) [this.playing, this.goal, this.source] = [false, null, this.shown ? this.source : null];
    this.update();
  }

  take(keyframes, wanted) {
    if (wanted.at === undefined) return this.queue.push(...keyframes);
    if (this.goal === wanted) this.goal = null;
    this.show(keyframes[0], wanted.stepped ? STEP : 0, GLIDE);
    this.report();
  }

  sayOverdue() {
    this.overdue = true;
    this.stage.say("Sampling… Pause stops it.");
    this.host.changed();
  }
}
