#include "run/seating.h"

#include <assert.h>

#include "engine/game/seat.h"
#include "os/secret.h"

void seating_make(Run *run) {
  size_t count = json_array_size(json_object_get(run->recording.start, "seats"));
  if (!count) return;
  char secret[SECRET_SIZE];
  json_t *handles = json_array();
  for (size_t i = 0; i < count; i++) {
    secret_make(secret);
    json_array_append_new(handles, json_sprintf("seat-%s", secret));
  }
  run->seating = json_pack("{so sI}", "handles", handles, "salt", (json_int_t)secret_number());
}

size_t seating_count(const Run *run) {
  return json_array_size(json_object_get(run->seating, "handles"));
}

Seat seating_at(Run *run, size_t index) {
  assert(index < seating_count(run));
  const json_t *handle = json_array_get(json_object_get(run->seating, "handles"), index);
  return (Seat){run, (int)index, json_is_string(handle) ? json_string_value(handle) : ""};
}

const char *seat_team_name(Seat seat) {
  const json_t *teams = json_object_get(seat.run->recording.start, "seats");
  return json_string_value(json_array_get(teams, (size_t)seat.index));
}

Seat seating_find(const Runs *runs, const char *handle) {
  array_each (run, &runs->all)
    for (size_t i = 0; (*run)->seating && i < seating_count(*run); i++)
      if (secret_matches(handle, seating_at(*run, i).handle)) return seating_at(*run, i);
  return (Seat){0};
}

Game *seat_create_view(Seat seat) {
  assert(seat.run && seat.run->head.game);
  Game *game = seat.run->head.game;
  uint64_t salt = (uint64_t)json_integer_value(json_object_get(seat.run->seating, "salt"));
  return seat_view(game, seat_teams(game).items[seat.index], salt + (uint64_t)seat.index);
}

void seat_filter_events(Seat seat, const Events *all, size_t first, Events *seen) {
  SeatSet own = (SeatSet)1 << seat.index;
  bool saw_message = false;
  for (size_t i = first; i < all->count; i++) {
    RecordedEvent event = all->items[i];
    bool is_seen = !(event.hidden_from & own) && (event.type != EVENT_HEARD || saw_message);
    if (event.type == EVENT_MESSAGE) saw_message = is_seen;
    if (event.data_hidden_from & own) event.data = NO_VALUE;
    if (is_seen) array_push(seen, event);
  }
}
