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
  output: ['steps.h', 'steps.c', 'steps.md'],
  command: [generate_steps, '@OUTDIR@', '@INPUT@'],
)

test(
  'manual_lists_the_steps_as_declared',
  find_program('sh'),
  args: [
    '-c', 'sed -n "/^<!-- Generated/,\$p" "$0" | diff - "$1"',
    files('../../docs/scripts.md'), generated_steps[2],
  ],
)
