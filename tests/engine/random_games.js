// Random projects, acts, edits and reads, made from the schemas and a seed. A scene is small and
// dense, and has few types of component and few names, so that its parts really meet.
import fs from 'node:fs';
import path from 'node:path';
import {root} from '../support/harness.js';

function readSchemas(folder) {
  const names = fs
    .readdirSync(path.join(root, 'schema', folder), {recursive: true})
    .filter((name) => name.endsWith('.json'))
    .sort((a, b) => (path.basename(a) < path.basename(b) ? -1 : 1));
  return names.map((name) => JSON.parse(fs.readFileSync(path.join(root, 'schema', folder, name), 'utf8')));
}

const components = readSchemas('components').filter(({system}) => !system);
const schemaOf = Object.fromEntries(components.map((schema) => [schema.type, schema]));
const actions = components.flatMap((schema) => schema.actions ?? []);
const steps = readSchemas('steps').flatMap((group) => group.steps);

export const componentTypes = Object.keys(schemaOf);

const entityNames = ['Player', 'A', 'B', 'C', 'D', 'E', 'F', 'G'];
const rows = entityNames.map((name, index) => [name, index % 3, index % 2, index, index % 4 ? 'Beast' : 'Spell', 1 + index, 8 - index]);
const table = ['Name,Count,Cost,Value,Kind,Max,Speed', ...rows].join('\n');

const polygons = [
  [[0, -1], [1, 1], [-1, 1]],
  [[-1, -1], [0, 0], [1, -1], [1, 1], [-1, 1]],
];

/** What a text may be, by what its schema says that it `names`. */
const vocabulary = {
  flag: ['Lit', 'Won'],
  image: [''],
  input: ['Fire', 'Interact', 'Jump', 'Draw', 'EndTurn', 'Left', 'Right', 'Up', 'Down'],
  kind: ['Beast', 'Spell'],
  lua: ['One', 'Two'],
  message: ['Ping', 'Pong', 'Score', 'PlayerTurn', 'EnemyTurn'],
  row: entityNames,
  scene: ['Main', 'Other'],
  script: ['first', 'second', 'third'],
  sound: [''],
  font: [''],
  table: ['Things'],
  team: ['Player', 'Enemy', 'Player', 'Enemy', 'Wild'],
  variable: ['count'],
};

export function randomSource(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  const below = (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
  const pick = (items) => items[below(items.length)];
  return {
    below,
    pick,
    chance: (share) => below(1000) < share * 1000,
    /** From `least` to `most` results of `make`. */
    several: (least, most, make) => Array.from({length: least + below(most - least + 1)}, (_, index) => make(index)),
    /** The result of one of these functions. */
    oneOf: (...makers) => pick(makers)(),
  };
}

function luaLiteral(value) {
  if (Array.isArray(value)) return `{${value.map(luaLiteral).join(', ')}}`;
  if (value === null || value === undefined) return 'nil';
  if (typeof value !== 'object') return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, item]) => `${key} = ${luaLiteral(item)}`).join(', ')}}`;
}

/** Makes the files of one project, and the calls of a game in it or in any other. */
export class RandomGame {
  /** What names and calls refer to, as {id, name, components: [TYPE]}. */
  entities = [];
  /** A prefab spawns only those made before it, so that none multiplies without end. */
  prefabs = [];

  constructor(seed) {
    const {pick, several, chance} = (this.random = randomSource(seed));
    const themes = [componentTypes[seed % componentTypes.length], ...several(1, 3, () => pick(componentTypes))];
    const grounds = components.filter(({ground}) => ground).map(({type}) => type);
    this.palette = themes.flatMap((type) => [type, type, ...(schemaOf[type].worksWith ?? [])]);
    this.palette.push(...several(0, 4, () => pick(grounds)), ...several(0, 2, () => pick(['Script', 'ScriptSlots'])));
    this.isSquare = chance(0.4);
  }

  // Values

  point(reach = 4) {
    const {below, chance} = this.random;
    const parts = this.isSquare || chance(0.5) ? 1 : 4;
    return [0, 1].map(() => below(2 * reach * parts + 1) / parts - reach);
  }

  /** An entity, and where there is one, one whose components fit. */
  entity(fits = () => true) {
    const fitting = this.entities.filter((entity) => entity.components.some((type) => fits(schemaOf[type])));
    return this.random.pick(fitting.length && this.random.chance(0.9) ? fitting : this.entities);
  }

  /** What the components of the entities with this name have under `key`, such as their actions. */
  offered(name, key) {
    const named = this.entities.filter((entity) => entity.name === name);
    return named.flatMap((entity) => entity.components.flatMap((type) => schemaOf[type][key] ?? []));
  }

  action(name) {
    const own = this.offered(name, 'actions').map((action) => action.name);
    return this.random.pick([...own, ...own, 'Hide', 'Show', ...(this.random.chance(0.3) ? ['Destroy'] : [])]);
  }

  /** A text for a field that `names` something. `values` are the fields before it, and `owner` has them. */
  name(field, values, owner) {
    const {pick, chance} = this.random;
    const subject = values[field.of]?.split(', ')[0] ?? values.entity ?? owner;
    switch (field.names) {
      case 'entity':
        if (field.tag && chance(0.4)) return field.tag + pick(vocabulary.team);
        return this.entity((schema) => (field.needs ? schema.type === field.needs : schema.outputs)).name;
      case 'entityOrTeam':
        return pick(chance(0.5) ? entityNames : vocabulary.team);
      case 'action':
        return this.action(subject);
      case 'actionOrProperty': {
        const settable = this.offered(owner, 'properties').filter(({kind}) => kind === 'number' || kind === 'boolean');
        return chance(0.4) ? this.action(owner) : pick(['visible', 'active', 'rotation', ...settable.map(({key}) => key)]);
      }
      case 'output': {
        const output = pick(this.offered(subject, 'outputs')) ?? {name: 'Count'};
        return output.by ? `${output.name}:${pick(vocabulary[output.by] ?? ['seen'])}` : output.name;
      }
      case 'column':
        return field.default;
      case 'prefab':
        return pick(this.prefabs) ?? '';
      default:
        return pick(vocabulary[field.names] ?? ['Something']);
    }
  }

  number(field, example) {
    const {pick} = this.random;
    const usual = example ?? field.default ?? 1;
    const number = pick([0, 0.05, 0.1, 0.25, 1, 2, 3, 8, usual, usual]);
    return Math.min(Math.max(field.kind === 'integer' ? Math.ceil(number) : number, field.min ?? -Infinity), field.max ?? Infinity);
  }

  tiles() {
    const {below, pick, several} = this.random;
    const width = 1 + below(9);
    return several(1, 8, () => several(width, width, () => pick([...'.....##~'])).join(''));
  }

  /** A value for a field of a component or of a step. */
  value(field, values, owner, example) {
    const {pick, chance, several} = this.random;
    if (field.names) return [...new Set(several(1, field.list ? 3 : 1, () => this.name(field, values, owner)))].join(', ');
    if (field.editor === 'actionValue') {
      const {takes} = actions.find(({name}) => name === values[field.of]) ?? {};
      return takes && String(this.value(takes, {}, owner));
    }
    switch (field.kind) {
      case 'boolean':
        return chance(0.5);
      case 'number':
      case 'integer':
        return this.number(field, example);
      case 'any':
        return this.number(field);
      case 'enum':
        return pick(field.values);
      case 'vector':
        return field.min >= 0 || field.default?.every((side) => side > 0) ? [pick([0.5, 1, 1, 2, 6]), pick([0.5, 1, 1, 2, 6])] : this.point();
      case 'points':
        return several(1, 4, () => this.point());
      case 'lines':
        return field.key === 'tiles' ? this.tiles() : example;
      case 'duration':
        return pick([20, 100, 400]);
      case 'speech':
        return 'Well? [send Ping]';
      case 'choices':
        return several(0, 2, (index) => ({text: `Answer ${index}`, then: this.steps(1)}));
      case 'condition':
        return {...this.reading(), op: 'changed'};
      default:
        return example ?? field.default;
    }
  }

  /** Values for about this share of a component's properties, and more often for those that matter most. */
  properties(type, owner, share) {
    const {properties = [], example = {}, main} = schemaOf[type];
    const values = {};
    // An action is chosen after the targets that it is `of`.
    for (const field of [...properties.filter(({of}) => !of), ...properties.filter(({of}) => of)]) {
      const odds = field.group === 'State' ? share / 3 : field.key in example || field.key === main || field.of ? 3 * share : share;
      const value = this.random.chance(odds) ? this.value(field, values, owner, example[field.key]) : undefined;
      if (value !== undefined) values[field.key] = value;
    }
    // Random points seldom make a polygon, and a game does not start with a bad one.
    if (type === 'Collider' && (values.points || values.shape)) values.points = this.random.pick(polygons);
    return values;
  }

  /** One of an entity's own keys, with a value. */
  placement() {
    const {pick, chance, oneOf} = this.random;
    return oneOf(
      () => ({position: this.point()}),
      () => ({position: this.point()}),
      () => ({rotation: pick(this.isSquare ? [0, 90, 180] : [0, 30, 45, 90, 200])}),
      () => ({scale: [pick([1, 2, 0.5, -1, 4]), pick([1, 1, 2, 0.5])]}),
      () => ({facing: pick(['north', 'east', 'south', 'west'])}),
      () => ({active: chance(0.6)}),
      () => ({visible: chance(0.6)}),
    );
  }

  /** Every reading of an entity that the game works out. */
  liveFields({components: types}) {
    const ofType = (type) => {
      const {live = [], outputs = []} = schemaOf[type];
      return [...live.map(({key}) => key), ...outputs.map(({name, by}) => (by ? `${name}:Enemy` : name))].map((key) => `${type}.${key}`);
    };
    return ['worldPosition', 'childCount', ...types.flatMap(ofType)];
  }

  reading() {
    const entity = this.entity(({live}) => live);
    return {entity: entity.name, field: this.random.pick(this.liveFields(entity))};
  }

  // Scripts

  steps(depth = 0) {
    const {pick, chance, several} = this.random;
    return several(1, depth ? 2 : 5, () => {
      const {action, keys = [], check} = pick(steps);
      const step = {action};
      for (const field of keys) if (field.required || chance(0.6)) step[field.key] = this.value(field, step);
      if (action === 'SET') step.field = pick(['position.x', 'rotation', 'scale.y', 'variables.count']);
      return check && depth < 2 ? {...step, then: this.steps(depth + 1)} : step;
    });
  }

  /** A statement that changes the game, or one that keeps what it reads, which so enters the hash. */
  luaStatement() {
    const {pick, chance, oneOf} = this.random;
    const entity = this.entity();
    const find = ({name}) => `Game.Find("${name}")`;
    const it = chance(0.2) ? 'self.entity' : find(entity);
    const assign = (owner, values) => Object.entries(values).map(([key, value]) => `${owner}.${key} = ${luaLiteral(value)}`).join('; ');
    const type = pick(entity.components) ?? 'Collider';
    const place = () => (chance(0.5) ? it : luaLiteral(this.point()));
    const what = () => luaLiteral(pick([type, entity.name, '*', {team: pick(vocabulary.team)}]));
    const read = () => `self.seen = show(${find(entity)}.${pick(this.liveFields(entity)).replace(/\.(\w+):(\w+)/, ':$1("$2")')})`;
    return oneOf(
      read,
      read,
      () => `self.seen = show(Game.FindAll("${pick([type, entity.name, '*'])}")) .. show(${it}.team)`,
      () => `self.seen = show(Game.Within(${place()}, ${pick([1, 3])}, ${what()})) .. show(Game.Nearest(${place()}, ${what()}))`,
      () => `local hit = Game.Ray(${place()}, ${place()}); self.seen = show(hit and hit.position)`,
      () => `if Game.Frame() < 8 then self.seen = show(Game.Path(${luaLiteral(this.point())}, ${luaLiteral(this.point())})) end`,
      () => `Game.SetTile(Game.FindAll("Tilemap")[1], Game.Frame() % 3, 1, "${pick(['#', '.'])}")`,
      () => `${it}.position.${pick(['x', 'y'])} = Game.Frame() % 24 / 4 - 3`,
      () => assign(it, this.placement()),
      () => assign(it, {name: pick(entityNames)}),
      () => `${it}.parent = ${chance(0.3) ? 'nil' : find(this.entity())}`,
      () => assign(`${find(entity)}.${type}`, this.properties(type, entity.name, 0.15)),
      () => `Game.Do(${find(entity)}, "${this.action(entity.name)}")`,
      () => `Game.Send("${pick(vocabulary.message)}", 1)`,
      () => `if Game.Frame() % 5 == 0 and #Game.FindAll("*") < 30 then Game.Spawn("${pick(this.prefabs)}", ${luaLiteral(this.point())}, ${it}) end`,
    );
  }

  luaFile() {
    const {pick, below, several} = this.random;
    const sometimes = () => {
      const period = pick([1, 3, 7, 20, 45]);
      return `  if Game.Frame() % ${period} == ${below(period)} then pcall(function() ${this.luaStatement()} end) end`;
    };
    return [
      'local script = {on = {}, hooks = {}, actions = {}}',
      'local function show(value)',
      '  local parts = {tostring(value)}',
      '  pcall(function() for index, item in ipairs(value) do parts[index] = tostring(item) end end)',
      '  pcall(function() parts[#parts + 1] = value.x .. " " .. value.y end)',
      '  return table.concat(parts, " ")',
      'end',
      ...['start', 'update', 'on.Ping', ...several(0, 2, () => pick(['hooks.touched', 'hooks.untouched', 'hooks.damaged']))].flatMap((name) => [
        `function script.${name}(self)`,
        ...several(name === 'update' ? 2 : 0, name === 'update' ? 6 : 2, sometimes),
        'end',
      ]),
      `function script.actions.Mark(self, with) self.mark = with pcall(function() ${this.luaStatement()} end) end`,
      'function script.hooks.moves(self)',
      `  return {{action = "Mark", with = ${pick(['(self.mark or 0) + 1', 'Game.Frame()', 'self.entity.position.x // 1'])}, ${pick(['', 'click = self.entity', 'press = "Fire"'])}}}`,
      'end',
      'return script',
    ].join('\n');
  }

  // Files

  /** A name and types of component that belong together. */
  outline(id) {
    const {pick, chance, several} = this.random;
    const first = pick(this.palette);
    const others = several(0, 3, () => pick(chance(0.6) ? (schemaOf[first].worksWith ?? this.palette) : this.palette));
    const name = id && chance(0.8) ? entityNames[(id - 1) % entityNames.length] : pick(entityNames);
    return {id, name, components: [...new Set([first, ...others])]};
  }

  /** The entity of an outline, as in a file. */
  fill({id, name, components: types}) {
    const placements = this.random.several(0, this.isSquare ? 1 : 2, () => this.placement());
    const filled = types.map((type) => ({type, ...this.properties(type, name, 0.3)}));
    return Object.assign({id, name, position: this.point(3), components: filled}, ...placements);
  }

  scene(outlines) {
    const {pick, chance} = this.random;
    this.entities = outlines;
    const entities = [];
    const placed = [];
    for (const entity of outlines.map((outline) => this.fill(outline))) {
      (placed.length && chance(0.4) ? (pick(placed).children ??= []) : entities).push(entity);
      placed.push(entity);
    }
    const scripts = Object.fromEntries(vocabulary.script.map((name) => [name, this.steps()]));
    return {format: 1, nextId: 100, entities, scripts, ...(chance(0.15) && {onTick: pick(vocabulary.script)})};
  }

  /** A project's `files` by path, and the arguments with which to `start` its game. */
  project() {
    const {below, pick, chance} = this.random;
    const outlines = (least, most) => this.random.several(least, most, (index) => this.outline(index + 1));
    const main = (this.entities = outlines(5, 12));
    const files = {'Tables/Things.csv': table};
    for (const name of ['Small', 'Large']) {
      const children = name === 'Large' ? [this.fill(this.outline())] : [];
      files[`Prefabs/${name}.prefab.json`] = {format: 1, entity: {...this.fill(this.outline()), children}};
      this.prefabs.push(name);
    }
    for (const name of vocabulary.lua) files[`Scripts/${name}.lua`] = this.luaFile();
    files['Other.scene.json'] = this.scene(outlines(3, 6));
    const {entities} = (files['Main.scene.json'] = this.scene(main));
    const limitsSeats = JSON.stringify(files).includes('Multiplayer');
    const players = pick([{}, {}, {}, {bot: 'random'}, limitsSeats ? {} : {seats: ['Player', 'Enemy']}]);
    if (players.seats) entities.push({id: 99, name: 'Seats', components: [{type: 'Multiplayer', teams: players.seats}]});
    return {files, start: {scene: 'Main', seed: 1 + below(100), fps: pick([60, 20, 10]), flags: chance(0.5) ? vocabulary.flag : [], ...players}};
  }

  // Calls

  act() {
    const {pick, below, oneOf} = this.random;
    const entity = this.entity();
    const press = () => ({type: 'press', action: pick(vocabulary.input), frames: 1 + below(30)});
    return oneOf(
      press,
      press,
      () => ({type: pick(['hold', 'release']), action: pick(vocabulary.input)}),
      () => ({type: pick(['click', 'point', 'walk']), position: this.point()}),
      () => ({type: pick(['click', 'point', 'walk']), entity: `#${entity.id}`}),
      () => ({type: 'drag', entity: `#${this.entity(({clickable}) => clickable).id}`, to: `#${entity.id}`}),
      () => ({type: 'do', entity: `#${entity.id}`, action: this.action(entity.name)}),
      () => ({type: 'send', message: pick(vocabulary.message), from: `#${entity.id}`}),
    );
  }

  /** An operation for scene_edit. */
  edit() {
    const {pick, chance, below, oneOf} = this.random;
    const target = this.entity();
    const entity = `#${target.id}`;
    const component = pick(target.components) ?? 'Collider';
    const added = pick(chance(0.5) ? (schemaOf[component].worksWith ?? this.palette) : this.palette);
    const parent = chance(0.3) ? '/' : `#${this.entity().id}`;
    const place = () => ({op: 'entity_update', entity, ...this.placement()});
    const set = () => ({op: 'component_set', entity, component, values: this.properties(component, target.name, 0.2)});
    const add = () => ({op: 'component_add', entity, component: added, values: this.properties(added, target.name, 0.3)});
    const renamed = pick(['team', 'message', 'kind']);
    return oneOf(
      ...[place, place, place, place, set, set, set, add, add],
      () => ({op: 'entity_update', entity, parent}),
      () => ({op: 'entity_update', entity, parent, index: 0}),
      () => ({op: 'entity_update', entity, name: pick(entityNames)}),
      () => ({op: 'component_set', entity, component, values: {[pick(schemaOf[component].properties).key]: null}}),
      () => ({op: 'component_remove', entity, component}),
      () => ({op: 'entity_create', parent, ...this.fill(this.outline())}),
      () => ({op: 'entity_create', parent, ...(chance(0.6) ? {copyOf: entity} : {prefab: pick(this.prefabs)})}),
      () => ({op: 'entity_delete', entity}),
      () => oneOf(
        () => ({op: 'tiles_set', entity: `#${this.entity(({type}) => type === 'Tilemap').id}`, at: [below(4), below(4)], rows: this.tiles()}),
        () => ({op: 'script_set', name: pick(vocabulary.script), steps: this.steps()}),
        () => ({op: 'scene_set', onTick: pick(vocabulary.script)}),
        () => ({op: 'rename', what: renamed, from: pick(vocabulary[renamed]), to: pick(vocabulary[renamed])}),
      ),
    );
  }

  /** A call that must leave the game as it is, as {tool, args}. */
  read(frame) {
    const {pick, below, oneOf} = this.random;
    const target = this.entity();
    const entity = `#${target.id}`;
    const everything = () => this.entities.slice(0, 12).flatMap((each) => this.liveFields(each).map((field) => ({entity: `#${each.id}`, field})));
    const [tool, args] = oneOf(
      () => ['entity_get', {entity}],
      () => ['game_read', {readings: ['idle', 'dialog', ...everything()].slice(0, 100)}],
      () => ['game_read', {readings: ['idle', 'dialog', ...everything()].slice(-100)}],
      () => ['game_read', {readings: [{entity, lua: `entity.${pick(this.liveFields(target)).split(':')[0]}`}]}],
      () => ['game_moves', {team: pick(vocabulary.team)}],
      () => ['entity_find', {team: pick(vocabulary.team), fields: ['worldPosition']}],
      () => ['screenshot', {width: 64, overlay: ['vectors', 'wires']}],
      () => ['game_explain', {entity, field: pick(this.liveFields(target))}],
      () => ['game_diff', {from: below(frame + 1)}],
      () => ['scene_edit', {ops: [this.edit(), this.edit()], dryRun: true}],
      () => ['scene_edit', {ops: [this.edit(), {op: 'entity_delete', entity: 'Nobody'}]}],
    );
    return {tool, args};
  }

  /** The moves of a trial (see cache_trials.js). Each `yield` gives that move's reply. */
  *moves(rounds, editShare = this.random.pick([0.1, 0.5, 0.9])) {
    const {pick, below, chance, several} = this.random;
    // Without caches, a frame costs the square of the number of entities.
    const mostEntities = 120;
    const until = [{lua: `#Game.FindAll("*") > ${mostEntities}`}];
    for (let round = 0; round < rounds; round++) {
      const {frame, entities} = yield {tool: 'state', isRead: true};
      if (!entities.length || entities.length > mostEntities) return;
      const typesOf = (entity) => entity.components.map(({type}) => type);
      this.entities = entities.map((entity) => ({id: entity.id, name: entity.name, components: typesOf(entity)}));
      const {moves = []} = yield {tool: 'game_moves', args: {}, isRead: true};

      for (let count = below(4); count--; ) {
        if (chance(editShare)) yield {tool: 'scene_edit', args: {ops: several(1, 2, () => this.edit())}};
        if (chance(0.4)) yield {...this.read(frame), isRead: true};
      }
      if (chance(0.2)) yield {upset: pick(['rewind', 'rewind', 'detour', 'detour', 'fork', 'restart']), frame: below(frame + 1)};
      const acts = several(0, 2, () => (moves.length && chance(0.6) ? pick(moves) : this.act()));
      const frames = pick([1, 2, 5, 12, 30, 60]);
      const {error} = yield {tool: 'game_step', args: {frames, acts, until}};
      if (error) yield {tool: 'game_step', args: {frames, until}};
    }
  }
}
