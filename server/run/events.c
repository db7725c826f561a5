#include "run/events.h"

#include <assert.h>

#include "run/reply_format.h"

enum { LISTENERS_SHOWN = 20, MOST_ROWS = 400000, MOST_LATE_ROWS = 10000 };

const char *event_type_name(EventType type) {
  static const char *const names[] = {
      [EVENT_MESSAGE] = "message", [EVENT_ACTION] = "action",   [EVENT_SOUND] = "sound",
      [EVENT_SPAWN] = "spawn",     [EVENT_DESTROY] = "destroy", [EVENT_SCENE] = "scene",
      [EVENT_REFUSED] = "refused", [EVENT_WARNING] = "warning", [EVENT_PRINT] = "print",
      [EVENT_HEARD] = "heard",
  };
  return names[type];
}

static Text name_of(const World *world, Entity entity) {
  return world && entity_exists(world, entity) ? entity_node(world, entity)->name : 0;
}

static SeatSet seats_but(const Game *game, Text team) {
  int seat = seat_of_team(game, team);
  return seat < 0 ? ~(SeatSet)0 : ~((SeatSet)1 << seat);
}

/* A sentence may name anything, so a refusal is for the team that acted, and any other for the
 * host. */
static SeatSet seats_kept_from(const Game *game, const Event *event) {
  return seats_hidden_from(game, event->entity) |
         (event->sentence ? seats_but(game, event->team) : 0);
}

static bool is_repeat(const RecordedEvent *first, const RecordedEvent *event) {
  return first->type == EVENT_WARNING && first->name == event->name &&
         first->sentence == event->sentence && first->entity_name == event->entity_name &&
         first->scene == event->scene && first->hidden_from == event->hidden_from;
}

const RecordedEvent *events_add(Events *events, Map *warnings, const RecordedEvent *event) {
  if (event->type == EVENT_WARNING) {
    uint32_t key = ((event->sentence * 65599 + event->entity_name) * 65599 + event->scene) * 2 + 1;
    uint32_t place = map_get(warnings, key);
    RecordedEvent *first = place && place <= events->count ? &events->items[place - 1] : NULL;
    if (first && is_repeat(first, event)) {
      first->repeats += 1 + event->repeats;
      first->last_frame = MAX(event->frame, event->last_frame);
      return first;
    }
    map_set(warnings, key, (uint32_t)events->count + 1);
  }
  array_push(events, *event);
  return NULL;
}

/* Past the limit it keeps warnings, and one message of each name for those who wait for it. */
static bool has_room(Recorder *recorder, const Event *event) {
  size_t rows = recorder->events.count;
  if (rows < MOST_ROWS) return true;
  if (rows >= MOST_ROWS + MOST_LATE_ROWS) return false;
  if (event->type != EVENT_MESSAGE) return event->type == EVENT_WARNING;
  bool is_new = !map_get(&recorder->late_messages, event->name);
  map_set(&recorder->late_messages, event->name, 1);
  return is_new;
}

static void count_left_out(Recorder *recorder, const Game *game) {
  const RecordedEvent warning = {
      .frame = game->state.frame,
      .type = EVENT_WARNING,
      .name = text_of(game->texts, "too_many_events"),
      .sentence = text_of(game->texts, "A frame keeps 400,000 events. Its others did happen, and "
                                       "are only counted here."),
      .hidden_from = game->state.seats ? ~(SeatSet)0 : 0};
  events_add(&recorder->events, &recorder->warnings, &warning);
}

static void record(Observer *observer, const Game *game, const Event *event) {
  const World *world = game->world;
  Recorder *recorder = CONTAINER_OF(observer, Recorder, observer);
  Events *events = &recorder->events;
  if (!has_room(recorder, event)) {
    if (event->type != EVENT_HEARD) count_left_out(recorder, game);
    return;
  }
  /* Several components of one entity may hear a message. */
  if (event->type == EVENT_HEARD && events->count && array_last(events).type == EVENT_HEARD &&
      array_last(events).id == event->entity.id)
    return;
  RecordedEvent kept = {.frame = game->state.frame,
                        .type = event->type,
                        .name = event->name,
                        .scene = world ? world->scene.name : 0,
                        .id = event->entity.id,
                        .entity_name = name_of(world, event->entity),
                        .sentence = event->sentence ? text_of(game->texts, event->sentence) : 0,
                        .data = event->data};
  if (event->data.kind == VALUE_ENTITY) kept.data_name = name_of(world, event->data.entity);
  if (game->state.seats) kept.hidden_from = seats_kept_from(game, event);
  if (game->state.seats && event->data.kind == VALUE_ENTITY)
    kept.data_hidden_from = seats_hidden_from(game, event->data.entity);
  if (game->state.seats && event->type == EVENT_ACTION && event->team)
    kept.data_hidden_from = seats_but(game, event->team);
  events_add(events, &recorder->warnings, &kept);
}

Recorder recorder_make(void) { return (Recorder){.observer.event = record}; }

void recorder_clear(Recorder *recorder) {
  if (recorder->events.count >= MOST_ROWS) recorder_free(recorder);
  recorder->events.count = 0;
}

void recorder_free(Recorder *recorder) {
  array_free(&recorder->events);
  map_free(&recorder->warnings);
  map_free(&recorder->late_messages);
}

size_t events_find(const Events *events, int32_t frame) {
  size_t low = 0, high = events->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (events->items[middle].frame < frame)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static void write_listeners(JsonWriter *writer, const World *world, const Events *events,
                            size_t message) {
  uint32_t shown[LISTENERS_SHOWN];
  size_t count = 0;
  write_array(writer, "heardBy");
  for (size_t i = message + 1; i < events->count; i++) {
    const RecordedEvent *row = &events->items[i];
    if (row->type == EVENT_MESSAGE || row->frame != events->items[message].frame) break;
    if (row->type != EVENT_HEARD || !row->id) continue;
    bool is_new = true;
    for (size_t j = 0; j < MIN(count, LISTENERS_SHOWN); j++) is_new &= shown[j] != row->id;
    if (!is_new || count++ >= LISTENERS_SHOWN) continue;
    shown[count - 1] = row->id;
    write_entity_named(writer, NULL, row->id, world_chars(world, row->entity_name));
  }
  write_array_end(writer);
  if (count > LISTENERS_SHOWN) write_number(writer, "heardCount", (double)count);
}

void events_write(JsonWriter *writer, const World *world, const Events *events, size_t index) {
  assert(index < events->count);
  const RecordedEvent *event = &events->items[index];
  write_object(writer, NULL);
  write_number(writer, "frame", event->frame);
  write_string(writer, "type", event_type_name(event->type));
  write_string(writer, "name", world_chars(world, event->name));
  if (event->id)
    write_entity_named(writer, "entity", event->id, world_chars(world, event->entity_name));
  if (event->data.kind == VALUE_ENTITY && event->data.entity.id)
    write_entity_named(writer, "data", event->data.entity.id, world_chars(world, event->data_name));
  else if (event->data.kind != VALUE_NONE)
    value_write(writer, "data", world, event->data);
  if (event->sentence)
    write_string(writer, event->type == EVENT_REFUSED ? "reason" : "message",
                 world_chars(world, event->sentence));
  if (event->repeats) {
    write_number(writer, "count", (double)event->repeats + 1);
    write_number(writer, "lastFrame", event->last_frame);
  }
  if (event->type == EVENT_MESSAGE) write_listeners(writer, world, events, index);
  write_object_end(writer);
}

bool warning_stops_script(const char *code) {
  static const char *const codes[] = {"script_error", "script_budget", "script_loop",
                                      "script_not_found", "bad_step"};
  for (size_t i = 0; i < COUNT_OF(codes); i++)
    if (strcmp(code, codes[i]) == 0) return true;
  return false;
}

void events_mark_texts(const Events *events, TextMarks *marks) {
  array_each (event, events) {
    Text all[] = {event->name,      event->scene,    event->entity_name,
                  event->data_name, event->sentence, value_held_text(event->data)};
    for (size_t i = 0; i < COUNT_OF(all); i++) texts_mark(marks, all[i]);
  }
}
