transport_sources = files(
  'lines.c',
  'stream.c',
)
transport_needs = [mcp]

transport = declare_dependency(
  link_with: static_library('transport', transport_sources, dependencies: transport_needs),
  dependencies: transport_needs,
)
