// What the pages take for granted, and what their words say of their examples.
//
//   files          that the reader is taken to have, besides the example project
//   isFromNothing  the page starts in an empty folder, and its calls write its files
//   isLong         it plays or searches too much for a slow build
//   cast, beside   entities in the scene of each example, and components beside an example's own
//   outcomes       by words of an example: a check of the game that it is played in
//   special        by words of an example: what is done with it, where the usual can't be
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {spawnSync} from 'node:child_process';
import {makeSheet, packed} from '../project/aseprite_files.js';
import * as ldtk from '../project/ldtk_projects.js';
import {csv, layer, makePng, tileset, tmx} from '../project/tiled_maps.js';
import {blockFont} from '../support/fonts.js';
import {makeProject, root} from '../support/harness.js';
import {assertShows} from './examples.js';

const entity = (name, components = {}, position = [0, 0]) => ({name, position, components});
const places = (...names) => names.map((name, i) => entity(name, {Geometry: {}}, [10 + 3 * i, 10]));
const hero = entity('Hero', {Player: {}, Health: {max: 9}}, [-5, 0]);
const prefabs = (...names) => Object.fromEntries(names.map((name) => [`Prefabs/${name}.prefab.json`, {name}]));
const strip = (frames) => ({palette: {g: '#00AA00'}, frames: Array(frames).fill(['g'])});
const click = (entity) => ({type: 'click', entity});

/** An outcome: after the act and three seconds, the field has this value. */
const leadsTo = (act, [entity, field], value) => async (game) => {
  await game.step({seconds: 3, acts: [act]});
  assert.deepEqual(await game.read(entity, field), value);
};

const sends = (act, name) => async (game) => {
  await game.step({seconds: 3, acts: [act]});
  assert.equal((await game.events({type: 'message', name})).length, 1);
};

const isPartOf = (file) => (text) => {
  const [shown, whole] = [JSON.parse(text), JSON.parse(fs.readFileSync(path.join(root, file)))];
  for (const [key, value] of Object.entries(shown)) {
    const namesakes = () => value.map((item) => whole[key].find((each) => (item.key ?? item.name ?? item) === (each.key ?? each.name ?? each)));
    assertShows(value, Array.isArray(value) ? namesakes() : whole[key]);
  }
};

/** Commands that install, build or test the program are not run: the scripts that they name must be there. */
function namesScripts(text) {
  for (const [name] of text.matchAll(/\b(scripts|tests)\/[\w/.-]+/g)) assert.ok(fs.existsSync(path.join(root, name)), name);
}

/** A map that the player comes to with this warp state. */
const mapFrom = (string) => ({
  entities: [hero],
  onLoad: 'load',
  scripts: {load: [{action: 'CHECK_WARP_STATE', string, then: [{action: 'SET_PLAYER_CONTROL', bool_value: true}]}]},
});

export const settings = {
  README: {
    isLong: true,
    special: {
      'scripts/run ': namesScripts,
      mcpServers: (text) => namesScripts(JSON.parse(text).mcpServers.diorama.command),
    },
  },
  installing: {special: {'meson install': namesScripts, 'dpkg-buildpackage': () => assert.ok(fs.existsSync(`${root}/debian/rules`))}},
  testing: {
    special: {
      'scripts/': namesScripts,
      shareServer(text) {
        const imports = `import assert from 'node:assert/strict'; import {test} from 'node:test'; import {shareServer} from '${root}tests/support/harness.js';`;
        const file = path.join(makeProject({'example.mjs': imports + text}), 'example.mjs');
        const {status, stdout} = spawnSync(process.execPath, [file], {encoding: 'utf8'});
        assert.equal(status, 0, stdout);
      },
    },
  },
  'adding-a-component': {special: {Timer: isPartOf('schema/components/core/Timer.json')}},
  'adding-a-tool': {special: {Deletes: isPartOf('schema/tools/entity_delete.json')}},
  export: {special: {'diorama.ready': () => {}}}, // needs a browser, so tests/web/export.test.js runs it

  quickstart: {isFromNothing: true, flags: ['--brief']},
  tutorial: {isFromNothing: true},
  playtests: {isLong: true},
  solving: {isLong: true},
  recipes: {
    outcomes: {
      Victory: leadsTo({type: 'press', action: 'EndTurn'}, ['Victory', 'open'], true),
      Ace: leadsTo({type: 'drag', entity: 'Ace', to: 'Table', after: 'idle'}, ['Table', 'played'], 1),
      Gate: leadsTo({type: 'walk', entity: 'Gate'}, ['Hero', 'position'], [20, 0]),
    },
  },
  finishing: {
    cast: [entity('Clock', {Timer: {message: 'Won'}})],
    outcomes: {
      async Title(game) {
        const watch = ['Title', 'Ending'].map((entity) => ({entity, field: 'open'}));
        assert.deepEqual((await game.step({seconds: 3, watch})).values, [true, false]);
        assert.deepEqual((await game.step({seconds: 3, watch, acts: [click('Play')]})).values, [false, true]);
      },
    },
  },
  'scene-files': {
    files: {
      'Prefabs/Orc.prefab.json': {
        id: 1,
        name: 'Orc',
        components: [{type: 'Health'}, {type: 'Patrol'}, {type: 'Trigger'}, {type: 'Trigger'}],
        children: [{id: 2, name: 'Label'}, {id: 3, name: 'Club'}],
      },
    },
  },

  'turns-and-triggers': {
    cast: [entity('Boss', {Health: {max: 5}}), entity('Lever', {Switch: {}})],
    beside: [{type: 'Panel'}],
    outcomes: {RedTurn: leadsTo({type: 'send', message: 'RedTurn'}, ['Boss', 'Health.current'], 3)},
  },
  'card-games': {beside: [{type: 'PlayZone'}]},
  lua: {
    files: {'Scripts/Grid.lua': 'return {}'},
    cast: [hero, entity('Turns', {TurnOrder: {}})],
    outcomes: {
      Enrage: leadsTo({type: 'do', entity: 'Example', action: 'Enrage', with: 2}, ['Example', 'Script.values.rage'], 2),
      Paddle: leadsTo({type: 'point', position: [2, 1]}, ['Example', 'position.x'], 2),
    },
  },
  'lua-space': {
    cast: [entity('Map', {Tilemap: {tiles: ['......', '......', '....#.']}}), entity('Exit', {}, [5.5, 2.5]), entity('Imp', {Team: {name: 'Enemy'}, Health: {max: 3}}, [3, 1])],
    outcomes: {Zap: leadsTo({type: 'do', entity: 'Example', action: 'Zap'}, ['Imp', 'Health.current'], 1)},
  },
  scripts: {
    files: {'Cellar.scene.json': mapFrom('from_above')},
    cast: [hero, entity('Stairs', {Geometry: {}})],
    outcomes: {
      Stairs: leadsTo({type: 'walk', entity: 'Stairs'}, ['scene'], 'Cellar'),
      Odile: sends({type: 'choose', choice: 'Yes, please', at: 1}, 'Sold'),
    },
  },
  doors: {
    files: {'Bakery.scene.json': {entities: [hero, ...places('Mat')]}, 'Shop.scene.json': mapFrom('from_street'), 'Forest.scene.json': mapFrom('from_town')},
    cast: [hero, ...places('Trapdoor', 'Shop Door', 'Cellar Floor', 'Mat', 'Horizon', 'Edge', 'Clearing', 'Cottage Door')],
  },

  tilemaps: {files: {...prefabs('Hero', 'Crate', 'Goal'), 'Assets/Maps/trees.png': makePng(18, 34), 'Assets/ground.sprite.json': strip(16)}},
  tiled: {files: {'Maps/sheet.png': makePng(16, 16), 'Maps/cave.tmx': tmx(1, 1, tileset() + layer(1, 1, csv([1])))}},
  ldtk: {files: {'Maps/sheet.png': makePng(16, 16), 'Maps/caves.ldtk': ldtk.project([ldtk.level('Level_0', [ldtk.entities(ldtk.entity('Mob', [4, 4]))])])}},
  movement: {
    files: prefabs('Arrow'),
    cast: [entity('Imp', {Team: {name: 'Enemy'}, Health: {}}, [20, 0])],
    outcomes: {Exit: sends({type: 'walk', entity: 'Exit'}, 'Out')},
  },
  platformers: {files: {'Level2.scene.json': {}}},
  physics: {
    outcomes: {
      async Crate(game) {
        await game.step(120);
        assert.ok((await game.read('Crate', 'position.x')) > 4);
      },
    },
  },

  pictures: {
    files: {'Assets/hills.sprite.json': strip(1), 'Assets/packed.png': packed, 'Assets/beetle.json': makeSheet([{name: 'walk', from: 0, to: 2, direction: 'forward'}])},
  },
  effects: {cast: [hero], beside: [{type: 'Sprite'}]},
  menus: {files: {'Assets/Fonts/title.ttf': blockFont('A')}, outcomes: {Shop: leadsTo({type: 'press', action: 'Interact'}, ['Title', 'open'], false)}},
};
