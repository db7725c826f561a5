transport_sources = files(
  'address.c',
  'connection.c',
  'guard.c',
  'http.c',
  'lines.c',
  'meeting.c',
  'network.c',
  'owner.c',
  'pages.c',
  'reader.c',
  'share.c',
  'site.c',
  'stream.c',
  'url.c',
  'websocket.c',
)
http_parser = cc.find_library('http_parser', has_headers: 'http_parser.h')
transport_needs = [mcp, project, http_parser, dependency('libwebsockets')]

transport = declare_dependency(
  link_with: static_library('transport', transport_sources, embedded_web, dependencies: transport_needs),
  dependencies: transport_needs,
)
