/* What the engine can ask of a component. A schema lists the hooks that it has, and its behaviour
 * file defines each as `RESULT type_hook(Game *game, Entity self, Type *component[, EXTRA])`.
 * The reflection table and the generator are both made from this list. */
#pragma once

/* clang-format off */
#define WRITING_HOOKS(HOOK, HOOK_WITH)                                                             \
  /* Once, when it is first active: at frame 0, or soon after it is made. */                       \
  HOOK(void, start)                                                                                \
  /* Each frame in its phase, while it is awake. A schema has it by naming a `phase`. */           \
  HOOK(void, update)                                                                               \
  /* Before a started component is removed. */                                                     \
  HOOK(void, stop)                                                                                 \
  /* After an edit, a wire or a script has set a property (TIMER_SECONDS) of a started one. */     \
  HOOK_WITH(void, changed, int, property)                                                          \
  /* A child of its entity came, went, moved among its siblings, was switched on or off, or */     \
  /* gained or lost a component. A system is told of every entity, and of edits and teleports */   \
  /* too. The change may be unfinished, so only take note of it. */                                \
  HOOK_WITH(void, entity_changed, Entity, changed)                                                 \
  /* For a system: those changes are finished, and it may bring its caches up to date. When */     \
  /* and how often this is called must make no difference to the game. */                          \
  HOOK(void, refresh)                                                                              \
  /* A message that a `hears` property names, or with no such property any. True if it cared. */   \
  HOOK_WITH(bool, hear, const Message *, message)                                                  \
  /* A Notice (component_api.h) for its entity, and one for the whole scene. True if it cared. */  \
  HOOK_WITH(bool, notify, const Notice *, notice)                                                  \
  HOOK_WITH(bool, broadcast, const Notice *, notice)                                               \
  /* A player's act. Components are asked until one takes it, or consumes an input. */             \
  HOOK_WITH(Verdict, act, const Act *, act)                                                        \
  /* Something happened to its entity in space: it was entered, left, blocked or displaced. */     \
  HOOK_WITH(void, space_event, const SpaceEvent *, event)                                          \
  /* In a seat's copy of the game: removes what `is_secret`, or leaves a harmless stand-in. */     \
  HOOK_WITH(void, conceal, const Redaction *, redaction)                                           \
  /* In a bot's simulation: makes up anew what its team can't see (guess.h). */                    \
  HOOK_WITH(void, guess, Guess *, guess)

/* These only answer a question, and so take a `const Game *` and a `const Type *`. */
#define READING_HOOKS(HOOK, HOOK_WITH)                                                             \
  /* Whether the project's files that it needs are there and valid. It is also called on a */      \
  /* scene that is being edited, where `game` is NULL. */                                          \
  HOOK_WITH(bool, check, Check *, check)                                                           \
  /* Reports problems that its schema can't express, in a scene that is loaded, not started. */    \
  HOOK_WITH(void, lint, Checker *, checker)                                                        \
  /* Asserts its own invariants. Only builds with assertions call it; see `world_validate`. */     \
  HOOK(void, validate)                                                                             \
  /* The actions that this component has beyond those of its type. Only in a game. */              \
  HOOK(Actions, own_actions)                                                                       \
  /* Adds the acts that it would take now. */                                                      \
  HOOK_WITH(void, moves, Moves *, moves)                                                           \
  /* Adds the `move` acts that its rules allow now (declared_moves.h). */                          \
  HOOK_WITH(void, declare_moves, DeclaredMoves *, moves)                                           \
  /* Whether its moves may come to name this team. */                                              \
  HOOK_WITH(bool, mentions_team, Text, team)                                                       \
  /* A Notice that asks its entity a question, whose `details` take the answer. */                 \
  HOOK_WITH(void, answer, const Notice *, question)                                                \
  /* Adds the input actions that it responds to at any time, for a page to name their keys. */     \
  HOOK_WITH(void, controls, Controls *, controls)                                                  \
  /* Whether it is still playing something out, so that the game is not idle. Asked if awake. */   \
  HOOK(bool, busy)                                                                                 \
  /* Whether it takes its entity round and round as scenery, which a search may leave out. */      \
  HOOK(bool, wanders)                                                                              \
  /* Whether it pauses the phases from `turns` to `rules`. Asked if awake. */                      \
  HOOK(bool, pauses)                                                                               \
  /* Whether a message sent from inside its entity gets to a listener. The nearest decides. */     \
  HOOK_WITH(bool, reaches, Entity, listener)                                                       \
  /* Adds whose turn it is, from the point of view of one seat. */                                 \
  HOOK_WITH(void, seat_turn, SeatTurn *, turn)                                                     \
  /* Whether its entity, and all inside it, is hidden from the seat of this team. */               \
  HOOK_WITH(bool, is_secret, Text, team)                                                           \
  /* Tells of what it keeps from a team, though its entity is seen. */                             \
  HOOK_WITH(void, secrecy, Secrecy *, secrecy)                                                     \
  /* Adds what coverage should expect it to reach. It is in a scene or prefab, not started. */     \
  HOOK_WITH(void, parts, PartList *, list)                                                         \
  /* The words that a label on its entity shows. */                                                \
  HOOK_WITH(void, caption, Buffer *, words)                                                        \
  /* For a sensor: whether a visitor can set it off, and if so in which zone. */                   \
  HOOK_WITH(bool, senses, SensorQuery *, query)                                                    \
  /* The box that it takes up, in its entity's own coordinates. */                                 \
  HOOK(Rect, area)                                                                                 \
  /* Whether a point of the world that is in its `area` is really on it. */                        \
  HOOK_WITH(bool, covers, Vec2, point)                                                             \
  /* Says where in a picture its entity shows, in place of where it stands. */                     \
  HOOK_WITH(void, pin, Pin *, pin)                                                                 \
  /* Adds what it shows to the draw list. */                                                       \
  HOOK_WITH(void, draw, DrawList *, list)
/* clang-format on */

#define COMPONENT_HOOKS(HOOK, HOOK_WITH)                                                           \
  WRITING_HOOKS(HOOK, HOOK_WITH) READING_HOOKS(HOOK, HOOK_WITH)
