behaviours = {
  'Script': 'lua_script',
}

other_sources = files(
  'data.c',
  'definitions.c',
  'frozen.c',
  'game_table.c',
  'handles.c',
  'interpreter.c',
  'keys.c',
  'language.c',
  'library.c',
  'locals.c',
  'maths.c',
  'module.c',
  'pattern.c',
  'power.c',
  'strings.c',
  'tables.c',
)
