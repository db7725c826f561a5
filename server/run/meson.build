run_sources = files(
  'bot.c',
  'events.c',
  'goals.c',
  'keyframes.c',
  'lasting_name.c',
  'log.c',
  'recording.c',
  'run.c',
  'runs.c',
  'schedule.c',
)
run_needs = [project, threads]

run = declare_dependency(
  link_with: static_library('run', run_sources, dependencies: run_needs),
  dependencies: run_needs,
)
