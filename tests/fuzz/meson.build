# NAME_fuzz.c, and the layer that it tests. Its seeds, and the inputs that once failed, are the files
# in inputs/NAME. Without libFuzzer a target is a test, which replays them.
fuzz_targets = {
  'arguments': cli,
  'bitmap': project,
  'bundle': [components, export],
  'file': cli,
  'font': project,
  'framing': cli,
  'picture': project,
  'ldtk': [components, project],
  'lua_source': project,
  'notation': [components, project],
  'scene': [components, project],
  'shard': run,
  'sound': project,
  'table': project,
  'tiled': [components, project],
  'script': cli,
}

foreach name, layer : fuzz_targets
  target = executable(
    name + '_fuzz', name + '_fuzz.c', 'scratch.c', get_option('fuzz') ? [] : 'replay.c',
    dependencies: layer,
    link_args: get_option('fuzz') ? '-fsanitize=fuzzer' : [],
    build_by_default: false,
  )
  if not get_option('fuzz')
    test(name + '_replay', target, args: meson.current_source_dir() / 'inputs' / name)
  endif
endforeach
