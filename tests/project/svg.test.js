// SVG pictures, judged by their pixels and by what a browser is given.
import assert from 'node:assert/strict';
import path from 'node:path';
import {test} from 'node:test';
import {shareServer} from '../support/harness.js';
import {camera, imageOf, lettersOf, unitsShown} from '../support/pictures.js';
import {makePng} from './tiled_maps.js';

const blue = makePng(2, 2, () => [0, 0, 255, 255]);
const server = shareServer({files: {'Assets/blue.png': blue, 'Assets/blue.css': 'rect {fill: blue}', 'Assets/blue.xml': '<rect width="2" height="1" fill="blue"/>'}});
const halves = '<rect width="1" height="1" fill="red"/><rect x="1" width="1" height="1" fill="lime"/>';
const svg = (inside, attributes = 'viewBox="0 0 2 1"') => `<svg ${attributes}>${inside}</svg>`;
const upload = (text) => ({path: 'Assets/a.svg', text});
const sceneOf = (values, position = [1, 0.5]) => server.makeScene([camera, {name: 'It', position, components: [{type: 'Sprite', image: 'a.svg', size: [2, 1], ...values}]}]);
const shown = async (values) => (await unitsShown(server, {scene: sceneOf(values)}, 2, 1))[0];
const write = async (text) => (await server.call('asset_write', upload(text))).warnings;

test('an_svg_is_sharp_at_any_zoom', async () => {
  assert.deepEqual(await write(svg(halves)), []);
  for (const width of [16, 1600, 160000]) {
    const rows = lettersOf(imageOf(await server.result('screenshot', {scene: sceneOf({size: [width, width]}, [8, 4.5]), width: 160})));
    assert.deepEqual(new Set(rows), new Set(['r'.repeat(80) + 'g'.repeat(80)]), `${width} units`);
  }
});

test('an_svg_is_cut_flipped_and_tinted_like_any_picture', async () => {
  await write(svg(halves, 'width="2px" height="1"'));
  const all = [{columns: 2, frame: 1}, {flipX: true}, {tint: '#FF0000'}, {transparent: '#FF0000'}];
  for (const [index, values] of all.entries()) assert.equal(await shown(values), ['gg', 'gr', 'rk', 'kg'][index]);
  const scene = server.makeScene([camera, {name: 'Map', components: [{type: 'Tilemap', image: 'a.svg', columns: 2, tiles: ['212']}]}]);
  assert.deepEqual(await unitsShown(server, {scene}, 3, 1), ['grg']);
});

test('its_size_comes_from_its_lengths_or_its_view_box', async () => {
  for (const [attributes, size] of [['width="1in" height="12pt"', [96, 16]], ['viewBox="-5,-5,30,10" width="100%"', [30, 10]], ['viewBox="0 0 3 1" height="20"', [60, 20]]]) {
    await write(svg('', attributes));
    const {width, height} = await server.call('asset_read', {path: 'Assets/a.svg', preview: true});
    assert.deepEqual([width, height], size);
  }
});

test('what_editors_add_is_no_problem', async () => {
  const saved = `<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE svg [<!ENTITY ink "red">]><svg:svg xmlns:svg="http://www.w3.org/2000/svg" viewBox="0 0 2 1" editor:version="1">
    <svg:title>A &amp; B</svg:title><editor:view/><svg:style><![CDATA[svg > .a {fill: lime}]]></svg:style><svg:rect id="r" width="1" height="1" fill="&ink;"/>
    <svg:use xlink:href="#r"/><svg:rect class="a" x="1" width="1" height="1"/></svg:svg>`;
  assert.deepEqual([await write(saved), await shown()], [[], 'rg']);
  assert.deepEqual([await write(svg(`<image width="2" height="2" href="data:image/png;base64,${blue.toString('base64')}"/>`)), await shown()], [[], 'bb']);
});

test('scripts_and_other_files_are_left_out_for_both_painters', async () => {
  const beside = (name) => path.join(server.folder, 'Assets', name);
  for (const [text, named] of [
    [svg(`${halves}<script>blue()</script>`), 'script'],
    [svg(halves, 'viewBox="0 0 2 1" onload="blue()"'), 'onload'],
    [svg(`${halves}<foreignObject><p>blue</p></foreignObject>`), 'foreignObject'],
    [svg(`<g><set attributeName="fill" to="blue"/></g>${halves}`), 'set'],
    [svg(`${halves}<image width="2" height="2" href="blue.png"/>`), 'blue.png'],
    [svg(`${halves}<image width="2" height="2" xlink:href="file://${beside('blue.png')}"/>`), 'file:'],
    [svg(`${halves}<image width="2" height="2" href="data:image/svg+xml,blue"/>`), 'data:'],
    [svg(`${halves}<xi:include href="blue.xml"/>`), 'xi:include'],
    [svg(`<style>@import "blue.css";</style>${halves}`), 'style'],
    [svg(`<g style="fill: URL( 'blue.svg#a')">${halves}</g>`), 'style'],
    [`<!DOCTYPE svg [<!ENTITY more SYSTEM "blue.xml">]>${svg(`${halves}&more;`)}`, 'blue.xml'],
  ]) {
    assert.match((await write(text)).join(), new RegExp(`line 1, column \\d+: the [a-z ]+ "${named}.* is left out`));
    assert.equal(await shown(), 'rg');
    assert.doesNotMatch((await server.resource('diorama://media/a.svg')).toString(), /blue/);
  }
});

test('a_mistake_is_refused_with_its_place', async () => {
  for (const [text, message] of [
    [svg('\n<g>\n'), /a.svg: line 3, column 3: broken XML: mismatched tag/],
    ['<html/>', /starts with <html>/],
    [svg('', 'viewBox="0 0 2"'), /viewBox of four numbers/],
  ])
    assert.match((await server.fails('asset_write', upload(text))).message, message);
  server.writeFiles({'Assets/bad.svg': svg('<g>')});
  assert.match((await server.call('scene_check', {scene: sceneOf({image: 'bad.svg'})})).problems[0].message, /line 1, column \d+: broken XML/);
});

test('what_expands_past_the_limits_is_refused', async () => {
  const levels = (make) => Array.from({length: 9}, (_, level) => make(level)).join('');
  const vast = Buffer.from(blue).fill(32, 18, 19).fill(32, 22, 23);
  for (const text of [
    svg(levels((level) => `<g id="n${level + 1}">${`<use href="#n${level}"/>`.repeat(10)}</g>`)),
    svg(levels((level) => `<pattern id="n${level + 1}"><g fill="url(#n${level})">${'<rect/>'.repeat(10)}</g></pattern>`)),
    svg(levels((level) => `<marker id="n${level + 1}"><path marker-mid="url(#n${level})" d="M0 0${' 1 1'.repeat(10)}"/></marker>`)),
    svg('<g id="self"><use href="#self"/><use href="#self"/></g>'),
    svg(`<filter id="f">${'<feGaussianBlur/>'.repeat(600)}</filter>`),
    svg('<feTurbulence numOctaves="999"/>'),
    svg('<g>'.repeat(200) + '</g>'.repeat(200)),
    svg('<g/>'.repeat(60000)),
    svg(' '.repeat(5 << 20)),
    svg('', 'width="1e6" height="1"'),
    svg(`<image href="data:image/png;base64,${vast.toString('base64')}"/>`),
    `<!DOCTYPE svg [<!ENTITY n0 "${'ha'.repeat(500)}">${levels((level) => `<!ENTITY n${level + 1} "${`&n${level};`.repeat(10)}">`)}]>${svg('<text>&n9;</text>')}`,
  ])
    assert.equal((await server.fails('asset_write', upload(text))).code, 'limit', text.slice(0, 80));
});
