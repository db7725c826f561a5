import {create, files, sprite} from './writing.js';

const board = `local Board = { values = { cells = { "", "", "", "", "", "", "", "", "" }, turn = "X", over = false }, hooks = {}, actions = {} }
local lines = { {1,2,3}, {4,5,6}, {7,8,9}, {1,4,7}, {2,5,8}, {3,6,9}, {1,5,9}, {3,5,7} }

function Board.hooks.moves(self)
  local list = {}
  for i, mark in ipairs(self.cells) do
    if mark == "" and not self.over then
      list[#list + 1] = { action = "Mark", with = i, team = self.turn, click = "Cell" .. i }
    end
  end
  return list
end

local function finish(self, message, words)
  self.over = true
  Game.Find("Status").Text.value = words
  Game.Find("Again").visible = true
  Game.Sound("end.sound.json")
  Game.Send(message)
end

function Board.actions.Mark(self, i, team)
  local cells = self.cells
  cells[i] = team
  self.turn = team == "X" and "O" or "X"
  Game.Find("Cell" .. i).Sprite.frame = team == "X" and 1 or 2
  Game.Sound("mark.sound.json")
  for _, line in ipairs(lines) do
    if cells[line[1]] == team and cells[line[2]] == team and cells[line[3]] == team then
      return finish(self, team .. "Wins", team .. " wins")
    end
  end
  if #table.concat(cells) == 9 then finish(self, "Draw", "A draw") end
end

return Board
`;

const until = [{message: 'XWins', winner: 'X'}, {message: 'OWins', winner: 'O'}, {message: 'Draw'}];
const bots = {O: 'search'};
const cell = (...rows) => ['-------', ...rows.map((row) => `-${row}-`), '-------'];

export const calls = [
  ['help', {topic: 'quickstart'}],
  ['help', {topic: 'board-games'}],
  ['help', {topic: 'bots'}],
  ['asset_write', files({
    'Assets/cell.sprite.json': sprite({'-': '#2C3555', x: '#FF6B6B', o: '#4FD8FF'},
      cell('-----', '-----', '-----', '-----', '-----'),
      cell('x---x', '-x-x-', '--x--', '-x-x-', 'x---x'),
      cell('-ooo-', 'o---o', 'o---o', 'o---o', '-ooo-')),
    'Assets/mark.sound.json': {preset: 'click'},
    'Assets/end.sound.json': {tempo: 300, voices: [{notes: 'C5 E5 G5:2'}]},
    'Scripts/Board.lua': board,
  })],
  ['scene_create', {scene: 'TicTacToe'}],
  ['scene_edit', {ops: [
    create('View', [0, 0], {Camera: {size: 5, background: '#141A2E'}}),
    {...create('Cell{n}', [-2, -2], {Sprite: {image: 'cell.sprite.json', size: [1.85, 1.85]}}), repeat: {columns: 3, rows: 3, step: [2, 2]}},
    create('Status', [0, -4], {Text: {value: 'Tic-tac-toe: you are X'}}),
    {...create('Again', [0, 4], {Button: {action: 'RestartScene'}}), visible: false},
    create('Board', [0, 0], {Script: {file: 'Board'}}),
  ]}],
  ['game_solve', {scene: 'TicTacToe', ask: 'bestPlay', until}, {result: 'draw'}],
  ['game_start', {scene: 'TicTacToe', bots, until}, {run: 'r1'}],
  ['game_step', {run: 'r1', until, acts: [1, 2, 4].map((n) => ({type: 'click', entity: `Cell${n}`, after: 'idle'}))}, {winner: 'O'}],
  ['screenshot', {run: 'r1'}],
  ['test_save', {run: 'r1', name: 'the bot punishes a blunder', expect: [{message: 'OWins'}]}, {passes: true}],
  ['scene_save', {}, {saved: ['TicTacToe']}],
  ['project_export', {title: 'Tic-tac-toe', bots, until}, {path: 'Export/TicTacToe.html'}],
];
