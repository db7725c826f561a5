# What it takes to play a run, which the player for web pages has too.
playing_sources = files(
  'bot.c',
  'events.c',
  'goals.c',
  'headroom.c',
  'keyframes.c',
  'log.c',
  'recording.c',
  'run.c',
  'save_slot.c',
  'schedule.c',
  'stable_name.c',
  'playtest/recorded_test.c',
)
run_sources = playing_sources + files(
  'content_store.c',
  'reply_format.c',
  'run_store.c',
  'runs.c',
  'seating.c',
  'explain/diff.c',
  'explain/explain.c',
  'explain/near_miss.c',
  'explain/script_misses.c',
  'explain/tracer.c',
  'explain/why_not.c',
  'search/answer_json.c',
  'search/chooser.c',
  'search/crew.c',
  'search/delta.c',
  'search/endings.c',
  'search/frontier.c',
  'search/graph.c',
  'search/scout.c',
  'search/search.c',
  'search/solver.c',
  'search/traits.c',
  'search/way.c',
  'playtest/playtest.c',
  'playtest/playtest_report.c',
  'playtest/playtest_shard.c',
)
run_needs = [project, threads]

run = declare_dependency(
  link_with: static_library('run', run_sources, dependencies: run_needs, c_args: version_argument),
  dependencies: run_needs,
)
