// Names the keys of the input actions that a game uses.
import {make, span} from './dom.js';

const DIRECTIONS = ['Left', 'Up', 'Down', 'Right'];

/** "EndTurn" as "End Turn". @param {string} action */
export const spaced = (action) => action.replaceAll(/(?<=[a-z])(?=[A-Z])/g, ' ');

/** @param {string} label @param {string[]} keys */
const hint = (label, keys) =>
  keys.length > 0 && span('hint', ...keys.map((key) => make('kbd', {}, key)), label);

/** @param {import('./input.js').Input} input @param {GameControls['controls']} controls */
export function keyHints(input, controls) {
  const actions = controls.map(({action}) => action);
  const ways = DIRECTIONS.filter((way) => actions.includes(way));
  const keysOfWays = [0, 1].flatMap((nth) => ways.flatMap((way) => input.keysOf(way)[nth] ?? []));
  return [
    hint(ways.length > 2 ? 'Move' : ways.join(', '), keysOfWays),
    ...actions
      .filter((action) => !ways.includes(action))
      .map((action) => hint(spaced(action), input.keysOf(action))),
  ];
}
