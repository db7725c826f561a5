// node scripts/art/rogue.js: the tiles, creatures and sounds of the Rogue template.
import {pixelArt, play, saveAsset} from './media.js';

const stone = {a: '#2A2836', b: '#312F40', c: '#232130', m: '#3B5240', T: '#6E6A86', t: '#5B5872', f: '#46435A', j: '#2E2C3D', d: '#15141D', o: '#F2903A', y: '#FFE38A', w: '#6B4428', r: '#6E2434', R: '#82303F'};
const floor = 'bbbbbbbc baaaaaac baaaaaac baaaaaac baaaaaac baaaaaac baaaaaac cccccccc';
const cracked = 'bbbbbbbc baacaaac baaacaac baaaccac bamaaacc bmmaaaac bamamaac cccccccc';
const wallTop = 'tttttttt ttttTttt tttttttt tTtttttt tttttttt tttttfTt tttttttt tttttttt';
const wallFace = 'tttttttt TTTTTTTT fffjffff fffjffff jjjjjjjj fjffffjf fjffffjf dddddddd';
const torch = 'tttttttt TTTTTTTT fffoffff ffoyofff jjoyojjj fjfwffjf fjfwffjf dddddddd';
const carpet = 'rrrrrrrr rRrrrrRr rrrRRrrr rrRrrRrr rrRrrRrr rrrRRrrr rRrrrrRr rrrrrrrr';
saveAsset('Rogue/tiles.png', pixelArt(stone, floor, cracked, wallTop, wallFace, torch, carpet));

const inks = {k: '#15141D', s: '#F2C49B', W: '#F4F1E8', g: '#A9B0C3', G: '#6F768C', b: '#3D7BE0', B: '#2A52A3', r: '#E0483F', y: '#F6D04B', Y: '#B8862B', n: '#8C6A4F', p: '#E89AA8', v: '#8C5FD1', V: '#5E3C9A', e: '#6FB04A', E: '#477A33'};

/** Two frames: as drawn, and with its head a pixel lower. @type {(rows: string) => string[]} */
function breathing(rows) {
  const lines = rows.split(' ');
  return [rows, ['........', ...lines.slice(0, 5), ...lines.slice(6)].join(' ')];
}

const sprites = {
  hero: breathing('..rr...W ..ggg..W .ggsks.W .ggsss.W .bbbbbyy gbBybbs. .bbbbb.. .G...G..'),
  rat: breathing('........ ........ ....pp.. p.nnnnn. pnnnnnrn .nnnnnnp .nnnnn.. .p...p..'),
  bat: ['........ v......v vv.VV.vv vvVVVVvv .vyVVyv. ..VVVV.. ...W.W.. ........', '........ ........ ...VV... ..VVVV.. .vyVVyv. vvVVVVvv vv.W.Wvv v......v'],
  skeleton: breathing('..WWWW.. ..WkWk.g ..WWWW.g ...gg..g .WWWWWWn .W.gg... ..WWWW.. ..W..W..'),
  warden: breathing('.y.yy.y. .yyyyyy. .ereereE .eWeeWe. EeeeeeeE EnnyynnE .nnnnnn. .EE..EE.'),
  potion: ['........ ...nn... ...gg... ..grrg.. .grWrrg. .grrrrg. ..gggg.. ........'],
  key: ['........ ........ .yy..... y..yyyyy y..Y.Y.Y .YY..Y.Y ........ ........'],
  gate: ['GGGGGGGG g.g..g.g g.g..g.g GGGyyGGG g.gYYg.g g.g..g.g GGGGGGGG g.g..g.g'],
  spikes: ['........ ..W...W. ..g...g. .GgG.GgG ........ W...W... g...g... gG.GgG..'],
};
for (const [name, frames] of Object.entries(sprites)) saveAsset(`Rogue/${name}.png`, pixelArt(inks, ...frames));

saveAsset('Rogue/swing.wav', play([{seconds: 0.1, volume: 0.25}, {seconds: 0.08, hertz: 900, to: 400, volume: 0.15}]));
saveAsset('Rogue/hurt.wav', play([{seconds: 0.04}, {seconds: 0.18, hertz: 220, to: 90}]));
