/* scene_tree and entity_get */
#include "engine/format/unknown.h"
#include "engine/query/reading.h"
#include "engine/reflect/field.h"
#include "host/brief.h"
#include "tools/handlers.h"
#include "tools/name_warnings.h"
#include "tools/page.h"
#include "tools/report.h"

enum { ROOM_FOR_A_NODE = 1000, ROOM_TO_CLOSE = 30, MOST_TYPES = 40, CHUNK = 2000 };

typedef struct {
  Report report;
  int64_t depth;
  bool is_cut;
  Entities with_unknown;
  const Content *prefabs;
} Tree;

static void write_types(const Report *report, Entity entity) {
  JsonWriter *reply = &report->call->reply;
  size_t count = 0;
  write_array(reply, "components");
  each_component (component, report->world, entity) {
    const char *name = component_type_name(report->world, component);
    if (count++ < MOST_TYPES) write_chars(reply, NULL, name, strnlen(name, ERROR_CHOICE_SIZE));
  }
  write_array_end(reply);
  if (count > MOST_TYPES) write_number(reply, "componentsOmitted", (double)(count - MOST_TYPES));
}

static void write_node(Tree *tree, Entity entity, int64_t level) {
  const Report *report = &tree->report;
  JsonWriter *reply = &report->call->reply;
  const Node *node = entity_node(report->world, entity);
  if (entity_has_unknown(tree->prefabs, report->world, entity))
    array_push(&tree->with_unknown, entity);
  write_object(reply, NULL);
  report_identity(report, entity);
  if (node->prefab) report_value(report, "prefab", value_text(node->prefab));
  if (!node->active) write_boolean(reply, "active", false);
  if (!node->visible) write_boolean(reply, "visible", false);
  write_types(report, entity);
  if (!node->child_count && report->call->is_brief) {
    write_object_end(reply);
    return;
  }
  write_number(reply, "childCount", node->child_count);
  size_t written = 0;
  write_array(reply, "children");
  each_child (child, report->world, entity) {
    if (level >= tree->depth) break;
    bool is_full =
        reply->out->length + ROOM_FOR_A_NODE + (size_t)level * ROOM_TO_CLOSE > report->end;
    tree->is_cut |= is_full;
    if (is_full) break;
    write_node(tree, child, level + 1);
    written++;
  }
  write_array_end(reply);
  if (written < node->child_count)
    write_number(reply, "childrenOmitted", (double)(node->child_count - written));
  write_object_end(reply);
}

/* They come before the entities, and take half of the reply at most. */
static void write_scripts(Call *call, World *world) {
  Report report = {call, world, .end = REPORT_SIZE / 2};
  JsonWriter *reply = &call->reply;
  report_value(&report, "onLoad",
               world->scene.on_load ? value_text(world->scene.on_load) : NO_VALUE);
  report_value(&report, "onTick",
               world->scene.on_tick ? value_text(world->scene.on_tick) : NO_VALUE);
  size_t omitted = 0;
  write_object(reply, "scripts");
  array_each (script, &world->scripts) {
    size_t length = text_length(world->texts, script->steps);
    if (call->text.length + length + text_length(world->texts, script->name) > report.end)
      omitted++;
    else
      write_raw(reply, world_chars(world, script->name), world_chars(world, script->steps), length);
  }
  write_object_end(reply);
  if (omitted)
    write_string(reply, "scriptsOmitted",
                 arena_format(&call->arena,
                              "%zu do not fit. The resource diorama://scenes/NAME has them all.",
                              omitted));
}

static bool write_page(Tree *tree, Entity top) {
  Call *call = tree->report.call;
  const World *world = tree->report.world;
  Page page;
  size_t item_room = REPORT_SIZE - call->text.length;
  if (!page_begin(&page, call, "entities")) return false;
  page.size = REPORT_SIZE;
  page.total = page.first;
  for (Entity child = entity_child_at(world, top, page.first); child.slot && page_next(&page);
       child = entity_next_sibling(world, child)) {
    tree->report.end = call->text.length + item_room;
    write_node(tree, child, 1);
  }
  page.total = entity_node(world, top)->child_count;
  return page_end(&page);
}

bool tool_scene_tree(Call *call) {
  Target target;
  if (!call_read_target(call, &target)) return false;
  const char *name = call_string(call, "entity");
  Entity top =
      name && strcmp(name, "/") != 0 ? lookup_entity(target.world, name, &call->error) : WORLD_ROOT;
  if (!top.slot) return false;
  Tree tree = {{call, .world = target.world},
               call_integer(call, "depth", MAX_DEPTH),
               .prefabs = target.prefabs};
  call_write_target(call, &target);
  write_number(&call->reply, "entityCount", target.world->state.entities);
  if (!entity_is_root(top)) {
    write_object(&call->reply, "entity");
    report_identity(&tree.report, top);
    report_path(&tree.report, top);
    write_types(&tree.report, top);
    write_object_end(&call->reply);
  }
  if (call_flag(call, "scripts")) write_scripts(call, target.world);
  bool ok = write_page(&tree, top);
  if (tree.is_cut)
    write_string(&call->reply, "omitted",
                 "Where `childrenOmitted` stands, scene_tree with that `entity` lists the rest.");
  Warnings warnings = {.call = call};
  if (target.document) warnings_add_conflict(&warnings, target.document);
  warnings_add_unknown(&warnings, &target, top);
  array_each (entity, &tree.with_unknown) warnings_add_unknown(&warnings, &target, *entity);
  warnings_end(&warnings, false);
  array_free(&tree.with_unknown);
  return ok;
}

/* entity_get */

/* A long text goes in pieces, each of whole characters. */
static void page_text(Page *page, const char *chars, size_t length) {
  for (size_t at = 0, end; at < length; at = end) {
    for (end = MIN(at + CHUNK, length); (chars[end] & 0xC0) == 0x80;) end++;
    if (page_next(page)) write_chars(&page->call->reply, NULL, chars + at, end - at);
  }
}

static bool write_field(Call *call, World *world, Entity entity) {
  Reading reading;
  if (!reading_bind(world, entity, call_string(call, "field"), &reading, &call->error))
    return false;
  NameWarnings warnings = {.call = call};
  name_warnings_check_path(&warnings, "field", world, &reading);
  name_warnings_write(&warnings);
  Value value = reading_get(world, &reading);
  bool is_text = value.kind == VALUE_TEXT || value.kind == VALUE_DATA;
  if (is_text ? text_length(world->texts, value.text) <= CHUNK
              : value.kind != VALUE_LINES && value.kind != VALUE_POINTS) {
    value_write(&call->reply, "value", world, value);
    return true;
  }
  Page page;
  if (!page_begin(&page, call, is_text ? "pieces" : "value")) return false;
  if (is_text)
    page_text(&page, world_chars(world, value.text), text_length(world->texts, value.text));
  TextSpan lines = text_items(world->texts, value.kind == VALUE_LINES ? value.text : 0);
  PointSpan points = text_points(world->texts, value.kind == VALUE_POINTS ? value.text : 0);
  array_each (line, &lines)
    if (page_next(&page)) value_write(&call->reply, NULL, world, value_text(*line));
  array_each (point, &points)
    if (page_next(&page)) value_write(&call->reply, NULL, world, value_vector(*point));
  return page_end(&page);
}

bool tool_entity_get(Call *call) {
  enum { CHILDREN_AT_FIRST = 200 };
  Target target;
  size_t first;
  if (!call_read_target(call, &target) || !page_read_cursor(call, &first)) return false;
  Entity entity = lookup_entity(target.world, call_string(call, "entity"), &call->error);
  if (!entity.slot) return false;
  call_write_target(call, &target);
  if (call_json(call, "field")) return write_field(call, target.world, entity);
  Report report = {call, target.world, REPORT_SIZE, .with_live = target.run != NULL};
  size_t next = first + report_entity(&report, "entity", entity, first,
                                      (size_t)call_integer(call, "limit", CHILDREN_AT_FIRST));
  if (call->is_brief) brief_write_more(call, "brief: false adds defaults and outputs");
  if (next < entity_node(target.world, entity)->child_count) page_write_cursor(call, next);
  Warnings warnings = {.call = call};
  warnings_add_unknown(&warnings, &target, entity);
  warnings_end(&warnings, false);
  return true;
}
