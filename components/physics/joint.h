/* What the solver asks of a Joint. */
#pragma once

#include "generated/components.h"

/* Its other end, which is the root for the world. NO_ENTITY while that is missing or off. */
Entity joint_other(const Game *game, const Joint *joint);

/* Whether it can hold with that end. If not, the error says why. It works on documents too. */
bool joint_can_hold(const World *world, const Joint *joint, Entity other, Error *error);

/* Says once why it holds nothing. */
void joint_warn(Game *game, Joint *joint, const char *why);

/* Its own anchor and the other, in the world. */
void joint_anchors(const Game *game, const Joint *joint, Entity other, Vec2 anchors[static 2]);

/* Whether both anchors are one point. */
static inline bool joint_is_pinned(const Joint *joint) {
  return joint->kind == JOINT_KIND_HINGE || joint->kind == JOINT_KIND_WELD;
}
