// Small games whose rules are a Lua `moves` hook, for the tests of moves, search and bots.

/**
 * Tic-tac-toe, which has 5,478 positions. X begins. The Board sends XWins, OWins or Draw as the
 * game ends, and then has no moves.
 */
export const ticTacToeScript = `local Board = { values = { cells = {0, 0, 0, 0, 0, 0, 0, 0, 0}, turn = "X" }, hooks = {}, actions = {} }
local LINES = { {1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {1, 4, 7}, {2, 5, 8}, {3, 6, 9}, {1, 5, 9}, {3, 5, 7} }

function Board.hooks.moves(self)
  local list = {}
  if self.result then return list end
  for cell, mark in ipairs(self.cells) do
    if mark == 0 then list[#list + 1] = { action = "Place", with = cell, team = self.turn } end
  end
  return list
end

local function result(cells, team)
  for _, line in ipairs(LINES) do
    if cells[line[1]] == team and cells[line[2]] == team and cells[line[3]] == team then return team .. "Wins" end
  end
  for _, mark in ipairs(cells) do
    if mark == 0 then return nil end
  end
  return "Draw"
end

function Board.actions.Place(self, cell, team)
  self.cells[cell] = team
  self.turn = team == "X" and "O" or "X"
  self.result = result(self.cells, team)
  if self.result then Game.Send(self.result) end
end

return Board
`;

/** A project's files, with the scene TicTacToe. */
export const ticTacToeFiles = {
  'Scripts/TicTacToe.lua': ticTacToeScript,
  'TicTacToe.scene.json': {format: 1, entities: [{name: 'Board', components: [{type: 'Script', file: 'TicTacToe'}]}]},
};

/** The conditions that end it. */
export const ticTacToeEnds = [{message: 'XWins', winner: 'X'}, {message: 'OWins', winner: 'O'}, {message: 'Draw'}];

/** The act that marks a cell, from 1 to 9. */
export const place = (cell, team) => ({type: 'move', entity: 'Board', action: 'Place', with: cell, team});
