component_schemas = []
component_headers = []
component_sources = files('type_words.c')

# A folder lists its `behaviours` (each type, and the name of its C file) and its `other_sources`.
foreach folder : [
  'core', 'tables', 'scenes', 'turns', 'spatial', 'movement', 'physics', 'combat', 'cards', 'doors', 'steps',
  'looks', 'ui', 'lua',
]
  subdir(folder)
  foreach type, file : behaviours
    component_schemas += files('../schema/components' / folder / type + '.json')
    component_headers += file + '.h'
    component_sources += files(folder / file + '.c')
  endforeach
  component_sources += other_sources
endforeach

subdir('generated')

components = declare_dependency(
  link_with: static_library(
    'components', component_sources, generated_components, generated_steps,
    include_directories: include_directories('.'),
    dependencies: [chipmunk, engine, lua, utf8proc],
    # Or an update could be replaced at link time, and so could not be inlined into its loop.
    gnu_symbol_visibility: 'hidden',
  ),
  dependencies: engine,
)
