run_sources = files(
  'bot.c',
  'content_store.c',
  'diff.c',
  'events.c',
  'explain.c',
  'goals.c',
  'headroom.c',
  'keyframes.c',
  'lasting_name.c',
  'log.c',
  'near_miss.c',
  'playtest.c',
  'playtest_report.c',
  'playtest_shard.c',
  'recorded_test.c',
  'recording.c',
  'run.c',
  'run_store.c',
  'runs.c',
  'save_slot.c',
  'schedule.c',
  'seating.c',
  'tracer.c',
  'why_not.c',
  'wording.c',
)
run_needs = [project, threads]

run = declare_dependency(
  link_with: static_library('run', run_sources, dependencies: run_needs, c_args: version_argument),
  dependencies: run_needs,
)
