/* Finds the fixtures that touch, and carries each contact's impulses from substep to substep. */
#include "components/physics/simulation.h"
#include "components/spatial/motion.h"

/* Chipmunk names a contact by a hash of its shapes' ids and corners. With these two ids, and its
 * low 32 bits alone, the name is the same wherever the shapes lie in memory and on any machine. */
enum { FIRST_HASH_ID = 0x10000, SECOND_HASH_ID = 0x2000000, NO_FEATURE = -1 };

static int compare_pairs(const void *first, const void *second) {
  const TouchingPair *a = first, *b = second;
  if (a->first_id != b->first_id) return a->first_id < b->first_id ? -1 : 1;
  if (a->first_part != b->first_part) return a->first_part < b->first_part ? -1 : 1;
  if (a->second_id != b->second_id) return a->second_id < b->second_id ? -1 : 1;
  return (a->second_part > b->second_part) - (a->second_part < b->second_part);
}

static int32_t feature_of(const struct cpContact *contact) {
  return (int32_t)(uint32_t)contact->hash;
}

/* Pairs are mostly asked for in their order. */
static const TouchingPair *recall(Simulation *simulation, const TouchingPair *key) {
  const TouchingPair *pairs = simulation->pairs.items;
  size_t next = simulation->next_pair, count = simulation->pairs.count;
  if (!count) return NULL;
  const TouchingPair *found = next < count && compare_pairs(&pairs[next], key) == 0
                                  ? &pairs[next]
                                  : bsearch(key, pairs, count, sizeof *pairs, compare_pairs);
  if (found) simulation->next_pair = (size_t)(found - pairs) + 1;
  return found;
}

static double margin_of(const cpShape *shape) {
  return shape->klass->type == CP_POLY_SHAPE ? MARGIN : 0;
}

/* The contacts' points are put on the true surfaces, and become relative to their bodies' centres,
 * as the solver takes them. */
static bool collide(Simulation *simulation, Fixture *first, Fixture *second, Touch *touch) {
  touch->pair = (TouchingPair){.first_id = (int32_t)first->entity.id,
                               .first_part = first->number,
                               .second_id = (int32_t)second->entity.id,
                               .second_part = second->number};
  touch->last = recall(simulation, &touch->pair);
  cpCollisionID start = touch->last ? (cpCollisionID)touch->last->nearest : 0;
  first->shape.hashid = FIRST_HASH_ID;
  second->shape.hashid = SECOND_HASH_ID;
  /* Chipmunk starts from the line between the two centres, and finds no normal without one. */
  cpBB bounds = first->shape.bb;
  if (cpvnear(cpBBCenter(bounds), cpBBCenter(second->shape.bb), EPSILON)) first->shape.bb.r += SLOP;
  struct cpCollisionInfo info = cpCollide(&first->shape, &second->shape, start, touch->contacts);
  first->shape.bb = bounds;
  if (!info.count || !(cpvlengthsq(info.n) > 0.5)) return false;

  /* Against a circle, Chipmunk 7.0.3 adds a polygon's radius on the wrong side. */
  if (info.a->klass->type == CP_CIRCLE_SHAPE && info.b->klass->type == CP_POLY_SHAPE)
    touch->contacts[0].r2 =
        cpvsub(touch->contacts[0].r2, cpvmult(info.n, 2 * ((const cpPolyShape *)info.b)->r));
  touch->pair.nearest = (int32_t)info.id;
  touch->first = first;
  touch->second = second;
  touch->normal = from_cp(info.a == &first->shape ? cpvneg(info.n) : info.n);
  touch->arbiter.body_a = info.a->body;
  touch->arbiter.body_b = info.b->body;
  touch->arbiter.count = info.count;
  touch->arbiter.n = info.n;
  touch->arbiter.state = CP_ARBITER_STATE_NORMAL;
  for (struct cpContact *contact = touch->contacts; contact < touch->contacts + info.count;
       contact++) {
    contact->r1 = cpvsub(contact->r1, cpvadd(info.a->body->p, cpvmult(info.n, margin_of(info.a))));
    contact->r2 = cpvsub(contact->r2, cpvsub(info.b->body->p, cpvmult(info.n, margin_of(info.b))));
  }
  return true;
}

static double closing_speed(const Touch *touch, const struct cpContact *contact) {
  const cpArbiter *arbiter = &touch->arbiter;
  return -normal_relative_velocity(arbiter->body_a, arbiter->body_b, contact->r1, contact->r2,
                                   arbiter->n);
}

/* Below 0 where they overlap. */
static double gap_at(const Touch *touch, const struct cpContact *contact) {
  const cpArbiter *arbiter = &touch->arbiter;
  cpVect apart = cpvsub(arbiter->body_b->p, arbiter->body_a->p);
  return cpvdot(cpvadd(cpvsub(contact->r2, contact->r1), apart), arbiter->n);
}

/* A one-way floor holds only what lay on it already, or has just come down on it. */
static bool is_passing_one_way(const Simulation *simulation, const Touch *touch) {
  if (!touch->first->is_one_way && !touch->second->is_one_way) return false;
  if ((touch->second->is_one_way ? -touch->normal.y : touch->normal.y) < ONE_WAY_SLOPE) return true;
  if (touch->last) return false;
  for (int i = 0; i < touch->arbiter.count; i++) {
    const struct cpContact *contact = &touch->contacts[i];
    if (-gap_at(touch, contact) > closing_speed(touch, contact) * simulation->step + 2 * SLOP)
      return true;
  }
  return false;
}

/* Whether a fixture lies wholly behind the surface that `touch` presses on. */
static bool is_behind(const Fixture *fixture, const Touch *touch) {
  Convex convex = fixture_convex(fixture), surface = fixture_convex(touch->second);
  return convex_reach(&convex, touch->normal) <= convex_reach(&surface, touch->normal) + SLOP / 2;
}

/* A body sinks a little into a floor, and so also meets the side of the floor's next piece. That
 * piece is behind the surface which the body is on, while the reverse is not so. */
static bool is_seam(const Touch *touch, const Touch *others, size_t count) {
  for (const Touch *other = others; other < others + count; other++)
    if (other != touch && !other->second->actor->is_dynamic && is_behind(touch->second, other) &&
        !is_behind(other->second, touch))
      return true;
  return false;
}

/* Of one fixture's touches, which are those from `first` on. */
static void drop_seams(Simulation *simulation, size_t first) {
  enum { MOST_COMPARED = 64 };
  Touch *touches = simulation->touches.items + first;
  size_t count = simulation->touches.count - first;
  if (count < 2 || count > MOST_COMPARED) return;
  for (size_t i = count; i-- > 0;) {
    if (touches[i].second->actor->is_dynamic || !is_seam(&touches[i], touches, count)) continue;
    array_remove(&simulation->touches, first + i);
    count--;
  }
}

/* Bodies are searched in the same order in each substep, so each pair is in one list. */
static void list_neighbours(Simulation *simulation, Fixture *fixture) {
  if (fixture->search == simulation->search) return;
  fixture->search = simulation->search;
  fixtures_find_near(simulation, fixture,
                     rect_expanded(rect_from_cp(fixture->shape.bb), 2 * LEEWAY));
  fixture->first_neighbour = (uint32_t)simulation->neighbours.count;
  array_each (near, &simulation->near) array_push(&simulation->neighbours, *near);
  fixture->end_neighbour = (uint32_t)simulation->neighbours.count;
}

/* Room for one more. The heap would hand so much back to the system after each frame. */
static Touch *next_touch(Simulation *simulation) {
  size_t count = simulation->touches.count;
  if (count == simulation->touches.capacity) {
    simulation->touches.capacity = MAX(2 * count, simulation->pairs.count * 9 / 8 + 8);
    Touch *more = arena_new(simulation->game->scratch, Touch, simulation->touches.capacity);
    if (count) memcpy(more, simulation->touches.items, count * sizeof(Touch));
    simulation->touches.items = more;
  }
  return &simulation->touches.items[count];
}

static void search_fixture(Simulation *simulation, Fixture *fixture) {
  size_t first = simulation->touches.count;
  list_neighbours(simulation, fixture);
  for (uint32_t i = fixture->first_neighbour; i < fixture->end_neighbour; i++) {
    Fixture *near = simulation->neighbours.items[i];
    Actor *other = near->actor;
    if (actor_drives(other)) cpShapeUpdate(&near->shape, other->body.transform); /* for tiles */
    if (!cpBBIntersects(fixture->shape.bb, near->shape.bb)) continue;
    simulation->checked++;
    Touch *touch = next_touch(simulation);
    bool is_first = other->is_dynamic && near->entity.id < fixture->entity.id;
    if (!collide(simulation, is_first ? near : fixture, is_first ? fixture : near, touch) ||
        is_passing_one_way(simulation, touch))
      continue;
    simulation->touches.count++;
    if (other->is_dynamic) island_wake(simulation, other);
  }
  drop_seams(simulation, first);
}

size_t touches_find(Simulation *simulation) {
  simulation->touches.count = 0;
  size_t searched = 0, limit = simulation->checked + MOST_PAIRS;
  for (; searched < simulation->awake.count && simulation->checked <= limit; searched++) {
    Actor *body = simulation->awake.items[searched];
    each_fixture (fixture, simulation, body->fixtures) search_fixture(simulation, fixture);
    body->is_searched = true;
  }
  array_each (body, &simulation->awake) (*body)->is_searched = false;
  Touch *touches = simulation->touches.items;
  size_t count = simulation->touches.count, in_order = 1;
  while (in_order < count && compare_pairs(&touches[in_order - 1], &touches[in_order]) < 0)
    in_order++;
  if (in_order < count) qsort(touches, count, sizeof(Touch), compare_pairs);
  return searched;
}

/* What has no RigidBody takes the friction and bounciness of what touches it. */
static void set_material(Touch *touch, double speed) {
  const RigidBody *a = touch->first->actor->rigid, *b = touch->second->actor->rigid;
  if (!b) b = a;
  touch->arbiter.u = sqrt(a->friction * b->friction);
  /* Under gravity a slow bounce would go on for ever. */
  bool falls = a->gravity_scale != 0 || (touch->second->actor->is_dynamic && b->gravity_scale != 0);
  touch->arbiter.e = falls && speed < SLOWEST_HIT ? 0 : MAX(a->bounciness, b->bounciness);
}

/* Sensors follow a body's trail, which has to go where it bounced. */
static void mark_trail(Game *game, const Simulation *simulation, const Actor *actor) {
  if (!actor->is_dynamic || simulation->elapsed == 0 || simulation->elapsed == 1) return;
  if (simulation->drift > 0) actor_store_pose(game, simulation, actor);
  motion_corner(game, actor->entity, simulation->elapsed);
}

static void prepare(Game *game, Simulation *simulation, Touch *touch) {
  const TouchingPair *last = touch->last;
  double speed = 0, new_speed = 0;
  for (int i = 0; i < touch->arbiter.count; i++) {
    struct cpContact *contact = &touch->contacts[i];
    int32_t feature = feature_of(contact);
    double closing = closing_speed(touch, contact);
    Vec2 impulse = {0, 0};
    if (last && feature == last->feature0)
      impulse = last->impulse0;
    else if (last && feature == last->feature1)
      impulse = last->impulse1;
    else
      new_speed = MAX(new_speed, closing);
    speed = MAX(speed, closing);
    contact->jnAcc = impulse.x;
    contact->jtAcc = impulse.y;
  }
  set_material(touch, speed);
  touch->arbiter.contacts = touch->contacts;
  cpArbiterPreStep(&touch->arbiter, simulation->step, SLOP, CORRECTION);
  for (int i = 0; i < touch->arbiter.count; i++) {
    struct cpContact *contact = &touch->contacts[i];
    double gap = gap_at(touch, contact);
    if (gap > 0 && contact->bounce >= 0) contact->bounce = gap / simulation->step;
  }

  Actor *first = touch->first->actor, *second = touch->second->actor;
  first->is_flying = second->is_flying = false;
  first->is_driven |= actor_drives(second);
  if (new_speed >= SLOWEST_HIT) hits_note(game, simulation, touch, new_speed);
  if (last) return;
  mark_trail(game, simulation, first);
  mark_trail(game, simulation, second);
}

void touches_prepare(Game *game, Simulation *simulation) {
  array_each (touch, &simulation->touches) prepare(game, simulation, touch);
}

static TouchingPair solved_pair(const Touch *touch) {
  const struct cpContact *contacts = touch->contacts;
  TouchingPair pair = touch->pair;
  pair.feature0 = feature_of(&contacts[0]);
  pair.impulse0 = vec2_saturated(vec2(contacts[0].jnAcc, contacts[0].jtAcc));
  pair.feature1 = NO_FEATURE;
  if (touch->arbiter.count < 2) return pair;
  pair.feature1 = feature_of(&contacts[1]);
  pair.impulse1 = vec2_saturated(vec2(contacts[1].jnAcc, contacts[1].jtAcc));
  return pair;
}

void touches_remember(Simulation *simulation) {
  size_t sleeping = 0, solved = simulation->touches.count;
  if (simulation->awake.count < simulation->bodies.count) {
    array_each (pair, &simulation->pairs) {
      const Actor *body = simulation_find_body(simulation, pair->first_id);
      if (body && !body->is_awake) simulation->pairs.items[sleeping++] = *pair;
    }
  }
  /* Merges the two sorted lists from their ends. */
  simulation->pairs.count = sleeping + solved;
  TouchingPair *pairs = array_reserve(&simulation->pairs, sleeping + solved);
  while (solved) {
    const Touch *touch = &simulation->touches.items[solved - 1];
    TouchingPair *last = &pairs[sleeping + solved - 1];
    if (sleeping && compare_pairs(&pairs[sleeping - 1], &touch->pair) > 0) {
      *last = pairs[--sleeping];
    } else {
      *last = solved_pair(touch);
      solved--;
    }
  }
}
