#include "components/movement/push.h"

#include "components/movement/body.h"
#include "components/spatial/motion.h"

/* A longer row, or a larger crowd, is as firm as a wall. */
enum { LONGEST_ROW = 32, MOST_PUSHES = 1024 };

typedef struct {
  Game *game;
  Entity pusher;
  bool lifts_only;
  int depth, count;
} Push;

static bool gives_way(const Push *push, Entity entity, const Shape *to, const Mover *mover) {
  const Game *game = push->game;
  const World *world = game->world;
  if (entities_are_nested(world, entity, to->entity) ||
      entities_are_nested(world, entity, push->pusher) || grid_movement_of(game, entity) ||
      !(mover->stopped_by & SHAPE_BLOCKER) || !layers_collide(mover->layer, to->layer))
    return false;
  if (mover->down) return true;
  return !push->lifts_only && !patrol_of(game, entity) &&
         entity_has_any(world, entity, TYPES(TYPE_PLAYER, TYPE_BODY, TYPE_CHASE));
}

/* Exactly those that touch a box now, since the index may offer more and a push moves them. */
static EntitySpan visitors_in(const Game *game, Rect box) {
  EntitySpan near = space_gather(game, SHAPE_VISITOR, box), found = {near.items};
  array_each (entity, &near) {
    Shape shape = space_shape(game, *entity);
    if (rect_intersects(shape_box(game, &shape), box)) found.items[found.count++] = *entity;
  }
  return found;
}

static double clear_way(Push *push, Entity entity, Vec2 offset);

/* Moves an entity as far along `offset` as it can go, and returns that fraction. */
static double shove(Push *push, Mover mover, Vec2 offset) {
  Game *game = push->game;
  if (push->depth >= LONGEST_ROW || push->count++ >= MOST_PUSHES) return 0;
  Vec2 from = entity_world_position(game->world, mover.entity), to = vec2_add(from, offset);
  Mover past_movers = mover;
  past_movers.stopped_by = SHAPE_WALL;
  double room = sweep_walk(game, &past_movers, from, to).fraction;
  push->depth++;
  clear_way(push, mover.entity, vec2_scale(offset, room));
  push->depth--;

  mover.ignored = push->pusher;
  Sweep stop = sweep_walk(game, &mover, from, to);
  if (vec2_equal(stop.end, from)) return stop.fraction;
  game_note(game, "%s pushed %s", entity_label(game->world, push->pusher),
            entity_label(game->world, mover.entity));
  motion_move_in_world(game, mover.entity, stop.end);
  return stop.fraction;
}

static double clear_way(Push *push, Entity entity, Vec2 offset) {
  Game *game = push->game;
  Shape own = space_shape(game, entity);
  if (!(own.flags & SHAPE_SOLID)) return 1;
  Rect box = shape_box(game, &own), swept = rect_union(box, rect_moved(box, offset));
  EntitySpan near = visitors_in(game, rect_expanded(swept, EPSILON));
  double room = 1;
  for (size_t i = 0; i < near.count; i++) {
    Mover other = mover_of(game, near.items[i]);
    if (!gives_way(push, other.entity, &own, &other)) continue;
    /* As the other sees it, it is the one that moves. */
    Vec2 at = entity_world_position(game->world, other.entity), move = vec2_scale(offset, room);
    Sweep meeting = sweep_past(game, &other, at, vec2_subtract(at, move), &own);
    if (!meeting.blocker.slot) continue;
    double rest = 1 - meeting.fraction;
    Vec2 needed = meeting.normal.x != 0 ? vec2(move.x * rest, 0) : vec2(0, move.y * rest);
    double lacking = 1 - shove(push, other, needed);
    if (lacking * vec2_length(needed) > EPSILON / 2) room *= 1 - rest * lacking;
  }
  return room;
}

double push_aside(Game *game, Entity pusher, Vec2 offset) {
  Push push = {game, pusher};
  double room = 1;
  each_inside (part, game->world, pusher) room *= clear_way(&push, part, vec2_scale(offset, room));
  return room;
}

void push_riders(Game *game, Entity lift, Entity rider, double rise) {
  clear_way(&(Push){game, lift, .lifts_only = true}, rider, vec2(0, rise));
}
