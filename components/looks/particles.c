/* Particles: bursts and streams. The game keeps only when each began and ended, and never updates
 * them; particles_draw.c works every particle out from that. */
#include "generated/particles.h"

#include "components/looks/particles_preset.h"

enum { MOST_EMISSIONS = 32, FLOWING = INT32_MAX };

static int32_t now(const Game *game) { return (int32_t)game->world->state.frame; }

/* Makes room by forgetting the oldest that is over. */
static void emit(Game *game, Particles *particles, Emission emission) {
  Heap *heap = &game->world->heap;
  if (particles->emissions.count == MOST_EMISSIONS) {
    bool first_flows = list_items(heap, &particles->emissions, Emission)->until == FLOWING;
    list_remove(heap, &particles->emissions, first_flows, sizeof emission);
  }
  Emission *added = list_push(heap, &particles->emissions, Emission);
  added->from = emission.from;
  added->until = emission.until;
  added->count = emission.count;
  added->origin = emission.origin;
}

static void burst(Game *game, Particles *particles, int32_t count, Vec2 origin) {
  if (!count) count = particles_style(particles).count;
  emit(game, particles, (Emission){now(game), now(game), count, origin});
}

static Emission *flowing(Game *game, Particles *particles) {
  Emission *emissions = list_items(&game->world->heap, &particles->emissions, Emission);
  for (size_t i = 0; i < particles->emissions.count; i++)
    if (emissions[i].until == FLOWING) return &emissions[i];
  return NULL;
}

/* Starts or ends what the properties now ask for. A new stream counts from the frame `since`. */
static void follow_properties(Game *game, Entity self, Particles *particles, int32_t since) {
  bool is_stream = particles_style(particles).is_stream;
  bool should_flow = particles->emitting && is_stream;
  Emission *stream = flowing(game, particles);
  if (stream && !should_flow) stream->until = now(game);
  if (!stream && should_flow) emit(game, particles, (Emission){since, FLOWING});
  if (particles->emitting && !particles->was_emitting && !is_stream && !particles->burst_on)
    particles_do_burst(game, self, particles, 0);
  particles->was_emitting = particles->emitting;
}

/* A stream that a scene opens with has been flowing all along. */
void particles_start(Game *game, Entity self, Particles *particles) {
  follow_properties(game, self, particles, now(game) > 1 ? now(game) : INT32_MIN);
}

void particles_changed(Game *game, Entity self, Particles *particles, int property) {
  follow_properties(game, self, particles, now(game));
}

bool particles_hear(Game *game, Entity self, Particles *particles, const Message *message) {
  bool is_at_sender = particles->at_sender && entity_exists(game->world, message->sender);
  burst(game, particles, 0,
        entity_world_position(game->world, is_at_sender ? message->sender : self));
  return true;
}

void particles_do_burst(Game *game, Entity self, Particles *particles, int32_t count) {
  burst(game, particles, count, entity_world_position(game->world, self));
}

void particles_do_burst_at(Game *game, Entity self, Particles *particles, Vec2 position) {
  burst(game, particles, 0, position);
}

void particles_do_start_emitting(Game *game, Entity self, Particles *particles) {
  particles->emitting = true;
  follow_properties(game, self, particles, now(game));
}

void particles_do_stop_emitting(Game *game, Entity self, Particles *particles) {
  particles->emitting = false;
  follow_properties(game, self, particles, now(game));
}
