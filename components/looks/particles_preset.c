#include "components/looks/particles_preset.h"

/* clang-format off */
static const ParticleStyle PRESETS[] = {
    [PARTICLES_PRESET_SPARKS] = {
        .count = 28, .rate = 60, .lifetime = 0.7, .speed = 13, .slowest = 0.25,
        .direction = {0, -1}, .spread = 360, .gravity = 12, .drag = 3.5,
        .size = 0.11, .color = 0xFFF6B8FF, .end_color = 0xFF5A14FF},
    [PARTICLES_PRESET_SMOKE] = {
        .is_stream = true, .count = 14, .rate = 12, .lifetime = 2.8, .speed = 1.8, .slowest = 0.6,
        .direction = {0, -1}, .spread = 36, .gravity = -0.5, .drag = 0.3, .area = {0.2, 0.1},
        .size = 0.8, .color = 0xD8D8DC78, .end_color = 0x82848E50},
    [PARTICLES_PRESET_RAIN] = {
        .is_stream = true, .count = 100, .rate = 380, .lifetime = 0.6, .speed = 17, .slowest = 0.65,
        .direction = {-0.1961, 0.9806}, .spread = 2, .gravity = 3,
        .size = 0.035, .color = 0xB4D2FFB0, .end_color = 0xB4D2FFB0},
    [PARTICLES_PRESET_CONFETTI] = {
        .count = 110, .rate = 50, .lifetime = 3, .speed = 26, .slowest = 0.3,
        .direction = {0, -1}, .spread = 110, .gravity = 15, .drag = 3, .area = {0.4, 0.2},
        .size = 0.22},
};
/* clang-format on */

ParticleStyle particles_style(const Particles *particles) {
  ParticleStyle style = PRESETS[particles->preset];
  if (particles->count) style.count = particles->count;
  if (particles->rate > 0) style.rate = particles->rate;
  style.is_stream =
      particles->rate > 0 || (style.is_stream && !particles->count && !particles->burst_on);
  if (particles->lifetime > 0) style.lifetime = particles->lifetime;
  if (particles->speed > 0) style.speed = particles->speed;
  double length = vec2_length(particles->direction);
  if (length > 1e-9) style.direction = vec2_scale(particles->direction, 1 / length);
  if (particles->spread > 0) style.spread = particles->spread;
  style.gravity *= particles->gravity_scale;
  if (!vec2_is_zero(particles->area)) style.area = particles->area;
  if (particles->size > 0) style.size = particles->size;
  if (particles->color) style.color = style.end_color = particles->color;
  if (particles->end_color) style.end_color = particles->end_color;
  return style;
}
