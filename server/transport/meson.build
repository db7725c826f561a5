transport_sources = files(
  'address.c',
  'connection.c',
  'guard.c',
  'http.c',
  'http_reader.c',
  'http_server.c',
  'lines.c',
  'network.c',
  'owner.c',
  'pages.c',
  'share.c',
  'stream.c',
  'url.c',
  'websocket.c',
)
http_parser = cc.find_library('http_parser', has_headers: 'http_parser.h')
transport_needs = [mcp, project, http_parser, dependency('libwebsockets')]

transport = declare_dependency(
  link_with: static_library('transport', transport_sources, dependencies: transport_needs),
  dependencies: transport_needs,
)
