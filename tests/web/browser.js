// Headless Chromium on a server's inspector. The browser is $CHROMIUM, or else from the PATH: the
// headless shell, which takes a third less time, or chromium.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import {once} from 'node:events';
import net from 'node:net';
import {pipeline} from 'node:stream';
import {chromium} from 'playwright-core';
import {eventually} from '../support/harness.js';
import {isOwnPort} from '../support/ports.js';

/** One connection of a SOCKS5 proxy (RFC 1928) that reaches only the test's own servers. */
async function relay(browser) {
  await once(browser, 'data');
  browser.write(Buffer.from([5, 0])); // no authentication
  const [request] = await once(browser, 'data');
  // Chromium sends every host as a name, even an address.
  const [host, port] = [request.subarray(5, -2).toString(), request.readUInt16BE(request.length - 2)];
  const reply = (status) => Buffer.from([5, status, 0, 1, 0, 0, 0, 0, 0, 0]);
  if (!isOwnPort(host, port)) return void browser.end(reply(2)); // not allowed
  browser.write(reply(0));
  pipeline(browser, net.connect({host, port, noDelay: true}), browser, () => {});
}

/** Starts that proxy, and returns its port. */
export async function startProxy() {
  const proxy = net.createServer({noDelay: true}, (socket) =>
    relay(socket.on('error', () => {})).catch(() => socket.destroy()),
  );
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
  return proxy.address().port;
}

export async function launchBrowser() {
  const throughProxy = [
    `--proxy-server=socks5://127.0.0.1:${await startProxy()}`,
    '--proxy-bypass-list=<-loopback>',
  ];
  const find = 'command -v chromium-headless-shell || command -v chromium';
  const executablePath = process.env.CHROMIUM ?? execFileSync('sh', ['-c', find]).toString().trim();
  return chromium.launch({executablePath, args: ['--disable-gpu', '--disable-quic', ...throughProxy]});
}

/** The page, with what tests often ask of it. Any error in the page fails `close`. */
export class Inspector {
  errors = [];

  constructor(page, server) {
    Object.assign(this, {page, server, canvas: page.getByLabel('View', {exact: true})});
    page.on('pageerror', (error) => this.errors.push(error.stack));
    page.on('dialog', (dialog) => this.#answer(dialog));
  }

  #answer = (dialog) => this.errors.push(`a dialog opened: ${dialog.message()}`);

  /** Does something after which the page asks a question, answers that, and returns its words. */
  async asks(action, isAgreed) {
    const unexpected = this.#answer;
    const asked = new Promise((resolve) => {
      this.#answer = (dialog) => dialog[isAgreed ? 'accept' : 'dismiss']().then(() => resolve(dialog.message()));
    });
    const [words] = await Promise.all([asked, action()]);
    this.#answer = unexpected;
    return words;
  }

  notice(words) {
    return this.page.locator('#notices').getByText(words).first().waitFor();
  }

  static async open(browser, server, viewport = {width: 1100, height: 700}) {
    const inspector = new Inspector(await browser.newPage({viewport}), server);
    await inspector.page.goto((await server.call('project_info')).inspector);
    return inspector;
  }

  async close() {
    await this.page.close();
    assert.deepEqual(this.errors, []);
  }

  /** Opens a scene as a person would, and waits for its view. */
  async show(scene) {
    await this.page.getByLabel('Scene or run').selectOption(JSON.stringify({scene}));
    await this.page.waitForFunction((scene) => document.title.startsWith(`${scene} `), scene);
  }

  /** What is open, in the form that tools take. A new run shows only once the page has listed it. */
  async target() {
    return JSON.parse(await eventually(() => this.page.getByLabel('Scene or run').inputValue()));
  }

  row(name) {
    return this.page.getByRole('treeitem').getByText(name, {exact: true});
  }

  button(name) {
    return this.page.getByRole('button', {name, exact: true});
  }

  field(label) {
    return this.page.locator('#properties').getByLabel(label, {exact: true});
  }

  async type(label, text) {
    await this.field(label).fill(text);
    await this.field(label).press('Enter');
  }

  /** Presses Play, and returns the run's handle once it plays. */
  async play() {
    await this.button('Play').click();
    await this.button('Pause').waitFor();
    await this.page
      .locator('#toolbar option:checked')
      .filter({hasText: 'run'})
      .waitFor({state: 'attached'});
    return (await this.target()).run;
  }

  /** Where the middle of an entity is on the page, in the game's own view, moved by some units. */
  async pointOf(name, [across, down] = [0, 0]) {
    const {scene, run} = await this.target();
    const {x, y, width, height} = await this.canvas.boundingBox();
    const size = `width=${Math.round(width)}&height=${Math.round(height)}`;
    const {area, entities} = await this.server.resource(
      `diorama://draw/${run ? 'run' : 'scene'}/${run ?? scene}?${size}`,
    );
    const {box} = entities.findLast((entity) => entity.name === name);
    const scale = width / area[2];
    return [
      x + (box[0] + box[2] / 2 + across - area[0]) * scale,
      y + (box[1] + box[3] / 2 + down - area[1]) * scale,
    ];
  }

  async drag(from, to) {
    const {mouse} = this.page;
    await mouse.move(...from);
    await mouse.down();
    await mouse.move(...to, {steps: 3});
    await mouse.up();
  }

  /** The canvas's red, green and blue at a point of the page. */
  colorAt(point) {
    return this.canvas.evaluate((canvas, [x, y]) => {
      const {left, top} = canvas.getBoundingClientRect();
      return canvas
        .getContext('2d')
        .getImageData(x - left, y - top, 1, 1)
        .data.slice(0, 3)
        .join();
    }, point);
  }
}
