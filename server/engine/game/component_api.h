/* The engine's interface for components: time, messages, actions, spawning, scene changes, warnings
 * and tracing. Every generated header includes this. */
#pragma once

#include "engine/game/game.h"
#include "engine/reflect/field.h"

static inline const char *game_chars(const Game *game, Text text) {
  return text_chars(game->texts, text);
}

/* What a link names. The link remembers that until the tree changes. */
static inline Entity link_find(Game *game, Entity from, Link *link) {
  link->found = link_peek(game->world, from, link);
  link->tree_version = game->world->state.tree_version;
  return link->found;
}

/* Time. A wait of d seconds lasts ceil(d * fps) frames, and rounding error never adds one. */

int32_t game_frames_in(const Game *game, double seconds);

/* Takes a frame off `seconds`, without drift. True once it is down to 0. */
bool countdown(const Game *game, double *seconds);

/* Adds one to a count, which stops at its largest value. */
static inline void count_up(int32_t *count) { *count += *count < INT32_MAX; }

/* Messages queue in order, and are delivered after each phase and each act. */

enum { MAX_CHAIN = 8, MAX_DELIVERIES = 1000000, MAX_WAITING = 2000000 };

/* An empty name sends nothing. */
void game_send(Game *game, Entity sender, Text name, Value data);

/* For a type that `ignoresData`, where it uses a message's data after all. */
void game_note_data_read(Game *game, const Message *message);

/* Notices. A notice is a direct call between components that do not know each other's types: unlike
 * a message it is not queued, and users never see it. The sender declares its kind. */

struct Notice {
  const char *kind; /* one of the NOTICE_ constants, which are compared by address */
  Entity entity;    /* another that it concerns */
  void *details;    /* as its kind says */
};

extern const char NOTICE_CLICKED[]; /* to all: a click (an Act) was not refused, whoever took it */
extern const char NOTICE_RESUMED[]; /* to all: the game is back in this remembered scene */
extern const char NOTICE_MINIGAME_ENDED[]; /* to its opener, with a MinigameResult */

/* Calls the `notify` hooks of one entity's components, or the `broadcast` hooks of all that are
 * active. True if any cared. */
bool game_notify(Game *game, Entity entity, Notice notice);
bool game_broadcast(Game *game, Notice notice);

/* Calls the `answer` hooks of one entity's components, which change nothing but the details. */
void game_ask(const Game *game, Entity entity, Notice question);

/* Actions. A name matches whatever its case and spaces, and "Health.Damage" means one component's.
 * Every entity has Destroy, Hide and Show. */

extern const Actions actions_of_every_entity;

/* Every component of `target` that has the action does it; NO_VALUE is the action's default. False
 * if none has it. A value that does not fit is a warning. */
bool game_do(Game *game, Entity target, Text action, Value with);

/* The same for one component and one of its generated constants (HEALTH_DO_DAMAGE). */
void game_do_action(Game *game, Component *component, int action, Value with);
void game_do_on_component(Game *game, Component *component, const Action *action, Value with);

/* Whether `game_do` would find the action, and take the value. It works on documents too. */
bool action_check(const World *world, Entity target, const char *action, Value with, Error *error);

/* The first action of that name on the entity; NULL if there is none. */
const Action *action_find(const World *world, Entity target, const char *action);

/* Has the systems catch up with changes to the scene. The engine does so between the updates of
 * types; a component that alternates many changes with queries may do so sooner, for speed. */
void game_refresh_caches(Game *game);

/* Outputs. */

typedef struct {
  Component *component;
  const Field *field;
  Text argument;
} Output;

/* "Round", "Deck.Count" or "Left:Enemy" on this entity. It works on documents too. */
bool output_find(const World *world, Entity entity, const char *name, Output *output);

/* The output of `track`, or with no `track` of `from` or the nearest entity above it that has it.
 * No `name` means the tracked entity's first. */
bool output_find_tracked(const World *world, Entity from, const Link *track, Text name,
                         Output *output);

/* The same, found again only when the tree has changed or `link` has been zeroed. */
bool output_follow(Game *game, Entity from, const Link *track, Text name, OutputLink *link,
                   Output *output);

Value output_read(const World *world, Output output);
Value output_out_of(const World *world, Output output); /* NO_VALUE if it has no full measure */

/* Making and destroying. What is new starts before the next message is delivered, and first updates
 * in the next frame. Failure is a warning on behalf of `maker`, and NO_ENTITY. */

/* A copy of a prefab, or with no prefab an empty entity, last inside `parent`. */
Entity game_spawn(Game *game, Entity maker, Text prefab, Entity parent);

/* The same for a maker that goes on to set the copy up, and then calls `game_launch` to start it
 * there and then and report it under its final name. */
Entity game_prepare(Game *game, Entity maker, Text prefab, Entity parent);
void game_launch(Game *game, Entity entity);

/* Destroys it at the end of the frame, with all inside it. Until then it still works. */
void game_destroy_entity(Game *game, Entity entity);

/* What is seen, and where. */

/* It is active, it and all above it are visible, and nothing above it covers it. */
bool game_shows(const Game *game, Entity entity);
bool game_covers_inside(const Game *game, Entity entity); /* by a property that `reveals` */

/* The upright box, in the world, around the areas of its components. False if it has none. */
bool game_bounds(const Game *game, Entity entity, Rect *bounds);

/* What a `pin` hook works with. */
struct Pin {
  Rect area;   /* what the picture shows of the world. The hook makes an empty one the game's own */
  Affine pose; /* the answer: from the entity's coordinates to the world under that picture */
};

/* It, or one above it, is pinned to the picture. */
bool game_is_pinned(const Game *game, Entity entity);

/* Whether the pointer meets `entity` before `other`. */
bool game_lies_over(const Game *game, Entity entity, Entity other);

/* `entity_to_world`, but for what is pinned: that is where it shows in the pointer's picture. */
Affine game_shown_pose(const Game *game, Entity entity);

/* Whether a point of the world is in the area of one of its components of these types. */
bool game_area_contains(const Game *game, Entity entity, TypeSet types, Vec2 point);

/* The clickable entity that shows at a point: the last in tree order, other than `except`.
 * What is pinned lies over the rest. */
Entity game_pick(const Game *game, Vec2 point, Entity except);

/* Flags, scenes and fades. */

bool game_flag(const Game *game, Text name);
void game_set_flag(Game *game, Text name, bool is_set);

/* Fades out, changes the scene at the end of that frame, and fades in; with a `fade` of 0, at the
 * end of this frame. While one change is under way another is ignored. False, and nothing
 * happens, where the scene is missing or broken. */
bool game_change_scene(Game *game, SceneChange change, Error *error);

/* The same with the usual fade, as a button does it. Failure is a warning on behalf of `by`. */
void game_go_to_scene(Game *game, Entity by, Text scene);

/* The same, and nothing of the game so far arrives there: no flag, variable, minigame or remembered
 * scene. With no scene it is this one. */
void game_begin_anew(Game *game, Entity by, Text scene);

/* Minigames are Worlds on top of the scene. They open and close like a change of scene. */

enum { MAX_MINIGAMES = 16 };

uint32_t game_level(const Game *game); /* of `game->world` in the stack: 0 is no minigame */
bool game_open_minigame(Game *game, Text scene, MinigameLaunch opening, Error *error);
void game_close_minigame(Game *game, uint32_t level, MinigameResult ending); /* and all above it */

/* The next visit starts from its file. That holds for a scene that is on now, too. */
bool game_forget_scene(Game *game, Text name, Error *error);

/* One of the game's scenes as it is before anything starts, for the caller to destroy. */
World *game_load_fresh(Game *game, Text scene);

void game_fade(Game *game, double from, double to, double seconds, Color color);
double game_fade_level(const Game *game);

/* Telling whoever watches. */

void game_emit(Game *game, const Event *event);
void game_sound(Game *game, Entity source, Text sound); /* an empty name makes none */

/* Takes the members of a Reached. It costs next to nothing unless coverage is being measured. */
#define game_reach(game, ...)                                                                      \
  (game_is_covered(game)                                                                           \
       ? (game)->observer->reach((game)->observer, game, &(Reached){__VA_ARGS__})                  \
       : (void)0)

static inline bool game_is_covered(const Game *game) {
  return game->observer && game->observer->reach;
}

/* Warns, once a frame, of a picture or sound that is missing. The engine does so by itself for
 * sounds, and for properties that name a picture. */
void game_need_media(Game *game, Entity entity, Text name);

/* `code` is stable and in snake_case; the sentence names the cause and what would work. */
void game_warn(Game *game, Entity entity, const char *code, const char *format, ...) PRINTF_LIKE(4);

/* The same from a hook that only reads. Between frames it is no event, since a replay would not
 * make it again, and goes to the game's `reader`. */
void game_warn_reading(const Game *game, Entity entity, const char *code, const char *format, ...)
    PRINTF_LIKE(4);

/* Errors in what a component needs of the project: a missing table, a bad cell. */

/* What a `check` hook works with, in a game or on a document. */
struct Check {
  const World *world;
  const Content *content;
  Arena *scratch;
  Error *error;
  const char *property; /* where it fails: the key of the one that is at fault */

  /* Takes what is likely a mistake, though the game can start. NULL where nobody asks. */
  void (*warn)(Check *check, const char *code, const char *property, const char *sentence);
};

/* Only for a Check that has a `warn`. */
void check_warn(Check *check, const char *code, const char *property, const char *format, ...)
    PRINTF_LIKE(4);

static inline Check game_check(Game *game, Error *error) {
  return (Check){game->world, game->content, game->scratch, error, NULL};
}

/* For `return check_fail_at(check, "table")` once the error is filled. */
static inline bool check_fail_at(Check *check, const char *property) {
  check->property = property;
  return false;
}

/* The component cannot do its job. At frame 0 that fails `game_begin`; later it is a warning. Both
 * name the entity, the component and the property. */
void game_fail(Game *game, const Component *component, const Check *check);

/* Explaining. The engine follows actions and messages by itself; a component adds only what it
 * alone knows. These cost next to nothing unless a frame is being traced. */

static inline bool game_is_traced(const Game *game) {
  return game->observer && game->observer->trace;
}

/* Why it does what it does next: "Blue's turn ran out of time". */
#define game_note(game, ...) (game_is_traced(game) ? game_trace_note(game, __VA_ARGS__) : (void)0)
void game_trace_note(Game *game, const char *format, ...) PRINTF_LIKE(2);

/* For a system that works on behalf of others: what lies between these is `component`'s update. */
void game_trace_enter(Game *game, const Component *component);
void game_trace_leave(Game *game);

/* In place of `game_trace_enter`, where what lies between amounts to an action of `component`'s. */
void game_trace_enter_action(Game *game, const Component *component, const char *action,
                             Value with);

/* For what is deferred: keep the Cause in the component's state, and when the time comes say
 * `game_resume_cause` before doing it. */
Cause game_cause(Game *game);
void game_resume_cause(Game *game, Cause cause);
