engine_sources = files(
  'draw.c',
  'table.c',
  'view.c',
)

engine = declare_dependency(
  link_with: static_library('engine', engine_sources, dependencies: base),
  dependencies: base,
)
