behaviours = {
  'ScriptSlots': 'script_slots',
  'Scripting': 'scripting',
}

other_sources = files(
  'dialog.c',
  'lint.c',
  'lint_doorways.c',
  'lint_reachability.c',
  'lint_travel.c',
  'runner.c',
  'script_cache.c',
  'script_graph.c',
  'script_walks.c',
  'slot.c',
  'step_lookup.c',
)

# Each family of steps is a schema and a C file.
step_schemas = []
foreach family : ['movement_steps', 'variable_steps', 'flow_steps', 'player_steps', 'component_steps']
  step_schemas += files('../../schema/steps' / family + '.json')
  other_sources += files(family + '.c')
endforeach
