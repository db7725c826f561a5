// Makes the pictures and sounds of the Skirmish: node scripts/art/skirmish.js
import {everywhere, glow, line, oval, paint, play, polygon, saveAsset, twice, without} from './media.js';

/** @typedef {import('./media.js').Layer} Layer */

/** @type {Layer[]} */
const pass = [
  ['#141A30', everywhere],
  ['#4A3B6B', (x, y) => Math.min(1, Math.max(0, Math.round((y + 9) * 2) / 24))],
  ['#C9705A', (x, y) => Math.round(Math.max(0, 1 - Math.hypot(x / 2, y - 3) / 9) * 32) / 32],
  ['#F6D9A0', oval(0, 1.6, 2)],
  ['#33294F', polygon(-18, -2, -13, -5, -9, -1, -6, -2, -1.5, 3, 2, 3, 7, -3, 10, -1, 14, -6, 18, -2, 18, 10, -18, 10)],
  ['#221D39', polygon(-18, 1, -12, 0, -5, 3.6, 4, 4, 11, 1, 18, 2, 18, 10, -18, 10)],
  ['#161428', oval(0, 11, 30, 6.4)],
];

/** @type {Layer[]} */
const knight = [
  ['#16284E', everywhere],
  ['#4A7BC8', glow(0, 0, 14)],
  ['#D8433B', line(2.4, 0, -6.4, 1.6, -8.2, 4.6, -7.4, 6, -4.6)],
  ['#7C8AA3', oval(0, 11.6, 9.4, 5.6)],
  ['#2F5FB0', polygon(-3.4, 6, 3.4, 6, 3.4, 10, -3.4, 10)],
  ['#C9D3E3', oval(0, -1.6, 4.8, 5), polygon(-4.8, -1.6, 4.8, -1.6, 4.4, 4.6, 0, 7, -4.4, 4.6)],
  ['#00000022', polygon(0, -6.6, 4.8, -2, 4.4, 4.6, 0, 7)],
  ['#141A28', line(1.1, -3.2, -0.8, 3.2, -0.8), twice(line(0.4, 1.3, 2, 1.3, 4)), twice(line(0.4, 2.6, 1.8, 2.6, 3.4))],
  ['#E0B95C', line(0.6, 0, -6.2, 0, -2), line(0.6, 0, 0.6, 0, 6.4)],
];

/** @type {Layer[]} */
const ogre = [
  ['#3A1420', everywhere],
  ['#B8502E', glow(0, 0, 14)],
  ['#4C6B34', oval(0, 12, 11, 6.4), twice(polygon(5, -2, 9.4, -4.4, 7, 1.6))],
  ['#EADCB8', twice(polygon(2.4, -5.6, 5, -4, 6, -8.8))],
  ['#6E9449', oval(0, -1.4, 5.6, 5.2), oval(0, 3, 7, 4.8)],
  ['#FFE36B', twice(oval(2.5, -1.2, 1.2, 0.8))],
  ['#23301A', twice(line(1, 0.8, -1.4, 4.2, -3)), twice(oval(2.3, -1, 0.4)), twice(oval(0.8, 1.8, 0.45))],
  ['#23301A', without(oval(0, 5.4, 4.6, 2), oval(0, 6.4, 5.4, 2))],
  ['#FFF6E4', twice(polygon(2.4, 4.8, 4.2, 5.2, 3.9, 1.6))],
];

saveAsset('Skirmish/pass.png', paint(640, 360, pass));
saveAsset('Skirmish/knight.png', paint(240, 240, knight));
saveAsset('Skirmish/ogre.png', paint(300, 300, ogre));
saveAsset('Skirmish/hit.wav', play([{seconds: 0.06}, {seconds: 0.22, hertz: 180, to: 60}]));
saveAsset('Skirmish/turn.wav', play([{seconds: 0.2, hertz: 392}, {at: 0.08, seconds: 0.25, hertz: 523}]));
