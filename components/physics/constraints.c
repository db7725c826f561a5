/* Makes Chipmunk's constraints of Joints: one that holds the anchors, and for a hinge or a weld up
 * to two that hold the angle. */
#include "components/physics/joint.h"
#include "components/physics/simulation.h"

#define LONGEST_ARM 1e4         /* from a body's centre to an anchor; see LEAST_INERTIA */
#define FASTEST_CORRECTION 60.0 /* units or radians a second */

enum { MOST_PARTS = 3 };

/* One of Chipmunk's constraints, and where its impulse is kept between frames. */
typedef struct {
  cpConstraint *constraint;
  double *impulse, *kept;
  size_t count; /* of numbers in the impulse */
} ConstraintPart;

struct Constraint {
  Joint *joint;
  Actor *own, *other;
  cpVect anchors[2]; /* in those Actors' own coordinates */
  ConstraintPart parts[MOST_PARTS];
  size_t count; /* 0 once it has broken */
  cpDampedSpring *spring;
};

static void add_part(const Simulation *simulation, Constraint *made, ConstraintPart part) {
  /* Chipmunk raises `errorBias` to the power of the step. It is given a step of 1 for that, which
   * every libm gets exactly right, and so this is the correction for each second. */
  part.constraint->errorBias = 1 - CORRECTION / simulation->step;
  part.constraint->maxBias = FASTEST_CORRECTION;
  for (size_t i = 0; i < part.count; i++) part.impulse[i] = part.kept[i];
  made->parts[made->count++] = part;
}

static void hold_anchors(const Simulation *simulation, Constraint *made) {
  Arena *arena = simulation->game->scratch;
  Joint *joint = made->joint;
  cpBody *a = &made->own->body, *b = &made->other->body;
  cpVect from = made->anchors[0], to = made->anchors[1];
  double length = joint->length > 0 ? joint->length : joint->start_length,
         *kept = &joint->impulse.x;
  if (joint_is_pinned(joint) || (joint->kind == JOINT_KIND_ROD && length < SLOP)) {
    cpPivotJoint *pivot = cpPivotJointInit(arena_new(arena, cpPivotJoint, 1), a, b, from, to);
    add_part(simulation, made, (ConstraintPart){&pivot->constraint, &pivot->jAcc.x, kept, 2});
  } else if (joint->kind == JOINT_KIND_ROD) {
    /* Its init measures the length afresh, and prints a warning if that is 0. */
    cpPinJoint *rod =
        cpPinJointInit(arena_new(arena, cpPinJoint, 1), NULL, NULL, cpvzero, cpv(1, 0));
    rod->constraint.a = a;
    rod->constraint.b = b;
    rod->anchorA = from;
    rod->anchorB = to;
    rod->dist = length;
    add_part(simulation, made, (ConstraintPart){&rod->constraint, &rod->jnAcc, kept, 1});
  } else if (joint->kind == JOINT_KIND_ROPE) {
    cpSlideJoint *rope =
        cpSlideJointInit(arena_new(arena, cpSlideJoint, 1), a, b, from, to, 0, length);
    add_part(simulation, made, (ConstraintPart){&rope->constraint, &rope->jnAcc, kept, 1});
  } else {
    made->spring =
        cpDampedSpringInit(arena_new(arena, cpDampedSpring, 1), a, b, from, to, length, 0, 0);
    /* A stiffer one would overshoot within a substep, and gain speed without end. */
    double give =
        a->m_inv + a->i_inv * cpvdistsq(from, a->cog) + b->m_inv + b->i_inv * cpvdistsq(to, b->cog);
    made->spring->stiffness =
        MIN(joint->stiffness, 1 / (give * simulation->step * simulation->step));
    add_part(simulation, made, (ConstraintPart){&made->spring->constraint});
  }
}

static void hold_angle(const Simulation *simulation, Constraint *made) {
  Arena *arena = simulation->game->scratch;
  Joint *joint = made->joint;
  cpBody *a = &made->own->body, *b = &made->other->body;
  if (!joint_is_pinned(joint) || a->i_inv + b->i_inv == 0) return;
  bool is_weld = joint->kind == JOINT_KIND_WELD;
  if (!is_weld && joint->motor_speed != 0) {
    cpSimpleMotor *motor =
        cpSimpleMotorInit(arena_new(arena, cpSimpleMotor, 1), a, b, joint->motor_speed * RADIANS);
    motor->constraint.maxForce = joint->motor_torque;
    add_part(simulation, made,
             (ConstraintPart){&motor->constraint, &motor->jAcc, &joint->motor_impulse, 1});
  }
  /* Chipmunk's angle is the other's less its own. */
  double rest = -joint->start_angle;
  if (is_weld) {
    cpGearJoint *gear = cpGearJointInit(arena_new(arena, cpGearJoint, 1), a, b, rest, 1);
    add_part(simulation, made,
             (ConstraintPart){&gear->constraint, &gear->jAcc, &joint->angle_impulse, 1});
  } else if (joint->min_angle != 0 || joint->max_angle != 0) {
    cpRotaryLimitJoint *limit = cpRotaryLimitJointInit(arena_new(arena, cpRotaryLimitJoint, 1), a,
                                                       b, rest - joint->max_angle * RADIANS,
                                                       rest - joint->min_angle * RADIANS);
    add_part(simulation, made,
             (ConstraintPart){&limit->constraint, &limit->jAcc, &joint->angle_impulse, 1});
  }
}

static void tie(const Game *game, const Constraint *made, Entity other, const Vec2 *anchors) {
  Joint *joint = made->joint;
  joint->is_tied = true;
  joint->other = other;
  joint->pin = affine_apply_inverse(entity_to_world(game->world, other), anchors[0]);
  joint->start_length = vec2_distance(anchors[0], anchors[1]);
  joint->start_angle = saturated(made->own->body.a - made->other->body.a);
  joint->impulse = vec2(0, 0);
  joint->angle_impulse = joint->motor_impulse = 0;
}

static void keep_apart(Arena *arena, Actor *actor, const Actor *other) {
  Tie *link = arena_new(arena, Tie, 1);
  *link = (Tie){other, actor->ties};
  actor->ties = link;
}

static bool is_in_reach(const Actor *actor, Vec2 anchor) {
  return vec2_length(anchor) <= FARTHEST && vec2_distance(anchor, from_cp(actor->body.p)) <=
                                                (actor->is_dynamic ? LONGEST_ARM : FARTHEST);
}

static void load(Game *game, Simulation *simulation, Joint *joint) {
  if (!joint->is_tied && joint->to.name) link_find(game, joint->base.entity, &joint->to);
  Entity other = joint_other(game, joint);
  Error error;
  if (joint->is_broken || !other.slot) return;
  if (!joint_can_hold(game->world, joint, other, &error)) {
    joint_warn(game, joint, error.message);
    return;
  }
  Constraint *made = arena_new(game->scratch, Constraint, 1);
  made->joint = joint;
  made->own = simulation_find(simulation, joint->base.entity).actor;
  made->other = simulation_find(simulation, other).actor;
  Vec2 anchors[2];
  joint_anchors(game, joint, other, anchors);
  if (!is_in_reach(made->own, anchors[0]) || !is_in_reach(made->other, anchors[1])) {
    joint_warn(game, joint,
               "The Joint holds nothing, for an anchor is more than 10,000 units from its body, or "
               "10,000,000 from the origin.");
    return;
  }
  if (!joint->is_tied) tie(game, made, other, anchors);
  made->anchors[0] = to_cp(vec2_subtract(anchors[0], made->own->origin));
  made->anchors[1] = to_cp(vec2_subtract(anchors[1], made->other->origin));
  hold_anchors(simulation, made);
  hold_angle(simulation, made);
  if (joint_is_pinned(joint)) {
    keep_apart(game->scratch, made->own, made->other);
    keep_apart(game->scratch, made->other, made->own);
  }
  array_push(&simulation->constraints, made);
}

void constraints_load(Game *game, Simulation *simulation) {
  for (Joint *joint = joint_first(game); joint; joint = joint_next(game, joint))
    load(game, simulation, joint);
}

/* Of all that decides where it holds its bodies. */
static uint64_t hash_of(const Constraint *made) {
  const Joint *joint = made->joint;
  const cpBody *a = &made->own->body, *b = &made->other->body;
  Vec2 measures[] = {from_cp(cpTransformPoint(a->transform, made->anchors[0])),
                     from_cp(cpTransformPoint(b->transform, made->anchors[1])),
                     from_cp(cpvsub(a->v, b->v)),
                     {a->w - b->w, saturated(a->a - b->a)},
                     {joint->length, joint->stiffness},
                     {joint->min_angle, joint->max_angle},
                     {joint->motor_speed, joint->break_force}};
  uint64_t hash = joint->kind;
  for (size_t i = 0; i < COUNT_OF(measures); i++) hash = hash_point(hash, measures[i]);
  return hash;
}

void constraints_join_islands(Simulation *simulation) {
  array_each (each, &simulation->constraints) {
    Constraint *made = *each;
    if (!made->count) continue;
    islands_join(made->own, made->other);
    uint64_t hash = hash_of(made);
    made->own->links += hash;
    made->other->links += hash;
  }
}

static size_t awake_parts(const Constraint *made) {
  return made->own->is_awake || made->other->is_awake ? made->count : 0;
}

#define each_awake_part(part, made)                                                                \
  for (ConstraintPart *part = (made)->parts; (part) < (made)->parts + awake_parts(made); (part)++)

/* Chipmunk takes its damping from libm's exp. This is that function's implicit step. */
static void prepare_spring(cpDampedSpring *spring, double damping, double step) {
  spring->constraint.klass->preStep(&spring->constraint, step);
  double loss = damping * step / spring->nMass;
  spring->v_coef = loss / (1 + loss);
}

void constraints_prepare(Simulation *simulation) {
  array_each (each, &simulation->constraints) {
    Constraint *made = *each;
    if (!awake_parts(made)) continue;
    bool is_driven = (made->joint->kind == JOINT_KIND_HINGE && made->joint->motor_speed != 0) ||
                     actor_drives(made->own) || actor_drives(made->other);
    made->own->is_flying = made->other->is_flying = false;
    made->own->is_driven |= is_driven;
    made->other->is_driven |= is_driven;
    if (made->spring)
      prepare_spring(made->spring, made->joint->damping, simulation->step);
    else
      each_awake_part (part, made) part->constraint->klass->preStep(part->constraint, 1);
  }
}

void constraints_warm_start(Simulation *simulation) {
  array_each (made, &simulation->constraints)
    each_awake_part (part, *made) part->constraint->klass->applyCachedImpulse(part->constraint, 1);
}

void constraints_solve(Simulation *simulation) {
  array_each (made, &simulation->constraints)
    each_awake_part (part, *made)
      part->constraint->klass->applyImpulse(part->constraint, simulation->step);
}

static void snap(Game *game, Constraint *made, double force) {
  const RigidBody *rigid = (made->own->is_dynamic ? made->own : made->other)->rigid;
  game_trace_enter(game, &made->joint->base);
  game_resume_cause(game, rigid->cause);
  game_note(game, "the force on it was %.4g, and its breakForce is %g", force,
            made->joint->break_force);
  game_do_action(game, &made->joint->base, JOINT_DO_BREAK, NO_VALUE);
  game_trace_leave(game);
  made->count = 0;
}

void constraints_finish(Game *game, Simulation *simulation) {
  array_each (each, &simulation->constraints) {
    Constraint *made = *each;
    if (!awake_parts(made)) continue;
    each_awake_part (part, made)
      for (size_t i = 0; i < part->count; i++)
        part->kept[i] = part->impulse[i] = isfinite(part->impulse[i]) ? part->impulse[i] : 0;
    cpConstraint *holder = made->parts[0].constraint;
    double force = fabs(holder->klass->getImpulse(holder)) / simulation->step;
    if (made->joint->break_force > 0 && force > made->joint->break_force) snap(game, made, force);
  }
}
