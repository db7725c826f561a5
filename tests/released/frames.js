// A recorded game is {name, start, steps}. `start` goes to game_start. A step is {frames, acts} for
// game_step, with the `changes` that it made: {owner: {field: value}}, where an owner is "game" or an
// entity's "#id". The first step plays nothing, and its changes are the whole of frame 0.
import {isDeepStrictEqual} from 'node:util';
import {differences, promised} from './compare.js';

const GAME_READINGS = ['dialog', 'warpState', 'playerControl', 'fade', 'time'];

/** An entity's keys, properties, live fields and outputs, named as readings are. */
function entityFields({id, path, worldPosition, childCount, components, children, ...fields}) {
  fields.children = children.map((child) => child.id);
  fields.components = components.map(({type}) => type);
  const counts = {};
  for (const {type, live, outputs, ...properties} of components) {
    counts[type] = (counts[type] ?? 0) + 1;
    const prefix = counts[type] > 1 ? `${type}#${counts[type]}` : type;
    for (const group of [properties, live, outputs]) for (const key in group) fields[`${prefix}.${key}`] = group[key];
  }
  return fields;
}

/** Plays a run, and tells what each step changed. */
export class Observer {
  /** {owner: {field: value}} as of the latest step. */
  state = {};
  #texts = new Map();

  constructor(game) {
    this.game = game;
  }

  /** Returns the changes of a step, or without `frames` of the start. */
  async step({frames, acts}) {
    const reply = frames ? await this.game.step({frames, acts, watch: GAME_READINGS}) : this.game.started;
    const {entities, frame, scene, idle, flags, variables} = await this.game.client.resource(`diorama://runs/${this.game.run}/state`);
    const {events, warned, acts: taken = []} = promised(reply, 'game_step');
    const readings = Object.fromEntries(GAME_READINGS.map((name, index) => [name, reply.values?.[index] ?? null]));
    const ids = entities.map(({id}) => id);
    const state = {game: {frame, scene, idle, flags, variables, ...readings, ids, events, ...warned, acts: taken}};
    for (const entity of entities) {
      const [owner, text] = [`#${entity.id}`, JSON.stringify(entity)];
      state[owner] = (this.#texts.get(owner) === text && this.state[owner]) || entityFields(entity);
      this.#texts.set(owner, text);
    }
    const changes = changesBetween(this.state, state);
    this.state = state;
    return changes;
  }
}

function changesBetween(before, after) {
  const changes = {};
  for (const owner in after) {
    const [old = {}, fields] = [before[owner], after[owner]];
    if (old === fields) continue;
    for (const field in {...old, ...fields})
      if (old[field] !== fields[field] && !isDeepStrictEqual(old[field], fields[field]))
        (changes[owner] ??= {})[field] = field in fields ? fields[field] : '<gone>';
  }
  return changes;
}

/** Plays a recorded game, and returns the differences of the first step that has any that are not corrected. */
export async function replayGame(server, {name, start, steps}, corrections) {
  const observer = new Observer(await server.play(start.scene, start));
  const released = {};
  let found = [];
  for (const step of steps) {
    const changes = await observer.step(step);
    for (const owner in step.changes) released[owner] = {...released[owner], ...step.changes[owner]};
    const owners = new Set(['game', ...released.game.ids.map((id) => `#${id}`)]);
    for (const owner in released) if (!owners.has(owner)) delete released[owner];

    for (const owner of owners) {
      for (const field in {...step.changes[owner], ...changes[owner]}) {
        if (!(field in released[owner])) continue; // added since
        const today = observer.state[owner] && field in observer.state[owner] ? observer.state[owner][field] : '<gone>';
        const who = owner === 'game' ? '' : `${released[owner].name} ${owner}, `;
        found.push(...differences(released[owner][field], today, `frame.${field}`, `${name}, frame ${released.game.frame}, ${who}${field}`));
      }
    }
    found = found.filter((difference) => !corrections.covers(difference));
    if (found.length) break;
  }
  await observer.game.stop();
  return found;
}
