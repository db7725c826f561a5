run_sources = files(
  'bot.c',
  'content_store.c',
  'events.c',
  'goals.c',
  'headroom.c',
  'keyframes.c',
  'log.c',
  'recording.c',
  'reply_format.c',
  'run.c',
  'run_store.c',
  'runs.c',
  'save_slot.c',
  'schedule.c',
  'seating.c',
  'stable_name.c',
  'explain/diff.c',
  'explain/explain.c',
  'explain/near_miss.c',
  'explain/tracer.c',
  'explain/why_not.c',
  'playtest/playtest.c',
  'playtest/playtest_report.c',
  'playtest/playtest_shard.c',
  'playtest/recorded_test.c',
)
run_needs = [project, threads]

run = declare_dependency(
  link_with: static_library('run', run_sources, dependencies: run_needs, c_args: version_argument),
  dependencies: run_needs,
)
