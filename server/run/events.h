/* Events as a run keeps them. They hold names rather than handles, since their entities go. */
#pragma once

#include "engine/seat.h"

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
} KeptEvent;

/* In order. The rows of type EVENT_HEARD belong to the message before them. */
typedef Array(KeptEvent) Events;

/* An Observer that keeps what it is told. */
typedef struct {
  Observer observer;
  Events events;
} Recorder;

Recorder recorder_make(void);

/* The index of the first event of this frame or a later one. */
size_t events_find(const Events *events, int32_t frame);

/* Writes the event at `index` as clients see it. `world` belongs to the game that had the event. */
void events_write(JsonWriter *writer, const World *world, const Events *events, size_t index);

const char *event_type_name(EventType type);
