// One scene, with its name filled in for every call.
export class Scene {
  constructor(server, contents = [], name = server.makeScene(contents)) {
    Object.assign(this, {server, name, path: `${name}.scene.json`});
  }

  call(tool, args) {
    return this.server.call(tool, {scene: this.name, ...args});
  }

  fails(tool, args) {
    return this.server.fails(tool, {scene: this.name, ...args});
  }

  edit(...ops) {
    return this.call('scene_edit', {ops});
  }

  set(entity, component, values) {
    return this.call('component_set', {entity, component, values});
  }

  async get(entity) {
    return (await this.call('entity_get', {entity})).entity;
  }

  /** The entity's nth component of a type. */
  async component(entity, type, nth = 0) {
    return (await this.get(entity)).components.filter((component) => component.type === type)[nth];
  }

  /** The names of the entities at the top, or inside one. */
  async names(entity) {
    return (await this.call('scene_tree', {entity})).entities.map(({name}) => name);
  }

  /** What a save would write, parsed. */
  edited() {
    return this.server.resource(`diorama://scenes/${this.name}`);
  }

  /** Saves it, and returns the text of its file. */
  async save() {
    await this.call('scene_save');
    return this.server.readFile(this.path);
  }

  write(contents) {
    this.server.writeFiles({[this.path]: Array.isArray(contents) ? {entities: contents} : contents});
  }

  async info() {
    return (await this.server.call('project_info')).scenes.find(({name}) => name === this.name);
  }
}

/** Seeded whole numbers below a bound (mulberry32). */
export function seeded(seed) {
  return (bound) => {
    seed = (seed + 0x6d2b79f5) | 0;
    let bits = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    bits = (bits + Math.imul(bits ^ (bits >>> 7), 61 | bits)) ^ bits;
    return ((bits ^ (bits >>> 14)) >>> 0) % bound;
  };
}
