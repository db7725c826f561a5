// The template Versus, as each of its seats sees it.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {shareServer} from '../support/harness.js';

const server = shareServer();

test('each_seat_has_its_own_hand_and_labels_at_the_bottom', async () => {
  await server.call('scene_create', {scene: 'Versus', template: 'Versus'});
  const {seats} = (await server.play('Versus', {seats: ['Blue', 'Red']})).started;
  for (const [team, other] of [['Blue', 'Red'], ['Red', 'Blue']]) {
    const {entities, items} = await server.resource(`diorama://draw/run/${seats[team]}`);
    const drawn = (name) => entities.find((entity) => entity.name === name);
    assert.deepEqual([team, other].map((side) => drawn(`${side} Hand`).position[1].toFixed(3)), ['3.800', '-5.200']);
    const labels = items.filter(({text}) => text?.endsWith(' here'));
    assert.deepEqual(labels.map(({entity}) => entity), ['Creatures', 'Spells'].map((zone) => drawn(`${team} ${zone}`).id));
    assert.ok(labels.every(({transform}) => transform[3] === 1), 'the words are upright');
  }
});
