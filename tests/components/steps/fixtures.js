// Short ways to write step scripts and the things that they name.
export const PLAYER = '%PLAYER%';

export const hero = (position = [0, 0], speed = 4) => ({
  name: 'Hero',
  position,
  components: [{type: 'Player', speed}],
});
export const shape = (name, position, values = {}) => ({name, position, components: [{type: 'Geometry', ...values}]});
export const point = (name, position) => shape(name, position, {shape: 'Point'});
export const actor = (name, position, slots) => ({name, position, components: [{type: 'ScriptSlots', ...slots}]});

export const press = (action, more = {}) => ({type: 'press', action, ...more});
export const hold = (action) => ({type: 'hold', action});
export const choose = (choice) => ({type: 'choose', choice});
export const is = (field, value) => ({field, value});

export const run = (script) => ({action: 'RUN_SCRIPT', script});
export const copy = (script) => ({action: 'COPY_SCRIPT', script});
export const send = (message) => ({action: 'SEND', message});
export const delay = (duration) => ({action: 'NON_BLOCKING_DELAY', duration});
export const load = (map) => ({action: 'LOAD_MAP', map});
export const warp = (string) => ({action: 'SET_WARP_STATE', string});
export const control = (bool_value) => ({action: 'SET_PLAYER_CONTROL', bool_value});
export const say = (text, more = {}) => ({action: 'SHOW_DIALOG', text, ...more});
export const add = (variable, value = 1) => ({action: 'MUTATE_VARIABLE', variable, operation: 'ADD', value});
export const setTick = (entity, script) => ({action: 'SET_ENTITY_TICK_SCRIPT', entity, script});
export const teleport = (entity, geometry) => ({action: 'TELEPORT_ENTITY_TO_GEOMETRY', entity, geometry});
export const walk = (entity, geometry, duration) => ({action: 'WALK_ENTITY_TO_GEOMETRY', entity, geometry, duration});
export const watch = (geometry, success_script) => ({
  action: 'CHECK_IF_ENTITY_IS_IN_GEOMETRY',
  entity: PLAYER,
  geometry,
  success_script,
});
export const ifWarp = (string, success_script) => ({action: 'CHECK_WARP_STATE', string, success_script});
