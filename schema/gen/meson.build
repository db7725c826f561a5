# The generators run during the build. Each is short-lived and frees nothing, so they are built
# with no sanitizer.
generator_options = ['b_sanitize=none', 'b_lto=false', 'optimization=0']

generator_support = declare_dependency(
  link_with: static_library(
    'generator_support', 'emit.c', 'source.c', base_sources,
    include_directories: includes,
    dependencies: base_needs,
    override_options: generator_options,
  ),
  include_directories: includes,
  dependencies: base_needs,
)

embed = executable('embed', 'embed.c', dependencies: generator_support, override_options: generator_options)
generate_tools = executable('tools', 'tools.c', dependencies: generator_support, override_options: generator_options)
generate_components = executable(
  'components', 'components.c', 'component_spec.c', 'fields.c',
  dependencies: generator_support,
  override_options: generator_options,
)
generate_steps = executable('steps', 'steps.c', 'fields.c', dependencies: generator_support, override_options: generator_options)
