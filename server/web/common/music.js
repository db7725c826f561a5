// One piece of music, looping. It can be held and go on from the same place.

const QUICKEST = 0.02; // seconds: a quicker change of volume clicks

export class Loop {
  /** @type {AudioBuffer | undefined} */
  #buffer;
  /** @type {{source: AudioBufferSourceNode, gain: AudioParam, since: number} | undefined} */
  #sounding;
  #played = 0; // seconds, before `since`
  #isWanted = false;

  /** @param {AudioContext} audio @param {ViewMusic} music @param {Promise<AudioBuffer | undefined>} loading */
  constructor(audio, music, loading) {
    this.audio = audio;
    this.music = music;
    loading.then((buffer) => {
      this.#buffer = buffer;
      if (this.#isWanted) this.play(this.music);
    });
  }

  /** Starts or goes on, at that volume. @param {ViewMusic} music the same sound */
  play(music) {
    const {audio} = this;
    const isLouderOrSofter = music.volume !== this.music.volume;
    this.music = music;
    this.#isWanted = true;
    if (this.#sounding && isLouderOrSofter) this.#glide(music.volume, 0);
    if (this.#sounding || !this.#buffer) return;
    const source = new AudioBufferSourceNode(audio, {buffer: this.#buffer, loop: true});
    const amplifier = new GainNode(audio, {gain: 0});
    source.connect(amplifier).connect(audio.destination);
    source.start(0, this.#played % this.#buffer.duration);
    this.#sounding = {source, gain: amplifier.gain, since: audio.currentTime};
    this.#glide(music.volume, this.#played ? 0 : music.fade);
  }

  /** @param {number} seconds in which it dies away */
  stop(seconds) {
    this.#isWanted = false;
    if (!this.#sounding) return;
    this.#played += this.audio.currentTime - this.#sounding.since;
    this.#sounding.source.stop(this.#glide(0, seconds));
    this.#sounding = undefined;
  }

  /** Returns the time at which it gets there. @param {number} volume @param {number} seconds */
  #glide(volume, seconds) {
    const gain = /** @type {AudioParam} */ (this.#sounding?.gain);
    const [now, {value}] = [this.audio.currentTime, gain];
    const end = now + Math.max(seconds, QUICKEST);
    gain.cancelScheduledValues(now).setValueAtTime(value, now).linearRampToValueAtTime(volume, end);
    return end;
  }
}
