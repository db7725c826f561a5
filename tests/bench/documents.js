// Open, Save and Edit.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

import {makeProject, root, startServer} from '../support/harness.js';
import {cost, interleave, memoryOf, ROUNDS, saving, timed} from './measure.js';
import {patrols} from './scenes.js';

/** A project whose scene Big is in canonical form. */
export async function makeBigProject(entities) {
  const server = await startServer({files: {'Big.scene.json': {entities}}});
  await server.call('scene_save', {scene: 'Big', force: true});
  await server.stop();
  return {'Big.scene.json': server.readFile('Big.scene.json')};
}

/** In a new server. The sum is of the positions in what it saved. */
export async function openAndSave(files) {
  const server = await startServer({files});
  const open = await timed(() => server.call('entity_get', {scene: 'Big', entity: 'P0'}));
  const memory = memoryOf(server.child.pid, 'VmHWM');
  await server.call('component_set', {scene: 'Big', entity: 'P0', component: 'Patrol', values: {speed: 4}});
  const save = await timed(() => server.call('scene_save', {scene: 'Big'}));
  await server.stop();
  const sum = JSON.parse(server.readFile('Big.scene.json')).entities.reduce((total, {position: [x, y] = [0, 0]}) => total + x + y, 0);
  fs.rmSync(server.folder, {recursive: true});
  return {open, save, memory, sum};
}

function makeGodotProject(entities) {
  const nodes = entities.map(
    ({name, position, components: [patrol]}) =>
      `[node name="${name}" type="Node2D" parent="."]\nposition = Vector2( ${position.join(', ')} )\n` +
      `script = ExtResource( 1 )\npoints = [ Vector2( ${patrol.points[0].join(', ')} ) ]\nspeed = ${patrol.speed}\n`,
  );
  const head = '[gd_scene load_steps=2 format=2]\n\n[ext_resource path="res://patrol.gd" type="Script" id=1]\n\n[node name="Big" type="Node2D"]\n';
  const folder = makeProject({'project.godot': 'config_version=4\n', 'big.tscn': [head, ...nodes].join('\n')});
  fs.cpSync(path.join(root, 'tests/bench/peers/godot'), folder, {recursive: true});
  return folder;
}

export async function files() {
  const entities = patrols(100_000);
  const [project, godot] = [await makeBigProject(entities), makeGodotProject(entities)];
  const [ours, peer] = await interleave(
    [
      () => openAndSave(project),
      () => {
        spawnSync('godot3-server', ['--path', godot, '--script', 'open_and_save.gd'], {stdio: 'ignore', env: {...process.env, HOME: godot}});
        return JSON.parse(fs.readFileSync(path.join(godot, 'result.json'), 'utf8'));
      },
    ],
    Math.min(ROUNDS, 3),
  );
  assert.equal(ours.sum, peer.sum, 'the sums of positions differ');
  return [
    saving('Open', ours.open, peer.open, 's', 3),
    saving('Open, peak memory', ours.memory, peer.memory, 'MiB', 1),
    saving('Save', ours.save, peer.save, 's', 30),
  ];
}

export async function edit() {
  const calls = 1000;
  const server = await startServer();
  const side = (count) => {
    const scene = server.makeScene(patrols(count));
    const each = async (tool, args) => {
      await server.call('entity_get', {scene, entity: 'P0'});
      const seconds = await timed(async () => {
        for (let i = 0; i < calls; i++) await server.call(tool, {scene, ...args(`P${(i * 7919) % count}`, i)});
      });
      return (seconds / calls) * 1e6;
    };
    return async () => ({
      component_set: await each('component_set', (entity, i) => ({entity, component: 'Patrol', values: {speed: 5 + i}})),
      entity_get: await each('entity_get', (entity) => ({entity})),
      scene_undo: await each('scene_undo', () => ({})),
    });
  };
  const [big, small] = await interleave([side(100_000), side(100)]);
  await server.stop();
  return Object.keys(big).map((tool) => cost(`Edit: ${tool}`, big[tool], small[tool], 'µs', 1.5));
}
