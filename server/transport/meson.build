transport_sources = files(
  'address.c',
  'chunks.c',
  'guard.c',
  'http.c',
  'lines.c',
  'meeting.c',
  'network.c',
  'owner.c',
  'pages.c',
  'share.c',
  'site.c',
  'stream.c',
  'websocket.c',
)
transport_needs = [mcp, project, dependency('libwebsockets')]

transport = declare_dependency(
  link_with: static_library('transport', transport_sources, embedded_web, dependencies: transport_needs),
  dependencies: transport_needs,
)
