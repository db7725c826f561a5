cmocka = dependency('cmocka', required: false, disabler: true)

# NAME_test.c, and the layer that it tests.
unit_tests = {
  'world': engine,
  'arguments': host,
  'base': base,
  'folder': project,
  'json_file': project,
  'table': project,
}

foreach name, layer : unit_tests
  test(name, executable(name + '_test', name + '_test.c', dependencies: [layer, cmocka], build_by_default: false))
endforeach
