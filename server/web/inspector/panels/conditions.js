// Readings and conditions as a person types them: "Won", "Boss:Health.current <= 0", or JSON.
import {same} from './merge.js';

/** JSON where it is that, and else the text. @param {string} text */
export function parseLoosely(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** The reverse. @param {unknown} value */
export const printLoosely = (value) =>
  typeof value === 'string' && value && parseLoosely(value) === value
    ? value
    : JSON.stringify(value);

/** "ENTITY:FIELD", or a field of the game's own. @param {string} text @returns {any} */
export function parseReading(text) {
  if (text.startsWith('{')) return parseLoosely(text);
  const colon = text.indexOf(':'); // a field may have more: "Turns:Left:Red"
  const field = text.slice(colon + 1).trim();
  return colon < 0 ? {field} : {entity: text.slice(0, colon).trim(), field};
}

/** @param {Json} reading */
export const printReading = ({entity, field, lua}) =>
  lua ?? (entity ? `${entity}:${field}` : field);

/** @param {string} text @returns {any} */
export function parseCondition(text) {
  text = text.trim();
  if (text.startsWith('{')) return parseLoosely(text);
  const [, winner, rest] = /^(.+?) wins: *(.+)$/.exec(text) ?? [];
  if (winner) return {...parseCondition(rest), winner};
  const [, changing] = /^(.+) changed$/.exec(text) ?? [];
  if (changing) return {...parseReading(changing), op: 'changed'};
  const [, reading, op, value] = /^(.+?) *([=!<>]=|[<>=]| contains ) *(.+)$/.exec(text) ?? [];
  if (!op) return {message: text};
  return {...parseReading(reading), op: op === '=' ? '==' : op.trim(), value: parseLoosely(value)};
}

/** In short where that says it all. @param {any} condition */
export function printCondition(condition) {
  if (typeof condition === 'string') return condition;
  const {message, op, value, winner} = condition;
  const compared = value === undefined ? op : `${op} ${printLoosely(value)}`;
  const text =
    (winner ? `${winner} wins: ` : '') + (message ?? `${printReading(condition)} ${compared}`);
  return same(parseCondition(text), condition) ? text : JSON.stringify(condition);
}

/** @param {string} text */
export const linesOf = (text) => text.split('\n').flatMap((line) => line.trim() || []);
