// What may differ between a released program's reply and today's. All else is a difference.
//
// Any object may gain keys, but for the user's own data. The patterns below match a value's path,
// which is its source (a tool, a method or "frame") and its keys: "component_describe.actions.name".
import {isDeepStrictEqual} from 'node:util';

const anyOf = (...patterns) => new RegExp(patterns.map(({source}) => source).join('|'));

/** Sentences for people, which may be reworded. */
const PROSE = anyOf(
  /\.(error|error\.data|warnings|problems|problem)\.message$/,
  /\.(warnings|problem)$/,
  /\.(acts|events)\.reason$/,
  /^(initialize|prompts\/get)\.(.*\.)?(instructions|version|text)$/,
  /^(component_list|component_describe|scene_history)\.(.*\.)?(summary|holes)$/,
  /^(help|game_explain|test_run|test_save)\.(.*\.)?(text|whyNot)$/,
);

/** Help and advice, which may also go. */
const HELP = anyOf(
  /^((tools|prompts|resources)\/[\w/]+|component_describe)\.(.*\.)?(?<!inputSchema\.properties\.)description$/,
  /^component_describe\.(.*\.)?(example|worksWith|group)$/,
);

/** Lists that may gain items, in any order. */
const GROWING = anyOf(
  /\.(warnings|problems)$/,
  /\.error\.(data\.)?choices$/,
  /^(tools|prompts|resources|resources\/templates)\/list\.\w+$/,
  /^(tools|prompts)\/list\..*\.(enum|arguments)$/,
  /^(project_info|json\.output)\.(templates|presets)$/,
  /^help\.topics$/,
  /^component_list\.components$/,
  /^component_describe\.(.*\.)?(properties|actions|outputs|live|choices|formerly|applies\.is|values(\.\w+)?)$/,
  /^names\./,
);

/** The user's own data, where a new key is a change. */
const DATA = /\.(flags|variables|events\.data|(Script|Properties|components|entities)\.values)$|^game_\w+\.values$/;

/** Counts of lists that may grow. */
const COUNTS = /^(component_list|scene_check|resources\/list)\.total$/;

/** Arguments may become optional. */
const SHRINKING = /^tools\/list\..*\.required$/;

/** An error lists only this many of the nearest names, so new names may push out all but the nearest. */
const MAX_CHOICES = 12;

const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
const identity = (item) => (isObject(item) ? (item.key ?? item.uri ?? item.code ?? item.name ?? item.type) : item);

/** Moves a reply's warning events to a list of their own, so that more of them disturb no order or count. */
function setWarningsApart(reply) {
  const warnings = reply.events.filter(({type}) => type === 'warning');
  const apart = {...reply, events: reply.events.filter(({type}) => type !== 'warning')};
  for (const count of ['eventCount', 'total']) if (count in apart) apart[count] -= warnings.length;
  return {...apart, warned: {warnings}};
}

/** A reply with a mark, such as "<text>", in the place of each value that is not promised. */
export function promised(value, path) {
  if (typeof value === 'number' && COUNTS.test(path)) return '<count>';
  if (Array.isArray(value)) return value.map((item) => promised(item, path));
  if (isObject(value)) {
    const entries = Object.entries(Array.isArray(value.events) ? setWarningsApart(value) : value);
    const kept = entries.filter(([key]) => !HELP.test(`${path}.${key}`));
    return Object.fromEntries(kept.map(([key, item]) => [key, promised(item, `${path}.${key}`)]));
  }
  if (typeof value !== 'string' || value === '') return value;
  if (path === 'game_read.values' && /^[0-9a-f]{16}$/.test(value)) return '<hash>';
  if (path.startsWith('game_start.seats.') && /^seat-[0-9a-f]+$/.test(value)) return '<seat>';
  return PROSE.test(path) ? '<text>' : value;
}

function* missingItems(released, today, path, at) {
  const unmatched = [...today];
  for (const item of released) {
    const alike = unmatched.filter((other) => identity(other) === identity(item));
    const match = alike.find((other) => differences(item, other, path).next().done);
    if (match === undefined) yield* differences(item, alike[0], path, `${at}[${identity(item)}]`);
    else unmatched.splice(unmatched.indexOf(match), 1);
  }
}

/** Yields {at, released, today} for each difference between two results of `promised`. */
export function* differences(released, today, path, at = '') {
  if (today === '<count>' && typeof released === 'number') return;
  const areLists = Array.isArray(released) && Array.isArray(today);
  if (isObject(released) && isObject(today) && !DATA.test(path)) {
    for (const key of Object.keys(released)) yield* differences(released[key], today[key], `${path}.${key}`, `${at}.${key}`);
  } else if (areLists && GROWING.test(path)) {
    const isFull = path.includes('.error.') && today.length >= MAX_CHOICES;
    yield* missingItems(isFull ? released.slice(0, 1) : released, today, path, at);
  } else if (areLists && SHRINKING.test(path)) {
    if (today.some((item) => !released.includes(item))) yield {at, released, today};
  } else if (areLists) {
    for (let i = 0; i < Math.max(released.length, today.length); i++) yield* differences(released[i], today[i], path, `${at}[${i}]`);
  } else if (!isDeepStrictEqual(released, today)) {
    yield {at, released, today};
  }
}

/** Tells the differences that a list of corrections covers from those that it does not. */
export class Corrections {
  constructor(list) {
    this.list = list;
    this.unused = new Set(list);
  }

  covers({at, today}) {
    const isThere = (correction) => (correction.at instanceof RegExp ? correction.at.test(at) : correction.at === at);
    const fits = (correction) => isThere(correction) && (!('today' in correction) || isDeepStrictEqual(correction.today, today));
    const correction = this.list.find(fits);
    this.unused.delete(correction);
    return correction !== undefined;
  }
}
