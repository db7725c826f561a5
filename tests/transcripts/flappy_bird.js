import {create, files, sprite} from './writing.js';

const bird = `local Bird = { values = { fall = 0, score = 0, wait = 0, state = "Ready" }, inputs = { "Jump" }, hooks = {} }

local function finish(self, result)
  self.state = result
  Game.Sound(result == "Won" and "win.sound.json" or "crash.sound.json")
  Game.Send(result)
end

function Bird.update(self, dt)
  local _, flaps = Game.Input("Jump")
  if self.state == "Ready" and flaps then
    self.state = "Flying"
    Game.Find("Title").visible = false
  end
  if self.state ~= "Flying" then return end
  if flaps then Game.Sound("flap.sound.json") end
  self.fall = flaps and -7 or self.fall + 22 * dt
  local bird = self.entity
  bird.position.y = bird.position.y + self.fall * dt
  bird.rotation = self.fall * 4
  if math.abs(bird.position.y) > 4.6 then return finish(self, "Lost") end
  self.wait = self.wait - dt
  if self.wait <= 0 then
    self.wait = 1.5
    Game.Spawn("Pipes", { 10, math.random(-15, 15) / 10 })
  end
  for _, pipes in ipairs(Game.FindAll("Pipes")) do
    local x = pipes.position.x - 4 * dt
    if x < -4 and pipes.position.x >= -4 then
      self.score = self.score + 1
      Game.Sound("point.sound.json")
      if self.score == 5 then finish(self, "Won") end
    end
    pipes.position.x = x
    if x < -10 then Game.Destroy(pipes) end
  end
end

function Bird.hooks.touched(self)
  if self.state == "Flying" then finish(self, "Lost") end
end

return Bird
`;

const pipe = (y) => ({
  name: 'Pipe',
  position: [0, y],
  components: {Sprite: {image: 'pipe.sprite.json', size: [1.4, 7], flipY: y < 0}, Collider: {size: [1.3, 7], isTrigger: true}},
});

const ending = (name, words) =>
  create(name, [0, 0], {Screen: {anchor: 'Center'}, Panel: {openMessage: name}}, [
    {name: 'Words', position: [0, -1], components: {Text: {value: words}}},
    {name: 'Again', position: [0, 1], components: {Button: {action: 'RestartScene', byKeys: true}}},
  ]);

export const calls = [
  ['help', {topic: 'quickstart'}],
  ['help', {topic: 'finishing'}],
  ['asset_write', files({
    'Assets/bird.sprite.json': sprite({y: '#FFD23F', w: '#FFFFFF', k: '#222222', o: '#F2662B'},
      ['..yyyy..', '.yyyywk.', 'wwyyyyoo', 'wwwyyyoo', '.yyyyyy.', '..yyyy..']),
    'Assets/pipe.sprite.json': sprite({g: '#5BBF3A', l: '#9BE86B', d: '#2F7A22'}, ['dlggggdd', ...Array(15).fill('.dlgggd.')]),
    'Assets/flap.sound.json': {preset: 'jump'},
    'Assets/point.sound.json': {preset: 'coin'},
    'Assets/crash.sound.json': {preset: 'hit'},
    'Assets/win.sound.json': {tempo: 300, voices: [{notes: 'C5 E5 G5 C6:3'}]},
    'Prefabs/Pipes.prefab.json': {children: [pipe(-5.1), pipe(5.1)]},
    'Scripts/Bird.lua': bird,
  })],
  ['scene_create', {scene: 'Flappy'}],
  ['scene_edit', {ops: [
    create('View', [0, 0], {Camera: {size: 5, background: '#6EC6E6'}}),
    create('Bird', [-3, 0], {Sprite: {image: 'bird.sprite.json', size: [0.9, 0.7]}, Collider: {size: [0.7, 0.5]}, Script: {file: 'Bird'}}),
    create('Title', [0, -2], {Text: {value: 'Flappy Bird\nJump flaps. Pass five pipes.'}}),
    create('Score', [0, 0], {Screen: {anchor: 'Top'}, Text: {track: 'Bird', output: 'Value:score', value: '{0}', order: 5}}),
    ending('Won', 'You made it!'),
    ending('Lost', 'Ouch!'),
  ]}],
  ['game_solve', {scene: 'Flappy', every: 6, until: [{message: 'Won'}, {message: 'Lost'}]}, {result: 'reached', run: 'r1'}],
  ['screenshot', {run: 'r1', frames: [0, 200, 400]}],
  ['test_save', {run: 'r1', name: 'five pipes', expect: [{message: 'Won'}]}, {passes: true}],
  ['scene_save', {}, {saved: ['Flappy']}],
  ['project_export', {title: 'Flappy Bird'}, {path: 'Export/Flappy.html'}],
];
