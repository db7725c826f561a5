behaviours = {
  'Door': 'door',
  'Passage': 'transition',
  'Scripting': 'scripting',
  'ScriptSlots': 'script_slots',
}

other_sources = files(
  'advice.c',
  'advice_doorways.c',
  'advice_journeys.c',
  'advice_reach.c',
  'book.c',
  'dialog.c',
  'finding.c',
  'memo.c',
  'runner.c',
  'slot.c',
)

# Each family of steps is a schema and a C file.
step_schemas = []
foreach family : ['places', 'memory', 'flow', 'audience', 'reach']
  step_schemas += files('../../schema/steps' / family + '.json')
  other_sources += files(family + '.c')
endforeach
