/* entity_find */
#include "tools/handlers.h"
#include "tools/page.h"
#include "tools/report.h"
#include "tools/scene/entity_filter.h"

static bool write_found(Call *call, World *world, Entity entity, const AskedFields *fields) {
  Report report = {call, world, .end = call->text.length + REPORT_SIZE};
  write_object(&call->reply, NULL);
  report_identity(&report, entity);
  report_path(&report, entity);
  if (fields->count) write_array(&call->reply, "values");
  for (const AskedField *field = fields->items; field < fields->items + fields->count; field++) {
    Reading reading;
    bool may = asked_field_may_be_on(field, world, entity);
    bool has =
        may && reading_bind(world, entity, json_string_value(field->json), &reading, &call->error);
    if (may && !has && call->error.code != ERROR_NOT_FOUND)
      return error_within(&call->error, "fields: ");
    report_value(&report, NULL, has ? reading_get(world, &reading) : NO_VALUE);
  }
  if (fields->count) write_array_end(&call->reply);
  write_object_end(&call->reply);
  return true;
}

static bool find(Call *call, World *world) {
  Entities found = {0};
  AskedFields fields;
  Page page;
  bool ok = entities_filter(world, call->arguments, &found, &call->error) &&
            asked_fields_read(&fields, world, call->arguments, "fields", &call->error) &&
            page_begin(&page, call, "entities");
  for (size_t i = 0; ok && i < found.count; i++)
    ok = !page_next(&page) || write_found(call, world, found.items[i], &fields);
  array_free(&found);
  return ok && page_end(&page);
}

bool tool_entity_find(Call *call) {
  Target target;
  if (!call_read_target(call, &target) || !call_prepare_search(call, &target)) return false;
  call_write_target(call, &target);
  bool ok = false;
  searching (call, &target) ok = find(call, target.world);
  return ok;
}
