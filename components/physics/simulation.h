/* One frame of rigid-body physics, on Chipmunk2D's collision functions and solver.
 *
 * There is no cpSpace, which could not be snapshotted. The World keeps poses, velocities and last
 * impulses, and a Simulation builds Chipmunk's structs from those in each frame. Nothing here
 * depends on an address, on the size of a pointer, or on the order in which the spatial index finds
 * things, and no function of Chipmunk's that calls libm decides a result. */
#pragma once

#include <chipmunk/chipmunk_private.h>

#include "base/map.h"
#include "components/spatial/convex.h"
#include "components/spatial/space.h"

#define SLOP 0.01 /* overlap that is left alone, so that a contact lasts */
/* The part of a deeper overlap, or of a joint's error, that a substep undoes. */
#define CORRECTION 0.1
#define FARTHEST 1e7      /* beyond this from the origin, nothing collides or is joined */
#define ONE_WAY_SLOPE 0.5 /* how far up a normal must point for a one-way floor to hold */
/* Polygons are in contact from this far off each, and may then close the gap but no more. Without
 * it a box that lifts a corner by a hair loses that corner's impulse, and a tower sways. */
#define MARGIN (SLOP / 2)
#define RADIANS RADIANS_PER_DEGREE

/* Until something has moved this far, the World need not be told and each fixture's list of
 * neighbours stays good. So a pile that settles is searched once in a frame. */
#define LEEWAY 0.05

enum { MOST_PAIRS = 100000 }; /* that a substep looks at */

static inline Vec2 from_cp(cpVect v) { return vec2(v.x, v.y); }
static inline cpVect to_cp(Vec2 v) { return cpv(v.x, v.y); }
static inline Rect rect_from_cp(cpBB box) { return (Rect){{box.l, box.b}, {box.r, box.t}}; }

typedef struct Actor Actor;

/* One convex part of an Actor. */
typedef struct {
  Actor *actor;
  Entity entity;  /* whose Collider or tiles it is a part of */
  int32_t number; /* among that entity's, the same in each frame */
  Text layer;
  bool is_one_way;
  uint32_t search;                         /* in which its neighbours were listed */
  uint32_t first_neighbour, end_neighbour; /* in the Simulation's list */
  union {
    cpShape shape;
    cpCircleShape circle;
    cpPolyShape polygon;
  };
} Fixture;

/* Some of a Simulation's fixtures, by index. */
typedef struct {
  Actor *actor;
  uint32_t first, end;
} FixtureRange;

/* A list of the Actors that one is hinged or welded to. */
typedef struct Tie {
  const Actor *other;
  struct Tie *next;
} Tie;

/* Something that moves as one: a RigidBody, or whatever else is solid. Only a dynamic one is moved
 * by the solver. Its own coordinates are the world's at the start of the frame, less `origin`. */
struct Actor {
  cpBody body;
  Entity entity;
  RigidBody *rigid; /* its own, or the Static one that it is inside; or NULL */
  FixtureRange fixtures;
  bool is_dynamic, is_awake;
  bool is_ghost;    /* it has no solid Collider, so only walls stop it */
  bool is_searched; /* for contacts, in this substep */
  bool is_flying;   /* no contact or joint acts on it in this substep */
  bool is_driven;   /* by a motor, or by something immovable that moves; so it stays awake */
  bool is_jolted;   /* an action, an edit or a shove has changed it since the last frame */
  bool was_resting; /* as the frame began */
  bool was_hit;     /* in this frame */
  int depth;        /* how many RigidBodies it is inside */

  Vec2 origin;
  double angle;    /* in degrees, as the frame began */
  Vec2 travel;     /* of its centre of mass since then, by its own velocity */
  double turn;     /* since then, in degrees */
  Vec2 shift;      /* by which something else has moved it in this frame; it is shown catching up */
  Vec2 velocity;   /* of a kinematic one, without that */
  double fraction; /* of this substep's move that it may make */
  double rest_time;
  double radius; /* no point of a dynamic one is farther from its centre of mass */

  Actor *island, *next_in_island; /* a union-find's parent, and a ring */
  uint64_t links;                 /* a hash of what joins it to its island */
  Cause blow;                     /* at an island's root: a hit or a jolt to one of its bodies */
  Tie *ties;
};

/* Two fixtures in contact. */
typedef struct {
  TouchingPair pair;
  const TouchingPair *last; /* the same two in the last substep, or NULL */
  Fixture *first, *second;
  Vec2 normal; /* out of the second */
  cpArbiter arbiter;
  struct cpContact contacts[CP_MAX_CONTACTS_PER_ARBITER];
} Touch;

/* An impact between two Actors. */
typedef struct {
  Actor *first, *second;
  double speed;
  Cause cause;
} Hit;

/* The squares of a Tilemap's cells that have been made into fixtures. */
typedef struct {
  Entity entity;
  Map ranges; /* a square's number + 1, to a range's index + 1 */
} TileChunks;

typedef struct Constraint Constraint;
typedef Array(Fixture *) Fixtures;
typedef Array(Actor *) Actors;

typedef struct {
  const Game *game;
  double step;    /* seconds in a substep */
  double elapsed; /* the fraction of the frame that has been simulated */

  /* What does not move by physics is loaded only when something comes near it. */
  Actors bodies; /* the dynamic ones, by id */
  Actors awake;  /* those of them that are */
  Actors movers; /* the others that move in this frame */
  int deepest;   /* of their `depth` */
  Fixtures fixtures;
  Array(FixtureRange) ranges;
  Map range_by_id; /* an entity's id + 1, to a range's index + 1 */
  Array(TileChunks) tilemaps;

  Array(Constraint *) constraints;
  Array(TouchingPair) pairs; /* of the last substep, and of the sleepers; sorted */
  Array(Touch) touches;      /* of this substep; sorted, and in scratch memory */
  Array(Hit) hits;
  Fixtures near;    /* the answer of `fixtures_find_near` */
  size_t checked;   /* pairs, in this substep */
  size_t next_pair; /* the index after that of the last one that was looked up */
  Fixtures neighbours;
  uint32_t search; /* counts the times that those were forgotten, from 1 */
  double drift;    /* the farthest that anything has moved since */
} Simulation;

/* actors.c: from the World to Chipmunk, and back. */

/* Loads the bodies that move, and changes nothing. */
Simulation simulation_open(const Game *game, double step);
void simulation_close(Simulation *simulation);

/* The Actor that an entity is part of, and the entity's own fixtures. It loads them if need be. */
FixtureRange simulation_find(Simulation *simulation, Entity entity);

/* The dynamic Actor with a fixture of the entity that has this id, or NULL. */
Actor *simulation_find_body(const Simulation *simulation, int32_t id);

/* Whether it is immovable and yet moves. */
static inline bool actor_drives(const Actor *actor) {
  return !actor->is_dynamic && (!cpveql(actor->body.v, cpvzero) || actor->body.w != 0);
}

/* Whether a body was jolted while something touched or held it. */
bool simulation_has_jolt(const Simulation *simulation);

/* Brings its cpBody and its fixtures to its `travel` and `turn`. */
void actor_place(Simulation *simulation, Actor *actor);

/* Keeps its velocity and spin within their limits. */
void actor_limit_speed(Actor *actor);

/* These write to its entity and its RigidBody. */
void actor_store_pose(Game *game, const Simulation *simulation, const Actor *actor);
void actor_store_motion(Game *game, const Actor *actor);

/* fixtures.c */

#define each_fixture(fixture, simulation, range)                                                   \
  for (uint32_t fixture##_index = (range).first; fixture##_index < (range).end; fixture##_index++) \
    for (Fixture *fixture = (simulation)->fixtures.items[fixture##_index]; (fixture);              \
         (fixture) = NULL)

/* Adds those of an entity's Collider, or of its default box, and lists them under its id. */
void fixtures_add_collider(Simulation *simulation, Actor *actor, Entity entity);

/* Fills `near` with the fixtures that this one can collide with and whose bounds meet `box`, by id
 * and number. It leaves out those of a body that `is_searched`. */
void fixtures_find_near(Simulation *simulation, const Fixture *fixture, Rect box);

Convex fixture_convex(const Fixture *fixture); /* in the world */

/* advance.c: moves everything by one substep. A fast body stops at the first thing in its way. */
void simulation_advance(Game *game, Simulation *simulation, double elapsed);

/* Tells the World where the awake bodies are. */
void simulation_store_poses(Game *game, Simulation *simulation);

/* touches.c */

/* Fills `touches` for the awake bodies, and wakes what they touch. Returns how many of `awake` it
 * got to within MOST_PAIRS. */
size_t touches_find(Simulation *simulation);

/* Readies each for the solver, from its last impulses, and notes those that are hits. */
void touches_prepare(Game *game, Simulation *simulation);

/* Updates `pairs` once the touches are solved. */
void touches_remember(Simulation *simulation);

/* islands.c: bodies that touch or are joined sleep and wake together. */

void islands_build(Simulation *simulation);
void islands_join(Actor *a, Actor *b);
Actor *island_root(Actor *actor);
void island_wake(Simulation *simulation, Actor *actor);

/* Wakes each island that something has changed for. */
void islands_wake_disturbed(Game *game, Simulation *simulation);

/* At the end of the frame: each island that has rested long enough falls asleep. True if one did.
 */
bool islands_fall_asleep(Simulation *simulation);

/* Once the World has the frame's results: notes the new sleepers' surroundings, as the next frame
 * will load them. */
void islands_note_surroundings(Game *game, const Simulation *ended);

/* Adds a point to a hash. */
uint64_t hash_point(uint64_t hash, Vec2 point);

/* constraints.c: Joints. */

/* Ties the Joints that are new, and loads all that hold. */
void constraints_load(Game *game, Simulation *simulation);
void constraints_join_islands(Simulation *simulation);

/* The solver's stages. The last also breaks what pulled too hard. */
void constraints_prepare(Simulation *simulation);
void constraints_warm_start(Simulation *simulation);
void constraints_solve(Simulation *simulation);
void constraints_finish(Game *game, Simulation *simulation);

/* hits.c: impacts, and pushes by what walks. */

#define SLOWEST_HIT 1.0

void hits_note(Game *game, Simulation *simulation, const Touch *touch, double speed);

/* A body that another's hit or jolt set moving, through their contact, has that for its cause. */
void hits_spread_causes(Simulation *simulation);

/* Sends messages and deals damage, once for each two Actors that hit in the frame. */
void hits_report(Game *game, Simulation *simulation);

void shove_apply(Game *game, Simulation *simulation, const Shove *shove);
