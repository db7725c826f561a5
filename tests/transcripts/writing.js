// Shorthands for the JSON of the transcripts' calls.

/** The arguments of asset_write, from {path: text}. */
export const files = (texts) => ({files: Object.entries(texts).map(([path, text]) => ({path, text}))});

export const sprite = (palette, ...frames) => ({palette, frames});

/** An op of scene_edit. */
export const create = (name, position, components, children) => ({op: 'entity_create', name, position, components, children});
