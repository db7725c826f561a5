mcp_sources = files(
  'channel.c',
  'era.c',
  'methods.c',
  'outline.c',
  'peer.c',
  'prompts.c',
  'request.c',
  'session.c',
  'subscription.c',
)

mcp = declare_dependency(
  link_with: static_library('mcp', mcp_sources, dependencies: tools, c_args: version_argument),
  dependencies: tools,
)
