#include "tools/report.h"

#include <stdio.h>

#include "engine/format/unknown.h"
#include "engine/reflect/field.h"

enum {
  LONGEST_NAME = 400,
  ROOM_FOR_A_COMPONENT = 1000,
  ROOM_FOR_A_CHILD = LONGEST_NAME + 100,
  SMALL_VALUE = 200
};

static bool is_past(const Report *report, size_t room) {
  return report->call->text.length + room > report->end;
}

static bool hides_defaults(const Report *report) {
  return report->is_brief || report->call->is_brief;
}

static void write_clipped(Call *call, const char *key, const char *chars, size_t length) {
  if (length <= LONGEST_NAME) {
    write_chars(&call->reply, key, chars, length);
    return;
  }
  for (length = LONGEST_NAME; (chars[length] & 0xC0) == 0x80 && length;) length--;
  write_string(&call->reply, key, arena_format(&call->arena, "%.*s…", (int)length, chars));
}

void report_identity(const Report *report, Entity entity) {
  const char *name = entity_name(report->world, entity);
  write_number(&report->call->reply, "id", entity.id);
  write_clipped(report->call, "name", name, strlen(name));
}

void report_path(const Report *report, Entity entity) {
  Buffer path = {0};
  entity_print_path(&path, report->world, entity);
  /* A path that was cut would find nothing, and an id does. */
  if (path.length > 4 * (size_t)LONGEST_NAME) {
    path.length = 0;
    buffer_format(&path, "#%u", entity.id);
  }
  write_chars(&report->call->reply, "path", path.bytes, path.length);
  buffer_free(&path);
}

/* No more than its length in JSON, and quick to work out for a map of any size. */
static size_t least_length(const Texts *texts, Value value, size_t enough) {
  if (value.kind == VALUE_POINTS) return text_points(texts, value.text).count * 6;
  if (value.kind == VALUE_TEXT || value.kind == VALUE_DATA) return text_length(texts, value.text);
  if (value.kind != VALUE_LINES) return 0;
  TextSpan lines = text_items(texts, value.text);
  size_t length = 0;
  for (size_t i = 0; i < lines.count && length <= enough; i++)
    length += text_length(texts, lines.items[i]) + 3;
  return length;
}

void report_value(const Report *report, const char *key, Value value) {
  JsonWriter *reply = &report->call->reply;
  JsonMark start = write_mark(reply);
  size_t room =
      MAX(report->end - MIN(report->end, start.length + ROOM_FOR_A_COMPONENT), SMALL_VALUE);
  if (least_length(report->world->texts, value, room) <= room) {
    value_write(reply, key, report->world, value);
    if (reply->out->length - start.length <= room) return;
    write_undo(reply, start);
  }
  write_object(reply, key);
  write_string(reply, "omitted",
               "Too long for this reply. entity_get with `field` gives it in pages.");
  write_object_end(reply);
}

static void write_fields(const Report *report, const Component *component, Fields fields) {
  array_each (field, &fields)
    if (!field->by)
      report_value(report, field->key,
                   field_shown(field, component_get(report->world, component, field)));
}

static void write_properties(const Report *report, const Component *component,
                             const ComponentType *type) {
  Text kept = component_meta(report->world, component->id)->unknown;
  array_each (property, &type->properties) {
    Value value = component_get(report->world, component, property);
    /* A bad value is shown as it was written, and no key may stand twice. */
    if (unknown_without(report->world->texts, kept, type, property) != kept) continue;
    if (!hides_defaults(report) ||
        !value_equal(value, engine_default(report->world->engine, type, property)))
      report_value(report, property->key, field_shown(property, value));
  }
}

static void write_kept(const Report *report, Text unknown) {
  JsonWriter *reply = &report->call->reply;
  if (!unknown) return;
  if (!is_past(report, text_length(report->world->texts, unknown)))
    unknown_write(reply, report->world->texts, unknown);
  else
    write_string(reply, "omitted",
                 "Keys that only its file has, which are too long for this reply.");
}

void report_component(const Report *report, const char *key, const Component *component) {
  JsonWriter *reply = &report->call->reply;
  const ComponentType *type = component_type(report->world, component);
  Text kept = component_meta(report->world, component->id)->unknown;
  write_object(reply, key);
  if (type != &unknown_type || is_past(report, text_length(report->world->texts, kept))) {
    const char *name = component_type_name(report->world, component);
    write_clipped(report->call, "type", name, strlen(name));
  }
  write_properties(report, component, type);
  write_kept(report, kept);
  if (report->with_live) {
    write_object(reply, "live");
    write_fields(report, component, type->live);
    write_object_end(reply);
  }
  if (report->with_live && !report->call->is_brief) {
    write_object(reply, "outputs");
    write_fields(report, component, type->outputs);
    write_object_end(reply);
  }
  write_object_end(reply);
}

static void write_components(const Report *report, Entity entity) {
  JsonWriter *reply = &report->call->reply;
  size_t omitted = 0, written = 0;
  write_array(reply, "components");
  each_component (component, report->world, entity) {
    if (omitted || (written++ && is_past(report, ROOM_FOR_A_COMPONENT / 2)))
      omitted++;
    else
      report_component(report, NULL, component);
  }
  write_array_end(reply);
  if (omitted) write_number(reply, "componentsOmitted", (double)omitted);
}

static size_t write_children(const Report *report, Entity entity, size_t first, size_t count) {
  JsonWriter *reply = &report->call->reply;
  size_t written = 0, total = entity_node(report->world, entity)->child_count;
  if (!total && report->call->is_brief) return 0;
  write_number(reply, "childCount", (double)total);
  write_array(reply, "children");
  for (Entity child = entity_child_at(report->world, entity, first);
       child.slot && written < count && !(written && is_past(report, ROOM_FOR_A_CHILD));
       child = entity_next_sibling(report->world, child), written++) {
    write_object(reply, NULL);
    report_identity(report, child);
    write_object_end(reply);
  }
  write_array_end(reply);
  if (written < total) write_number(reply, "childrenOmitted", (double)(total - written));
  return written;
}

static void write_own_keys(const Report *report, Entity entity) {
  JsonWriter *reply = &report->call->reply;
  const World *world = report->world;
  for (EntityKey own = ENTITY_POSITION; own < ENTITY_KEY_COUNT; own++) {
    Value value = entity_get(world, entity, own);
    if (!hides_defaults(report) || (own == ENTITY_POSITION && !report->call->is_brief) ||
        !value_equal(value, entity_default(world, own)))
      value_write(reply, entity_fields[own].key, world, value);
  }
  Value place = value_vector(entity_world_position(world, entity));
  if (!hides_defaults(report) || !value_equal(place, entity_get(world, entity, ENTITY_POSITION)))
    value_write(reply, "worldPosition", world, place);
}

size_t report_entity(const Report *report, const char *key, Entity entity, size_t first,
                     size_t count) {
  JsonWriter *reply = &report->call->reply;
  const World *world = report->world;
  Text prefab = entity_node(world, entity)->prefab;
  write_object(reply, key);
  report_identity(report, entity);
  if (prefab)
    write_clipped(report->call, "prefab", world_chars(world, prefab),
                  text_length(world->texts, prefab));
  report_path(report, entity);
  Entity parent = entity_parent(world, entity);
  if (!entity_is_root(parent) && !report->call->is_brief)
    write_number(reply, "parentId", parent.id);
  write_own_keys(report, entity);
  /* Inside an object of their own, since a file's key may be spelt like one of the reply's. */
  if (entity_node(world, entity)->unknown) {
    write_object(reply, "unknown");
    write_kept(report, entity_node(world, entity)->unknown);
    write_object_end(reply);
  }
  write_components(report, entity);
  size_t written = write_children(report, entity, first, count);
  write_object_end(reply);
  return written;
}

/* Warnings. */

bool warnings_add(Warnings *warnings, const char *format, ...) {
  Call *call = warnings->call;
  if (warnings->is_full) return false;
  if (!warnings->start) {
    write_array(&call->reply, "warnings");
    warnings->start = call->text.length;
  }
  char sentence[ERROR_MESSAGE_SIZE];
  FORMAT_ARGUMENTS(sentence, format);
  warnings->is_full = call->text.length - warnings->start + strlen(sentence) > WARNINGS_SIZE - 100;
  write_string(&call->reply, NULL,
               warnings->is_full ? "There are more. scene_check lists them all." : sentence);
  return !warnings->is_full;
}

typedef struct {
  Warnings *warnings;
  const World *world;
} UnknownWarner;

static void warn_of_unknown(void *context, const Unknown *unknown) {
  const UnknownWarner *warner = context;
  Buffer place = {0};
  if (entity_is_root(unknown->entity))
    buffer_add_string(&place, "The scene");
  else
    entity_print_path(&place, warner->world, unknown->entity);
  warnings_add(warner->warnings, "%.300s: %s What the file says is kept as it is.",
               buffer_string(&place), unknown->error->message);
  buffer_free(&place);
}

void warnings_add_unknown(Warnings *warnings, const Target *target, Entity entity) {
  if (!warnings->is_full && entity_has_unknown(target->prefabs, target->world, entity))
    unknown_visit(target->prefabs, target->world, entity, warn_of_unknown,
                  &(UnknownWarner){warnings, target->world});
}

void warnings_add_conflict(Warnings *warnings, const Document *document) {
  if (document_is_in_conflict(document))
    warnings_add(warnings,
                 "%.300s changed on disk while the scene had unsaved edits. scene_revert takes the "
                 "file, and scene_save with force the edits.",
                 document->path);
}

void warnings_end(Warnings *warnings, bool always) {
  if (!warnings->start && always) write_array(&warnings->call->reply, "warnings");
  if (warnings->start || always) write_array_end(&warnings->call->reply);
}
