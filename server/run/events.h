/* Records the events of a game (messages, spawns, warnings) and writes them as JSON. A record holds
 * ids and names rather than handles, since it outlives its entity. */
#pragma once

#include "engine/game/seat.h"

typedef struct {
  int32_t frame;
  EventType type;
  Text name;
  Text scene;
  uint32_t id; /* of its entity; 0 for none */
  Text entity_name;
  Text data_name; /* where the data is an entity */
  Text sentence;
  Value data;
  SeatSet hidden_from, data_hidden_from; /* as things stood when it happened */
  int32_t last_frame;                    /* of a warning's repeats, */
  uint64_t repeats;                      /* which are counted and not kept */
} RecordedEvent;

/* In order. The rows of type EVENT_HEARD belong to the message before them. */
typedef Array(RecordedEvent) Events;

/* Adds an event, or counts it as a repeat of an equal warning and returns that one's row.
 * `warnings` is an index of the rows, which may have been shortened since. */
const RecordedEvent *events_add(Events *events, Map *warnings, const RecordedEvent *event);

/* An Observer that keeps what it is told in one frame, up to a limit. */
typedef struct {
  Observer observer;
  Events events;
  Map warnings;
  Map late_messages; /* the names of those that were kept past the limit */
} Recorder;

Recorder recorder_make(void);
void recorder_clear(Recorder *recorder);
void recorder_free(Recorder *recorder);

void events_mark_texts(const Events *events, TextMarks *marks);

/* The index of the first event of this frame or a later one. */
size_t events_find(const Events *events, int32_t frame);

/* Writes the event at `index` as clients see it. `world` belongs to the game that had the event. */
void events_write(JsonWriter *writer, const World *world, const Events *events, size_t index);

/* Whether a warning with this code means that a Lua or step script was stopped, or never ran. */
bool warning_stops_script(const char *code);

const char *event_type_name(EventType type);
