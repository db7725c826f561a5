/* The queue of messages, and their delivery. The cost of one follows its number of listeners. */
#include "engine/game/internal.h"

static void warn_of_flood(Game *game, Entity sender, Text name, const char *limit) {
  game_warn(game, sender, "too_many_messages",
            "This frame reached %s at \"%.100s\", and its other messages were dropped. Look for "
            "triggers that set each other off.",
            limit, game_chars(game, name));
}

/* Counts one, unless it is one too many. Then the frame delivers no more. */
static bool may_deliver(Game *game, const Message *message) {
  game->budget.steps += DELIVERY_COST;
  bool has_steps = game->budget.steps <= FRAME_STEPS_MESSAGES;
  if (++game->deliveries <= MAX_DELIVERIES && has_steps) return true;
  game->deliveries = MAX_DELIVERIES + 1;
  warn_of_flood(game, message->sender, message->name,
                has_steps ? "1,000,000 deliveries" : "its budget of work");
  return false;
}

void game_send(Game *game, Entity sender, Text name, Value data) {
  if (!name || game->deliveries > MAX_DELIVERIES) return;
  if (game->messages.count >= MAX_WAITING) {
    warn_of_flood(game, NO_ENTITY, name, "2,000,000 messages at once");
    game->deliveries = MAX_DELIVERIES + 1;
    return;
  }
  Message message = {name, sender, data, game->depth + 1, {game->state.frame, ++game->causes}};
  TRACE(game, .kind = TRACE_KEEP, .cause = message.cause, .message = &message);
  array_push(&game->messages, message);
}

/* The nearest component above the sender that limits where its messages go. */
static Component *scope_of(const World *world, Entity sender) {
  TypeSet scoping = world->engine->with.reaches;
  if (!type_sets_overlap(scoping, world->state.pools) || !entity_exists(world, sender)) return NULL;
  Component *scope = NULL;
  for (Entity above = sender; above.slot && !scope; above = entity_parent(world, above))
    scope = component_find_in(world, above, scoping, 0);
  return scope;
}

/* A copy, since hearing a message can change who listens for it. */
static void gather_audience(Game *game, Text message) {
  const World *world = game->world;
  const List *list = listeners_of(world, message);
  game->audience.count = 0;
  for (size_t i = 0; list && i < list->count; i++)
    array_push(&game->audience, list_items(&world->heap, list, ComponentId)[i]);
  each_active (component, world, game->engine->hear_everything)
    array_push(&game->audience, component->id);
}

/* A number that a component sends may be one of its counts. */
void game_note_data_read(Game *game, const Message *message) {
  const World *world = game->world;
  if (!game->reads || message->data.kind != VALUE_NUMBER || !message->sender.slot) return;
  if (!entity_exists(world, message->sender)) {
    world_note_read(world, READS_ALL_TYPES);
    return;
  }
  each_type (type, entity_node(world, message->sender)->types)
    if (!engine_type(game->engine, type)->is_looks) type_set_add(&game->reads->types, type);
}

static void hand_to(Game *game, Component *component, const Message *message) {
  TRACE_COMPONENT(game, TRACE_DELIVERY, component, .message = message, .cause = message->cause);
  const ComponentType *type = component_type(game->world, component);
  if (type->hooks.hear(game, component, message)) {
    if (!type->ignores_data) game_note_data_read(game, message);
    game->act = NULL;
    component_wake(game->world, component);
    game_emit(game, &(Event){EVENT_HEARD, message->name, .entity = component->entity});
  }
  TRACE(game, .kind = TRACE_LEAVE);
}

static void deliver(Game *game, const Message *message) {
  World *world = game->world;
  game_emit(game, &(Event){EVENT_MESSAGE, message->name, message->sender, .data = message->data});
  gather_audience(game, message->name);
  Component *scope = game->audience.count ? scope_of(world, message->sender) : NULL;
  game->depth = message->depth;
  array_each (id, &game->audience) {
    Component *component = component_at(world, *id);
    if (!entity_is_active(world, component->entity) || !component_meta(world, *id)->is_started)
      continue;
    if (scope && !component_type(world, scope)->hooks.reaches(game, scope, component->entity)) {
      TRACE_COMPONENT(game, TRACE_SCOPED, component, .message = message);
    } else if (!may_deliver(game, message)) {
      break;
    } else {
      game->work++;
      hand_to(game, component, message);
      if (game->is_vetoed) break;
    }
  }
  game->depth = 0;
}

void game_flush(Game *game) {
  game->seal = 0;
  declared_moves_forget(game);
  bool has_warned = false;
  game_refresh_caches(game);
  lifecycle_start_new(game);
  for (size_t i = 0; i < game->messages.count && game->deliveries <= MAX_DELIVERIES; i++) {
    Message message = game->messages.items[i];
    if (message.depth <= MAX_CHAIN) {
      deliver(game, &message);
    } else if (!has_warned) {
      has_warned = true;
      game_warn(game, message.sender, "chain_too_long",
                "A chain of messages stopped at depth %d, and \"%.100s\" was dropped. Look for "
                "triggers that set each other off; a %s can carry a chain on in a later frame.",
                MAX_CHAIN, game_chars(game, message.name),
                game->engine->registry->words->sends_later);
    }
    game->depth = message.depth; /* what starts now is part of this chain */
    lifecycle_start_new(game);
    game->depth = 0;
  }
  game->messages.count = 0;
  game_refresh_caches(game);
}

const char NOTICE_CLICKED[] = "clicked", NOTICE_RESUMED[] = "resumed",
           NOTICE_MINIGAME_ENDED[] = "minigame ended";

bool game_notify(Game *game, Entity entity, Notice notice) {
  const World *world = game->world;
  bool has_cared = false;
  if (!entity_has_any(world, entity, game->engine->with.notify)) return false;
  each_component (component, world, entity) {
    const Hooks *hooks = &component_type(world, component)->hooks;
    has_cared |= hooks->notify && hooks->notify(game, component, &notice);
  }
  return has_cared;
}

void game_ask(const Game *game, Entity entity, Notice question) {
  each_component_in (component, game->world, entity, game->engine->with.answer)
    component_type(game->world, component)->hooks.answer(game, component, &question);
}

bool game_broadcast(Game *game, Notice notice) {
  const World *world = game->world;
  bool has_cared = false;
  each_active (component, world, game->engine->with.broadcast)
    has_cared |= component_type(world, component)->hooks.broadcast(game, component, &notice);
  return has_cared;
}
