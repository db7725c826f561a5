/* What a Tween's `field` names: a number, vector or colour that can be set. */
#pragma once

#include "generated/components.h"

typedef enum { AXIS_BOTH, AXIS_X, AXIS_Y } TweenAxis;

typedef struct {
  Entity entity;
  Component *component; /* NULL for one of the entity's own keys */
  const Field *field;
  TweenAxis axis;
} TweenTarget;

bool tween_target_find(World *world, Entity entity, Text name, TweenTarget *target, Error *error);

/* Whether no rule depends on it, unless a script, wire or reading looks. */
bool tween_target_is_looks(const World *world, TweenTarget target);

/* Makes `given` a value of the target's kind. A step toward a value need not be in its range. */
bool tween_target_convert(World *world, TweenTarget target, Value given, bool is_step, Value *value,
                          Error *error);

/* This is no read of the game's (reads.h). */
Value tween_target_get(const World *world, TweenTarget target);

/* These set the nearest value that it can hold. A position that jumps crosses nothing. */
void tween_target_set(Game *game, TweenTarget target, Value value);
void tween_target_jump(Game *game, TweenTarget target, Value value);
