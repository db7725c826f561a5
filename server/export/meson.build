export_sources = files('archive.c', 'bundle.c', 'export.c', 'page.c')
export_needs = [run, dependency('minizip'), dependency('zlib')]

export = declare_dependency(
  link_with: static_library('export', export_sources, embedded_web, embedded_player, dependencies: export_needs),
  dependencies: export_needs,
)
