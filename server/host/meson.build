host_sources = files(
  'arguments.c',
  'brief.c',
  'call.c',
  'line.c',
  'loan.c',
  'playback.c',
  'repairer.c',
  'retry.c',
  'run_host.c',
  'scene_watch.c',
  'target.c',
  'uri.c',
  'worker.c',
  'workspace.c',
)
host_needs = [libuv, run]

host = declare_dependency(
  link_with: static_library('host', host_sources, dependencies: host_needs),
  dependencies: host_needs,
)
