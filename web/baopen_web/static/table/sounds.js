/** Short tones for what happens at the table, if the user has asked for them. */

import { recall } from "../preferences.js";

/** Frequencies, played one after another. */
const TUNES = {
  play: [520],
  trick: [660, 880],
  trump: [440, 554, 660],
  won: [523, 659, 784, 1047],
  lost: [392, 330, 262],
};
const NOTE_SECONDS = 0.08;
const LOUDNESS = 0.12;

/** @type {AudioContext | undefined} */
let audio;

export const hasSound = () => recall("sound") === "true";

/** @param {keyof typeof TUNES} event */
export function sound(event) {
  if (!hasSound()) return;
  const context = (audio ??= new AudioContext());
  context.resume();
  TUNES[event].forEach((frequency, place) => {
    const start = context.currentTime + place * NOTE_SECONDS;
    const [tone, volume] = [
      new OscillatorNode(context, { type: "triangle", frequency }),
      new GainNode(context),
    ];
    volume.gain.setValueAtTime(LOUDNESS, start).exponentialRampToValueAtTime(0.001, start + 2 * NOTE_SECONDS);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + 2 * NOTE_SECONDS);
  });
}
