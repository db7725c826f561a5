# This folder is here so that the build has one of its name, for "generated/timer.h".
generated_components = custom_target(
  'generated_components',
  input: component_schemas,
  output: ['components.h', 'registry.c'] + component_headers,
  command: [generate_components, '@OUTDIR@', '@INPUT@'],
)

generated_steps = custom_target(
  'generated_steps',
  input: step_schemas,
  output: ['steps.h', 'steps.c'],
  command: [generate_steps, '@OUTDIR@', '@INPUT@'],
)
