/* Joint: ties two entities together. constraints.c hands it to the solver. */
#include "generated/joint.h"

#include "components/physics/joint.h"
#include "components/physics/rigid_body.h"
#include "engine/draw/draw.h"

static Entity named_end(const World *world, const Joint *joint) {
  return joint->to.name ? link_peek(world, joint->base.entity, &joint->to) : WORLD_ROOT;
}

/* It keeps to the entity that it was tied to, though another may have the same name. */
Entity joint_other(const Game *game, const Joint *joint) {
  Entity other = joint->is_tied ? joint->other : named_end(game->world, joint);
  return entity_is_active(game->world, other) ? other : NO_ENTITY;
}

static bool is_dynamic(const World *world, Entity owner) {
  const RigidBody *rigid = (RigidBody *)component_find(world, owner, TYPE_RIGID_BODY);
  return rigid && rigid->mode == RIGID_BODY_MODE_DYNAMIC;
}

bool joint_can_hold(const World *world, const Joint *joint, Entity other, Error *error) {
  Entity self = joint->base.entity;
  Entity own_body = rigid_owner_of(world, self), other_body = rigid_owner_of(world, other);
  if (entity_equal(self, other) || (own_body.slot && entity_equal(own_body, other_body)))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "The Joint ties \"%.100s\" to itself, and so holds nothing. Let `to` name "
                     "another body, or leave it empty for the world.",
                     entity_name(world, own_body.slot ? own_body : self));
  if (!is_dynamic(world, own_body) && !is_dynamic(world, other_body))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "The Joint is between two immovable things, \"%.100s\" and %s%.100s%s, and so "
                     "holds nothing. Give one of them a Dynamic RigidBody.",
                     entity_name(world, self), entity_is_root(other) ? "the world" : "\"",
                     entity_is_root(other) ? "" : entity_name(world, other),
                     entity_is_root(other) ? "" : "\"");
  if (joint->kind == JOINT_KIND_HINGE && joint->min_angle > joint->max_angle)
    return error_set(
        error, ERROR_INVALID_ARGUMENT,
        "The Joint's minAngle, %g, is above its maxAngle, %g, and so it holds nothing. "
        "Swap them, or set both to 0 for no limits.",
        joint->min_angle, joint->max_angle);
  return true;
}

void joint_warn(Game *game, Joint *joint, const char *why) {
  if (!joint->has_warned) game_warn(game, joint->base.entity, "bad_joint", "%s", why);
  joint->has_warned = true;
}

static void check_unused(const Joint *joint, Check *check) {
  const char *span = !joint_is_pinned(joint)           ? NULL
                     : joint->length > 0               ? "length"
                     : !vec2_is_zero(joint->to_anchor) ? "toAnchor"
                                                       : NULL;
  if (span)
    check_warn(check, "unused_property", span,
               "A Hinge or Weld takes no notice of `%s`: it holds the two at its `anchor`, as they "
               "start. Move `anchor` to that point, or set `kind` to Rod, Rope or Spring.",
               span);
  const char *turn = joint->kind == JOINT_KIND_HINGE ? NULL
                     : joint->motor_speed != 0       ? "motorSpeed"
                     : joint->min_angle != 0         ? "minAngle"
                     : joint->max_angle != 0         ? "maxAngle"
                                                     : NULL;
  if (turn)
    check_warn(check, "unused_property", turn,
               "Only a Hinge has a motor and limits. Set `kind` to Hinge, or `%s` to 0.", turn);
}

/* A script may yet make an end movable, so none of this stops a game from starting. */
bool joint_check(const Game *game, Entity self, const Joint *joint, Check *check) {
  Entity other = named_end(check->world, joint);
  Error error;
  if (check->warn && other.slot && !joint_can_hold(check->world, joint, other, &error))
    check_warn(check, "bad_joint", "to", "%s", error.message);
  if (check->warn) check_unused(joint, check);
  return true;
}

/* With no RigidBody in the scene, physics never runs to find the fault. */
void joint_start(Game *game, Entity self, Joint *joint) {
  Entity other = joint_other(game, joint);
  Error error;
  if (!game->world->pools[TYPE_RIGID_BODY].state.count && other.slot &&
      !joint_can_hold(game->world, joint, other, &error))
    joint_warn(game, joint, error.message);
}

void joint_changed(Game *game, Entity self, Joint *joint, int property) {
  bool has_new_end =
      property == JOINT_TO && !entity_equal(named_end(game->world, joint), joint->other);
  if (has_new_end || property == JOINT_KIND || property == JOINT_ANCHOR ||
      property == JOINT_TO_ANCHOR || (property == JOINT_IS_BROKEN && joint->is_broken))
    joint->is_tied = joint->has_warned = false;
}

void joint_do_break(Game *game, Entity self, Joint *joint) {
  if (joint->is_broken) return;
  joint->is_broken = true;
  Entity ends[] = {self, joint_other(game, joint)};
  for (size_t i = 0; i < COUNT_OF(ends); i++) {
    RigidBody *rigid = rigid_body_of(game, rigid_owner_of(game->world, ends[i]));
    if (rigid) rigid_wake(game, rigid);
  }
  joint->is_tied = false;
  game_send(game, self, joint->break_message, NO_VALUE);
}

void joint_anchors(const Game *game, const Joint *joint, Entity other, Vec2 anchors[static 2]) {
  anchors[0] = affine_apply(entity_to_world(game->world, joint->base.entity), joint->anchor);
  anchors[1] = joint_is_pinned(joint) && !joint->is_tied
                   ? anchors[0]
                   : affine_apply(entity_to_world(game->world, other),
                                  joint_is_pinned(joint) ? joint->pin : joint->to_anchor);
}

void joint_draw(const Game *game, Entity self, const Joint *joint, DrawList *list) {
  Entity other = joint_other(game, joint);
  if (joint->is_broken || !other.slot) return;
  Affine to_world = entity_to_world(game->world, self);
  Vec2 anchors[2], origin = affine_apply_inverse(to_world, vec2(0, 0));
  joint_anchors(game, joint, other, anchors);
  to_world.origin = vec2(0, 0);
  Affine from_world = {affine_apply_inverse(to_world, vec2(1, 0)),
                       affine_apply_inverse(to_world, vec2(0, 1)), origin};
  draw_transformed(list, from_world);
  if (!joint_is_pinned(joint) && (joint->color & 0xFF))
    draw_polyline(list, anchors, 2, (Paint){.stroke = joint->color, .width = 0.08});
  if (!draw_vectors(list)) return;
  bool gives = joint->kind == JOINT_KIND_ROPE || joint->kind == JOINT_KIND_SPRING;
  draw_polyline(list, anchors, 2, (Paint){.stroke = VECTOR_PATH, .is_dashed = gives});
  for (size_t i = 0; i < COUNT_OF(anchors); i++)
    draw_box(list, rect_around(anchors[i], vec2(0.24, 0.24)),
             joint->kind == JOINT_KIND_WELD ? 0 : 0.12, vector_paint(VECTOR_PATH));
}
