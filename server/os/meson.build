os_sources = files(
  'clock.c',
  'files.c',
  'memory_limit.c',
  'project_lock.c',
  'secret.c',
  'shared_library.c',
)
os_needs = [base, dependency('dl'), libuv]

os = declare_dependency(
  link_with: static_library('os', os_sources, dependencies: os_needs, c_args: '-D_GNU_SOURCE'),
  dependencies: os_needs,
)
