/* The presets of Particles, and what its properties make of them. */
#pragma once

#include "generated/components.h"

typedef struct {
  bool is_stream;
  int32_t count;
  double rate, lifetime;
  double speed, slowest; /* the second as a share of the first */
  Vec2 direction;        /* of length 1 */
  double spread;
  double gravity, drag; /* drag slows one to a quarter in 1 / drag seconds */
  Vec2 area;
  double size;
  Color color, end_color; /* 0 where each has one of its own */
} ParticleStyle;

ParticleStyle particles_style(const Particles *particles);
