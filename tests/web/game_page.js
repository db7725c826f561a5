// An exported page in Chromium, with what tests often ask of it.
import assert from 'node:assert/strict';
import {pathToFileURL} from 'node:url';
import {eventually} from '../support/harness.js';

export class GamePage {
  /** Errors in the page, and whatever it asked of a network. Any fails the test. */
  faults = [];

  /** `frame` is the Playwright page or frame that has the game. */
  constructor(page) {
    this.page = this.frame = page;
    page.on('pageerror', (error) => this.faults.push(error.stack));
    page.on('request', (request) => /^(file|data|blob):/.test(request.url()) || this.faults.push(request.url()));
  }

  /** Opens the file in a browser profile of its own, which ends with the test. */
  static async open(browser, context, file, options = {}) {
    const profile = await browser.newContext({viewport: {width: 640, height: 392}, ...options});
    const game = new GamePage(await profile.newPage());
    context.after(async () => {
      await profile.close();
      assert.deepEqual(game.faults, []);
    });
    if (file) await game.load(file);
    return game;
  }

  async load(file) {
    await this.page.goto(pathToFileURL(file).href);
    await this.frame.evaluate(() => window.diorama.ready);
  }

  /** Calls a function of `window.diorama`. */
  call(name, ...args) {
    return this.frame.evaluate(([name, args]) => window.diorama[name](...args), [name, args]);
  }

  async read(entity, field) {
    return (await this.call('read', [field ? {entity, field} : {field: entity}]))[0];
  }

  until(entity, field, fits) {
    return eventually(async () => fits(await this.read(entity, field)));
  }

  button(name) {
    return this.frame.getByRole('button', {name, exact: true});
  }

  /** Where a point of the world is on the page, under a Camera of that size at the origin. */
  async pointAt([x, y], size) {
    const box = await this.frame.getByLabel('View').boundingBox();
    const scale = Math.min(box.height, (box.width * 9) / 16) / (2 * size);
    return [box.x + box.width / 2 + x * scale, box.y + box.height / 2 + y * scale];
  }

  /** The red, green and blue at the middle of the view. */
  middleColor() {
    return this.frame.getByLabel('View').evaluate((canvas) => canvas.getContext('2d').getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data.slice(0, 3).join());
  }
}
