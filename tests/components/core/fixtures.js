// Short ways to test the components of one entity, which is named "It".

export const playOne = (server, ...components) => server.play([{name: 'It', components}]);
export const on = (action, value, more) => ({type: 'do', entity: 'It', action, with: value, ...more});
export const click = (entity) => ({type: 'click', entity});
export const set = (game, component, values) => game.call('component_set', {entity: 'It', component, values});

/** [frame, name] of each message so far. */
export const sent = async (game) => (await game.events({type: 'message'})).map((e) => [e.frame, e.name]);

/** The items of the game's draw list. */
export const drawn = async (game) => (await game.client.resource(`diorama://draw/run/${game.run}`)).items;
