behaviours = {
  'Script': 'lua_script',
}

other_sources = files(
  'component_handle.c',
  'data.c',
  'definitions.c',
  'entity_handle.c',
  'frozen.c',
  'game_table.c',
  'handles.c',
  'hooks.c',
  'interpreter.c',
  'keys.c',
  'language.c',
  'library.c',
  'locals.c',
  'maths.c',
  'module.c',
  'moves.c',
  'pattern.c',
  'power.c',
  'secrets.c',
  'strings.c',
  'tables.c',
  'vector_handle.c',
)
