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
  /* After a child of a started one's entity came, went, moved among its siblings, was switched */ \
  /* on or off, or gained or lost a component. The tree is mid-change: only take note of it. */    \
  HOOK(void, children_changed)                                                                              \
  /* For a system: an entity was made, edited, teleported, moved in the tree or removed, or so */  \
  /* was one of its components. The change may be unfinished: only take note of it. */             \
  HOOK_WITH(void, entity_changed, Entity, changed)                                                         \
  /* For a system: the changes that it noticed are finished, and it may bring its caches up to */  \
  /* date. When and how often this is called must make no difference to the game. */               \
  HOOK(void, refresh)                                                                              \
  /* A turn has started in the TurnOrder of that entity, whose message is not yet delivered. */    \
  HOOK_WITH(void, turn, Entity, order)                                                             \
  /* Its entity's Health has run out. True if it sees to the body, which is then not destroyed. */ \
  HOOK(bool, dies)                                                                                 \
  /* The game has come back to its scene, which was remembered as it was left. */                  \
  HOOK(void, resume)                                                                               \
  /* The minigame that its entity opened was won or lost. */                                       \
  HOOK_WITH(void, ending, MinigameResult, ending)                                                          \
  /* A message that a `hears` property names, or with no such property any. True if it cared. */   \
  HOOK_WITH(bool, hear, const Message *, message)                                                  \
  /* Does one of its `own_actions`. */                                                             \
  HOOK_WITH(void, perform, const ActionCall *, action_call)                                                     \
  /* Something that a person did. They are asked until one takes it, or consumes an input. */      \
  HOOK_WITH(Verdict, act, const Act *, act)                                                        \
  /* A click that was not refused, whether or not another took it. True if it cared. */            \
  HOOK_WITH(bool, observe_click, const Act *, click)                                                    \
  /* Something happened to its entity in space: it was entered, left, blocked or displaced. */     \
  HOOK_WITH(void, space_event, const SpaceEvent *, event)                                          \
  /* In a seat's view: takes out whatever `is_secret`, or leaves something harmless there. */      \
  HOOK_WITH(void, conceal, const Redaction *, redaction)

/* These only answer a question, and so take a `const Game *` and a `const Type *`. */
#define READING_HOOKS(HOOK, HOOK_WITH)                                                             \
  /* Whether what it needs of the project's files is there and sound. It changes nothing, and */   \
  /* works on documents too, where `game` is NULL. */                                              \
  HOOK_WITH(bool, check, Check *, check)                                                           \
  /* Reports mistakes that its schema can't express, in a scene that is loaded and not started. */ \
  HOOK_WITH(void, lint, Checker *, checker)                                                        \
  /* The actions that this one has beyond its type's. Only in a game. */                           \
  HOOK(Actions, own_actions)                                                                       \
  /* Adds the acts that it would take now. */                                                      \
  HOOK_WITH(void, moves, Moves *, moves)                                                           \
  /* Whether the game is still playing something out, and so not idle. Asked while awake. */       \
  HOOK(bool, busy)                                                                                 \
  /* Whether it holds the phases from `turns` to `rules` still. Asked while awake. */              \
  HOOK(bool, pauses)                                                                               \
  /* Whether what is inside its entity is out of sight and out of the pointer's reach. */          \
  HOOK(bool, covers)                                                                               \
  /* Whether a message sent from inside its entity gets to a listener. The nearest one decides. */ \
  HOOK_WITH(bool, reaches, Entity, listener)                                                       \
  /* Adds how its turns stand for one seat. */                                                     \
  HOOK_WITH(void, seat_turn, SeatTurn *, turn)                                                     \
  /* Whether its entity, and all inside it, is kept from the seat of this team. */                 \
  HOOK_WITH(bool, is_secret, Text, team)                                                           \
  /* What a Text on its entity shows. */                                                           \
  HOOK_WITH(void, caption, Buffer *, words)                                                        \
  /* For a sensor: whether a visitor can set it off, and if so in which zone. */                   \
  HOOK_WITH(bool, senses, SensorQuery *, query)                                                    \
  /* The box that it takes up, in its entity's own coordinates. */                                 \
  HOOK(Rect, area)                                                                                 \
  /* Adds its looks to the draw list. */                                                           \
  HOOK_WITH(void, draw, DrawList *, list)
/* clang-format on */

#define COMPONENT_HOOKS(HOOK, HOOK_WITH)                                                           \
  WRITING_HOOKS(HOOK, HOOK_WITH) READING_HOOKS(HOOK, HOOK_WITH)
