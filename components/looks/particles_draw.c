/* Draws Particles. Each particle has a generator of its own, made from the seed and its number, and
 * its path is a formula in its age. So any frame can be drawn without the one before. */
#include "components/looks/noise.h"
#include "components/looks/particles_preset.h"
#include "engine/draw/draw.h"

enum { MOST_IN_A_STREAM = 2000 };

static const double STREAK = 0.04; /* the seconds of its path that a spark or a drop shows */
static const Color CONFETTI[] = {0xFF4F6DFF, 0xFFC93CFF, 0x3DDC84FF,
                                 0x3FB6FFFF, 0xB57BFFFF, 0xFFFFFFFF};

typedef struct {
  const Particles *particles;
  ParticleStyle style;
  Rect view; /* that they wrap around in; empty unless they fill it */
  DrawList *list;
} Emitter;

typedef struct {
  Random random;
  Vec2 origin, velocity;
  double age, life; /* the second from 0 to 1 */
  double size;
  Color color;
} Particle;

static double between(Random *random, double low, double high) {
  return low + (high - low) * random_unit(random);
}

/* Drag makes it coast to a halt, and fall at a steady speed in the end. */
static Vec2 position_at(const ParticleStyle *style, const Particle *particle, double age) {
  double coasted = age / (1 + style->drag * age);
  Vec2 position = vec2_add(particle->origin, vec2_scale(particle->velocity, coasted));
  return vec2(position.x, position.y + style->gravity * age * coasted / 2);
}

/* A streak from where it just was. */
static void draw_streak(const Emitter *emitter, const Particle *particle, Vec2 at, double width) {
  Vec2 back =
      vec2_subtract(position_at(&emitter->style, particle, fmax(particle->age - STREAK, 0)),
                    position_at(&emitter->style, particle, fmax(particle->age, STREAK / 8)));
  draw_polyline(emitter->list, (Vec2[]){vec2_add(at, back), at}, 2,
                (Paint){.stroke = particle->color, .width = width});
}

/* It swells and sways. Two discs give it a soft edge. */
static void draw_puff(const Emitter *emitter, Particle *particle, Vec2 at) {
  double life = particle->life, width = particle->size * (0.4 + 1.5 * life);
  at.x += particle->size * life * 0.4 * noise_at(random_next(&particle->random), particle->age);
  Paint paint = {.fill = color_faded(particle->color, 0.6 * fmin(life * 12, 1) * (1 - life))};
  draw_ellipse(emitter->list, rect_around(at, vec2(width, width)), paint);
  draw_ellipse(emitter->list, rect_around(at, vec2(width * 0.7, width * 0.7)), paint);
}

/* A slip of paper that spins, flips and flutters. */
static void draw_slip(const Emitter *emitter, Particle *particle, Vec2 at) {
  Random *random = &particle->random;
  double phase = between(random, 0, 360), age = particle->age;
  Vec2 spin = vec2_from_angle(phase + age * between(random, -400, 400));
  Vec2 flip = vec2_from_angle(phase + age * between(random, 300, 700));
  at.x += particle->size * fmin(age, 1) * vec2_from_angle(phase + age * 300).x;
  Vec2 along = vec2_scale(spin, particle->size / 2);
  Vec2 across = vec2_scale(vec2(-along.y, along.x), 0.1 + 0.55 * fabs(flip.x));
  Vec2 front = vec2_add(at, along), back = vec2_subtract(at, along);
  Vec2 corners[] = {vec2_add(front, across), vec2_subtract(front, across),
                    vec2_subtract(back, across), vec2_add(back, across)};
  Color shade = color_mix(particle->color, particle->color & 0xFF, flip.x < 0 ? 0.2 : 0);
  draw_polygon(emitter->list, corners, COUNT_OF(corners), (Paint){.fill = shade});
}

static double wrapped(double value, double min, double max) {
  return value - (max - min) * floor((value - min) / (max - min));
}

static void draw_particle(const Emitter *emitter, Random seed, Vec2 origin, double age) {
  const ParticleStyle *style = &emitter->style;
  Particle particle = {seed, .age = age};
  Random *random = &particle.random;
  particle.life = age / (style->lifetime * between(random, 0.6, 1));
  if (!(particle.life >= 0 && particle.life < 1)) return;
  particle.origin.x = origin.x + style->area.x * between(random, -0.5, 0.5);
  particle.origin.y = origin.y + style->area.y * between(random, -0.5, 0.5);
  Vec2 heading = vec2_rotated(style->direction, style->spread * between(random, -0.5, 0.5));
  particle.velocity = vec2_scale(heading, style->speed * between(random, style->slowest, 1));
  particle.size = style->size * between(random, 0.7, 1.2);
  Color own = CONFETTI[random_below(random, COUNT_OF(CONFETTI))];
  particle.color = color_mix(style->color ? style->color : own,
                             style->end_color ? style->end_color : own, particle.life);
  particle.color = color_faded(particle.color, fmin((1 - particle.life) * 5, 1));

  Vec2 at = position_at(style, &particle, age);
  Rect view = emitter->view;
  if (rect_has_area(view))
    at = vec2(wrapped(at.x, view.min.x, view.max.x), wrapped(at.y, view.min.y, view.max.y));
  switch (emitter->particles->preset) {
  case PARTICLES_PRESET_SPARKS:
    draw_streak(emitter, &particle, at, particle.size * (1 - 0.6 * particle.life));
    break;
  case PARTICLES_PRESET_RAIN:
    particle.color = color_faded(particle.color, between(random, 0.35, 1));
    draw_streak(emitter, &particle, at, particle.size);
    break;
  case PARTICLES_PRESET_SMOKE: draw_puff(emitter, &particle, at); break;
  case PARTICLES_PRESET_CONFETTI: draw_slip(emitter, &particle, at); break;
  }
}

/* Particle n of a stream is born n / rate seconds into the scene. */
static void draw_stream(const Emitter *emitter, uint64_t seed, double from, double until,
                        double now) {
  const ParticleStyle *style = &emitter->style;
  double rate = fmin(style->rate, MOST_IN_A_STREAM / style->lifetime);
  int64_t first = (int64_t)ceil(fmax(from, now - style->lifetime) * rate);
  for (int64_t n = first; (double)n <= fmin(until, now) * rate; n++)
    draw_particle(emitter, noise_generator(seed, n), vec2(0, 0), now - (double)n / rate);
}

void particles_draw(const Game *game, Entity self, const Particles *particles, DrawList *list) {
  Rect seen;
  if (!draw_seen_box(list, &seen)) return; /* they have no say in what the view fits */
  Emitter emitter = {particles, particles_style(particles), .list = list};
  if (particles->preset == PARTICLES_PRESET_RAIN && vec2_is_zero(particles->area)) {
    emitter.view = seen;
    emitter.style.area = rect_size(seen);
  }
  draw_at_order(list, particles->order);
  const World *world = game->world;
  uint64_t seed = particles->seed ? (uint64_t)particles->seed << 32 : self.id;
  double now = world->state.frame * game->dt;
  const Emission *emissions = list_items(&world->heap, &particles->emissions, Emission);
  for (size_t i = 0; i < particles->emissions.count; i++) {
    const Emission *emission = &emissions[i];
    double from = emission->from * game->dt, until = emission->until * game->dt;
    if (now - until > emitter.style.lifetime) continue;
    if (!emission->count) draw_stream(&emitter, seed, from, until, now);
    Vec2 origin = affine_apply_inverse(entity_to_world(world, self), emission->origin);
    for (int32_t n = 0; n < emission->count; n++)
      draw_particle(&emitter, noise_generator(~seed, (int64_t)emission->from * 4096 + n), origin,
                    now - from);
  }
}
