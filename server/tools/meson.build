# schema/tools/NAME.json, in the order that clients see them. Each needs a function tool_NAME.
tool_names = [
  'project_info',
  'help',
  'component_list',
  'component_describe',
  'scene_create',
  'scene_tree',
  'entity_find',
  'entity_get',
  'entity_create',
  'entity_update',
  'entity_delete',
  'component_add',
  'component_set',
  'component_remove',
  'scene_edit',
  'scene_undo',
  'scene_history',
  'scene_save',
  'scene_revert',
  'scene_check',
  'game_start',
  'game_step',
  'game_act',
  'game_play',
  'game_read',
  'game_moves',
  'game_events',
  'game_rewind',
  'game_diff',
  'game_explain',
  'game_stop',
  'screenshot',
  'test_save',
  'test_run',
  'playtest',
]

tools_sources = files(
  'arguments.c',
  'call.c',
  'edit_tools.c',
  'entity_find.c',
  'game_diff.c',
  'game_events.c',
  'game_explain.c',
  'game_read.c',
  'game_start.c',
  'game_step.c',
  'help.c',
  'learn_tools.c',
  'page.c',
  'playback.c',
  'report.c',
  'playtest.c',
  'resources.c',
  'retry.c',
  'road.c',
  'run_host.c',
  'run_resources.c',
  'scene_tools.c',
  'scene_tree.c',
  'scene_watch.c',
  'screenshot.c',
  'sitter.c',
  'scene_check.c',
  'stepping.c',
  'target.c',
  'tests.c',
  'tool.c',
  'view_resources.c',
  'workspace.c',
)

tools_needs = [
  base,
  libuv,
  project,
  render,
  run,
]

tool_schemas = files('../../schema/argument_groups.json')
foreach name : tool_names
  tool_schemas += files('../../schema/tools' / name + '.json')
endforeach

tool_table = custom_target(
  input: tool_schemas,
  output: ['handlers.h', 'tool_table.c'],
  command: [generate_tools, '@OUTDIR@', '@INPUT@'],
)

tools = declare_dependency(
  link_with: static_library('tools', tools_sources, tool_table, embedded_docs, dependencies: tools_needs, c_args: version_argument),
  sources: tool_table[0],
  dependencies: tools_needs,
)
