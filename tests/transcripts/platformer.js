import {create, files, sprite} from './writing.js';

const hero = `local Hero = { values = { coins = 0 }, hooks = {} }

function Hero.hooks.touched(self, other)
  if other.name == "Coin" then
    Game.Destroy(other)
    Game.Sound("coin.sound.json")
    self.coins = self.coins + 1
  elseif other.name == "Flag" then
    Game.Sound("flag.sound.json")
    Game.Send("Cleared")
  end
end

return Hero
`;

const legend = ['# tile=1', '^ tile=2 damage=3', 'o prefab=Coin', 'F prefab=Flag'];
const pickup = (image) => ({components: {Sprite: {image}, Collider: {isTrigger: true}}});
const ending = (name, words, button) =>
  create(name, [0, 0], {Screen: {anchor: 'Center'}, Panel: {openMessage: name}}, [
    {name: 'Words', position: [0, -1], components: {Text: {value: words}}},
    {name: 'Again', position: [0, 1], components: {Button: {...button, byKeys: true}}},
  ]);

export const calls = [
  ['help', {topic: 'quickstart'}],
  ['help', {topic: 'platformers'}],
  ['help', {query: 'next level'}],
  ['asset_write', files({
    'Assets/hero.sprite.json': sprite({r: '#D04040', s: '#FFD0A0', b: '#3050B0'}, ['.rrr.', '.sss.', 'rrrrr', '.bbb.', '.b.b.']),
    'Assets/tiles.sprite.json': sprite({g: '#5BBF3A', d: '#8A5A30', e: '#6E4524', w: '#E8E8F0'},
      ['gggggg', 'dgddgd', 'dddddd', 'ddeddd', 'dddded', 'eddddd'], ['.w..w.', '.w..w.', 'wwwwww', 'ddeddd', 'dddded', 'eddddd']),
    'Assets/coin.sprite.json': sprite({y: '#FFD23F'}, ['......', '..yy..', '.yyyy.', '.yyyy.', '..yy..', '......']),
    'Assets/flag.sprite.json': sprite({w: '#FFFFFF', r: '#E03030'}, ['.wrrr', '.wrr.', '.w...', '.w...', '.w...']),
    'Assets/jump.sound.json': {preset: 'jump'},
    'Assets/coin.sound.json': {preset: 'coin'},
    'Assets/flag.sound.json': {tempo: 300, voices: [{notes: 'G4 C5 E5 G5:3'}]},
    'Prefabs/Coin.prefab.json': pickup('coin.sprite.json'),
    'Prefabs/Flag.prefab.json': pickup('flag.sprite.json'),
    'Scripts/Hero.lua': hero,
  })],
  ['scene_create', {scene: 'Level1'}],
  ['scene_edit', {ops: [
    create('Map', [0, 0], {Tilemap: {image: 'tiles.sprite.json', legend, tiles: [
      '#.........o........#',
      '#........###.......#',
      '#....o...........F.#',
      '######^^######^^####']}}),
    {...create('Hero', [1.5, 2.5], {
      Sprite: {image: 'hero.sprite.json', tint: 'white'},
      Player: {jumpSound: 'jump.sound.json'},
      Health: {deathMessage: 'Died'},
      Script: {file: 'Hero'},
    }), preset: 'Runner'},
    create('View', [0, 0], {Camera: {follow: 'Hero', background: '#6EC6E6'}}),
    create('Title', [0, 0], {Screen: {anchor: 'Bottom'}, Text: {value: 'Arrows run, Space jumps'}}),
    create('Score', [0, 0], {Screen: {anchor: 'Top'}, Text: {track: 'Hero', output: 'Value:coins', value: 'Coins: {0}'}}),
    ending('Died', 'Ouch!', {action: 'RestartScene'}),
  ]}],
  ['scene_create', {scene: 'Level2', copyOf: 'Level1'}],
  ['scene_edit', {scene: 'Level2', ops: [
    {op: 'component_set', entity: 'Map', component: 'Tilemap', values: {tiles: [
      '#......o......o...F.#',
      '#......#....###...###',
      '#...#..#..........###',
      '#####^^#^^^^^^^^^^###']}},
    {op: 'component_set', entity: 'Title', component: 'Text', values: {value: 'Level 2'}},
    ending('Cleared', 'You win!', {action: 'LoadScene', scene: 'Level1'}),
  ]}],
  ['entity_create', {scene: 'Level1', name: 'Next', components: {Trigger: {message: 'Cleared', do: 'LoadScene', with: 'Level2'}}}],
  ['game_solve', {scene: 'Level1', until: [{scene: 'Level2', entity: 'Cleared', field: 'Panel.open'}, {message: 'Died'}]}, {result: 'reached', run: 'r1'}],
  ['screenshot', {run: 'r1', frames: 4}],
  ['test_save', {run: 'r1', name: 'both levels', expect: [{field: 'scene', value: 'Level2'}, {entity: 'Cleared', field: 'Panel.open'}]}, {passes: true}],
  ['scene_save', {}, {saved: ['Level1', 'Level2']}],
  ['project_export', {scene: 'Level1', title: 'Two Hills'}, {path: 'Export/Level1.html'}],
];
