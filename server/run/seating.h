/* A seat is one team's access to a run. Each team in the start's `seats` gets an unguessable
 * handle. A fork, a replay or a test of the run has the same teams, but no handles. */
#pragma once

#include "run/runs.h"

typedef struct {
  Run *run; /* NULL for no seat */
  int index;
  const char *handle;
} Seat;

/* Gives a run whose start has `seats` its handles. */
void seating_make(Run *run);

size_t seating_count(const Run *run);
Seat seating_at(Run *run, size_t index);
const char *seat_team_name(Seat seat);

Seat seating_find(const Runs *runs, const char *handle);

/* The run's game as the seat may see it, for the caller to destroy. The run is ready. */
Game *seat_create_view(Seat seat);

/* Appends the events, from index `first` on, as the seat could see each when it happened. */
void seat_filter_events(Seat seat, const Events *all, size_t first, Events *seen);
