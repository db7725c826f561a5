mcp_sources = files(
  'channel.c',
  'message_scan.c',
  'methods.c',
  'peer.c',
  'prompts.c',
  'protocol.c',
  'request.c',
  'session.c',
  'subscription.c',
)

mcp = declare_dependency(
  link_with: static_library('mcp', mcp_sources, dependencies: tools, c_args: version_argument),
  dependencies: tools,
)
