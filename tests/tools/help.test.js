import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {root, shareServer} from '../support/harness.js';

const server = shareServer();

test('help_and_its_resources_are_the_pages_of_the_manual', async () => {
  for (const topic of (await server.call('help')).topics) {
    const page = fs.readFileSync(path.join(root, `docs/${topic}.md`), 'utf8');
    assert.equal(await server.resource(`diorama://help/${topic}`), page);
    let text = '';
    for (let cursor = null; cursor !== undefined; ) {
      const reply = await server.call('help', {topic: topic.toUpperCase(), cursor});
      text += reply.text;
      cursor = reply.nextCursor;
    }
    assert.equal(text, page);
  }
});

test('help_finds_a_heading_and_proposes_a_near_topic', async () => {
  const {text} = await server.call('help', {topic: 'numbers'});
  assert.deepEqual(text.match(/^#+ .*/gm), ['## Numbers']);
  const {code, choices} = await server.fails('help', {topic: 'tabels'});
  assert.deepEqual([code, choices[0]], ['not_found', 'tables']);
});

test('help_goes_by_whole_words_and_sends_a_component_on', async () => {
  const title = async (topic) => (await server.call('help', {topic})).text.split('\n')[0];
  assert.deepEqual([await title('script steps'), await title('the Lua API'), await title('recipes')], ['# Steps', '# Lua scripts', '# Recipes']);
  assert.deepEqual([await title('legend'), await title('animation'), await title('camera')], ['## Characters and the legend', '## Clips: animation', '## The camera']);
  assert.equal((await server.fails('help', {topic: 'zz'})).code, 'not_found');
  assert.match((await server.fails('help', {topic: 'PlayZone'})).message, /component_describe/);
});

test('help_offers_the_tutorial_first_in_one_reply', async () => {
  assert.equal((await server.call('help')).topics[0], 'tutorial');
  assert.equal((await server.call('help', {topic: 'tutorial'})).nextCursor, undefined);
});

test('a_brief_page_begins_with_its_example_and_names_sections_that_can_be_had', async () => {
  for (const topic of (await server.call('help')).topics) {
    const [full, {text, sections = [], nextCursor}] = [await server.call('help', {topic}), await server.call('help', {topic, brief: true})];
    assert.deepEqual([topic, text.length < 4500, nextCursor], [topic, true, undefined]);
    if (sections.length && full.text.includes('```')) assert.match(text, /^# .*\n\n(.+\n)*\n?```/, topic);
    for (const section of sections) assert.ok(full.text.includes((await server.call('help', {topic: `${topic}#${section}`})).text), section);
  }
});

test('a_query_gives_the_few_paragraphs_that_fit', async () => {
  for (const [query, fact] of [
    ['jumping in the air', 'airJumps'],
    ['How do I make a one-way platform?', 'oneWay'],
    ['mouse position in lua', 'Game.Pointer'],
    ['itch.io', '.zip'],
    ['tune tempo', 'beats a minute'],
    ['next level', 'LoadScene'],
    ['COYOTE', 'coyoteTime'],
  ]) {
    const {text} = await server.call('help', {query, brief: true});
    assert.ok(text.includes(fact) && text.length < 2000, `${query}: ${text}`);
  }
  assert.match((await server.call('help', {query: 'seed', topic: 'sound'})).text, /^(?!.*## (?!sound))## sound/s);
  assert.equal((await server.call('help', {query: 'xylophone'})).total, 0);
  assert.equal((await server.fails('help', {query: '?!'})).code, 'invalid_argument');
});
