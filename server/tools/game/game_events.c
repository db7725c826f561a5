/* game_events */
#include "base/spelling.h"
#include "host/run_host.h"
#include "run/headroom.h"
#include "tools/handlers.h"
#include "tools/name_warnings.h"
#include "tools/page.h"

typedef struct {
  Page page;
  int32_t from, to;
  int type;         /* -1 for any */
  const char *name; /* NULL for any */

  /* An entity that exists is known by its scene and id; one that has gone, as it was named. */
  const char *entity;
  Text scene;
  uint32_t id;

  Seat seat;
  Events seen; /* room for what a seat may see */
  Run *copy;   /* to replay, where the run does not have the events */

  /* A replay meets a warning's repeats only after it has listed the first. */
  Events warnings, counted; /* so far, and by a whole replay before this one */
  Map warning_rows;
  bool has_repeats;
} Query;

static bool entity_fits(const Query *query, const World *world, const RecordedEvent *event) {
  if (!event->id) return false;
  if (query->scene) return event->id == query->id && event->scene == query->scene;
  const char *slash = strrchr(query->entity, '/');
  return event->id == query->id ||
         strcmp(world_chars(world, event->entity_name), slash ? slash + 1 : query->entity) == 0;
}

static const Events *visible(Query *query, const Events *events) {
  if (!query->seat.run) return events;
  query->seen.count = 0;
  seat_filter_events(query->seat, events, 0, &query->seen);
  return &query->seen;
}

static void free_query(Call *call, void *state) {
  Query *query = state;
  array_free(&query->seen);
  array_free(&query->warnings);
  array_free(&query->counted);
  map_free(&query->warning_rows);
}

static void list_warning(Query *query, const World *world, const RecordedEvent *event) {
  if (events_add(&query->warnings, &query->warning_rows, event))
    query->has_repeats = true;
  else if (page_next(&query->page))
    events_write(&query->page.call->reply, world,
                 query->warnings.count <= query->counted.count ? &query->counted : &query->warnings,
                 query->warnings.count - 1);
}

static void list_events(Query *query, World *world, const Events *all) {
  const Events *events = visible(query, all);
  Text name = text_of(world->texts, query->name);
  for (size_t i = events_find(events, query->from); i < events->count; i++) {
    const RecordedEvent *event = &events->items[i];
    if (event->frame > query->to) break;
    if (event->type == EVENT_HEARD || (query->type >= 0 && (int)event->type != query->type) ||
        (name && !text_same(world->texts, name, event->name)) ||
        (query->entity && !entity_fits(query, world, event)))
      continue;
    if (query->copy && event->type == EVENT_WARNING)
      list_warning(query, world, event);
    else if (page_next(&query->page))
      events_write(&query->page.call->reply, world, events, i);
  }
}

static bool replay_once(Call *call, Query *query) {
  Run *copy = query->copy;
  uint64_t checked_at = 0;
  for (int32_t frame = query->from; frame <= query->to && !call_is_cancelled(call); frame++) {
    if (!headroom_check_often(copy->head.game, &checked_at, &call->error)) return false;
    run_replay_frame(copy, frame);
    if (copy->latest.events.count) list_events(query, copy->head.game->world, &copy->latest.events);
    call_progress(call, frame - query->from, query->to - query->from);
  }
  return true;
}

static bool replay_events(Call *call, void *state) {
  Query *query = state;
  Page empty = query->page;
  JsonMark start = write_mark(&call->reply);
  if (!replay_once(call, query)) return false;
  if (!query->has_repeats) return page_end(&query->page);
  write_undo(&call->reply, start);
  query->page = empty;
  query->counted = query->warnings;
  query->warnings = (Events){0};
  return replay_once(call, query) && page_end(&query->page);
}

static bool find_entity(Call *call, OpenRun open, Query *query) {
  World *world = open.game->world;
  Entity entity = lookup_entity(world, query->entity, &call->error);
  if (entity.slot) {
    query->scene = world->scene.name;
    query->id = entity.id;
    return true;
  }
  if (call->error.code != ERROR_NOT_FOUND) return false;
  query->id = (uint32_t)strtoul(query->entity + (query->entity[0] == '#'), NULL, 10);
  const Events *events = visible(query, &open.run->events);
  array_each (event, events)
    if (entity_fits(query, world, event)) return true;
  return open.run->events_from > 0; /* it may be in the events that were thinned */
}

/* A `name` that no event has is a mistake if it is close to one that some event has, or if it could
 * be a message's and nothing sends that. */
static void warn_of_name(Call *call, const Run *run, const Query *query) {
  if (!query->name || query->seat.run) return;
  Texts *texts = run->head.game->texts;
  Text name = text_of(texts, query->name);
  array_each (event, &run->events)
    if (text_same(texts, event->name, name)) return;
  Checker *project = call_project_checker(call, run->recording.content);
  if (checker_is_declared(project, NAMES_MESSAGE, text_of(project->world->texts, query->name),
                          NULL))
    return;
  Map names = {0};
  array_each (event, &run->events)
    if (event->name && (query->type < 0 || (int)event->type == query->type))
      map_set(&names, event->name, 1);
  Nearest nearest = {.wanted = query->name};
  each_entry (entry, &names) nearest_offer(&nearest, text_chars(texts, entry->key));
  map_free(&names);
  NameWarnings warnings = {call, run->recording.content, .run = run};
  if (nearest_typo(&nearest))
    name_warnings_add(&warnings, "name",
                      arena_format(&call->arena,
                                   "No event is named \"%.100s\". Did you mean \"%.100s\"?",
                                   query->name, nearest_typo(&nearest)));
  else if (query->type < 0 || query->type == EVENT_MESSAGE)
    name_warnings_check(&warnings, "name",
                        call_keep(call, json_pack("{ss}", "message", query->name)));
  name_warnings_write(&warnings);
}

bool tool_game_events(Call *call) {
  OpenRun open;
  if (!call_open_run(call, call_string(call, "run"), RUN_TO_READ, &open)) return false;
  Run *run = open.run;
  int64_t from = call_integer(call, "from", 0), to = call_integer(call, "to", run->frame);
  if (from > to && call_json(call, "to"))
    return call_fail(call, ERROR_INVALID_ARGUMENT, "`from` is after `to`.");
  Query *query = arena_new(&call->arena, Query, 1);
  *query = (Query){.from = (int32_t)MIN(from, MAX_FRAME),
                   .to = (int32_t)MIN(to, open.seat.run ? run->frame : run->recording.last_frame),
                   .type = -1,
                   .seat = open.seat,
                   .name = call_string(call, "name"),
                   .entity = call_string(call, "entity")};
  call_at_end(call, free_query, query);
  const char *type = call_string(call, "type");
  for (int i = 0; type && i < EVENT_HEARD; i++)
    if (strcmp(type, event_type_name((EventType)i)) == 0) query->type = i;
  if (query->entity && !find_entity(call, open, query)) return false;
  call->error.code = ERROR_NONE; /* the entity may have been found only among the events */

  call_write_run(call, run);
  warn_of_name(call, run, query);
  if (!page_begin(&query->page, call, "events")) return false;
  if (!run_has_events(run, query->from, query->to) && query->from <= query->to) {
    query->copy = call_copy_run(call, run);
    return query->copy && call_finish_in_background(call, replay_events, query);
  }
  list_events(query, open.game->world, &run->events);
  return page_end(&query->page);
}
