#include "tools/scene/edit_results.h"

#include "host/brief.h"

enum {
  CHILDREN_SHOWN = 50,
  SMALLEST_FULL_RESULT = 150,
  SMALLEST_NAMED_RESULT = 60,
  REWRITE_SIZE = 1200
};

static void write_rewrite(const Report *report, const Rewrite *rewrite) {
  JsonWriter *reply = &report->call->reply;
  const World *world = report->world;
  const Reference *where = &rewrite->where;
  write_object(reply, NULL);
  if (where->component) {
    Buffer label = {0};
    component_print_name(&label, world, where->component);
    write_object(reply, "entity");
    report_identity(report, where->component->entity);
    write_object_end(reply);
    write_string(reply, "component", buffer_string(&label));
    buffer_free(&label);
  } else {
    report_value(report, "script", value_text(where->script));
  }
  if (where->field) write_string(reply, "property", where->field->key);
  report_value(report, "from", value_text(where->name));
  report_value(report, "to", value_text(rewrite->to));
  write_object_end(reply);
}

static void write_rewrites(const Report *report, const EditResult *result) {
  JsonWriter *reply = &report->call->reply;
  size_t written = 0;
  write_array(reply, "rewrote");
  while (written < result->rewrote.count &&
         (!written || reply->out->length + REWRITE_SIZE < report->end))
    write_rewrite(report, &result->rewrote.items[written++]);
  write_array_end(reply);
  if (written < result->rewrote.count)
    write_number(reply, "rewroteOmitted", (double)(result->rewrote.count - written));
}

typedef enum { DETAIL_FULL, DETAIL_NAMED, DETAIL_BRIEF, DETAIL_ID } Detail;

static void write_identity(const Report *report, const char *key, Entity entity, Detail detail) {
  JsonWriter *reply = &report->call->reply;
  write_object(reply, key);
  if (detail >= DETAIL_BRIEF)
    write_number(reply, "id", entity.id);
  else
    report_identity(report, entity);
  write_object_end(reply);
}

static void write_many(const Report *report, const OperationResult *result, Detail detail) {
  JsonWriter *reply = &report->call->reply;
  write_number(reply, "count", (double)result->count);
  if (!result->entities.count || detail == DETAIL_NAMED || detail == DETAIL_ID) return;
  size_t written = 0;
  write_array(reply, "entities");
  while (written < MIN(result->entities.count, CHILDREN_SHOWN) &&
         reply->out->length + SMALLEST_FULL_RESULT < report->end)
    write_identity(report, NULL, result->entities.items[written++], detail);
  write_array_end(reply);
  if (written < result->entities.count)
    write_number(reply, "entitiesOmitted", (double)(result->entities.count - written));
}

static void write_result(const Report *report, const OperationResult *whole, Detail detail) {
  JsonWriter *reply = &report->call->reply;
  const EditResult *result = &whole->single;
  if (whole->is_many) write_many(report, whole, detail);
  bool is_whole_entity = detail == DETAIL_FULL && !result->component && !result->tiles;
  if (result->entity.slot && is_whole_entity)
    report_entity(report, "entity", result->entity, 0, CHILDREN_SHOWN);
  else if (result->entity.slot)
    write_identity(report, "entity", result->entity, detail);
  if (result->deleted) write_number(reply, "deleted", (double)result->deleted);
  if (result->tiles) write_number(reply, "tiles", (double)result->tiles);
  /* A dry run of a rename is asked for this list. */
  if (detail == DETAIL_BRIEF && result->has_renamed && call_flag(report->call, "dryRun"))
    write_rewrites(report, result);
  else if (detail == DETAIL_BRIEF && result->has_renamed)
    write_number(reply, "rewroteCount", (double)result->rewrote.count);
  if (detail != DETAIL_FULL) return;
  if (result->component) report_component(report, "component", result->component);
  if (result->script) report_value(report, "script", value_text(result->script));
  if (result->has_renamed) write_rewrites(report, result);
}

static void write_more(Call *call) {
  if (call->is_brief) brief_write_more(call, "entity_get, or brief: false, gives values");
}

void result_write_alone(Call *call, World *world, const OperationResult *result) {
  write_result(&(Report){call, world, .end = REPORT_SIZE}, result,
               call->is_brief ? DETAIL_BRIEF : DETAIL_FULL);
  write_more(call);
}

Results results_begin(Call *call, World *world, size_t count) {
  write_array(&call->reply, "results");
  return (Results){{call, world}, count};
}

void results_add(Results *results, const json_t *operation, const OperationResult *result) {
  /* Elsewhere a default may be the new value, and has to show. */
  results->report.is_brief = strcmp(argument_string(operation, "op"), "entity_create") == 0;
  JsonWriter *reply = &results->report.call->reply;
  JsonMark start = write_mark(reply);
  size_t room = REPORT_SIZE - MIN(REPORT_SIZE, start.length);
  size_t others = --results->left * SMALLEST_NAMED_RESULT;
  size_t share = room > others ? room - others : room / (results->left + 1);
  if (results->omitted || room < SMALLEST_NAMED_RESULT) {
    results->omitted++;
    return;
  }
  results->report.end = start.length + share;
  Detail wanted = results->report.call->is_brief ? DETAIL_BRIEF : DETAIL_FULL;
  Detail first = share < SMALLEST_FULL_RESULT ? MAX(wanted, DETAIL_NAMED) : wanted;
  for (Detail detail = first;; detail = detail == DETAIL_FULL ? DETAIL_NAMED : DETAIL_ID) {
    write_object(reply, NULL);
    write_result(&results->report, result, detail);
    write_object_end(reply);
    if (detail == DETAIL_ID || reply->out->length <= results->report.end) {
      results->shortened += detail != wanted;
      return;
    }
    write_undo(reply, start);
  }
}

void results_end(const Results *results) {
  JsonWriter *reply = &results->report.call->reply;
  write_array_end(reply);
  if (results->shortened) write_number(reply, "resultsShortened", (double)results->shortened);
  if (results->omitted) write_number(reply, "resultsOmitted", (double)results->omitted);
  write_more(results->report.call);
}
