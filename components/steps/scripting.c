/* Scripting: gives each slot of a scene its turn, the scene's own first and then in tree order. */
#include "generated/scripting.h"

#include "components/doors/transition.h"
#include "components/movement/player.h"
#include "components/steps/dialog.h"
#include "components/steps/slot.h"
#include "components/turns/turns.h"
#include "engine/edit/reference.h"
#include "engine/game/controls.h"
#include "engine/game/seat.h"

struct RunQueue {
  Entity *entities; /* in the game's scratch memory */
  size_t count, capacity;
  size_t next;
};

static int compare_in_tree(const void *a, const void *b, void *world) {
  return entity_compare_order(world, *(const Entity *)a, *(const Entity *)b);
}

static void run_queue_reserve(Game *game, RunQueue *queue) {
  if (queue->count < queue->capacity) return;
  queue->capacity = MAX(16, queue->capacity * 2);
  Entity *entities = arena_new(game->scratch, Entity, queue->capacity);
  if (queue->count) memcpy(entities, queue->entities, queue->count * sizeof(Entity));
  queue->entities = entities;
}

/* Slots with nothing to do sleep, so they cost nothing here. */
static RunQueue run_queue_gather(Game *game) {
  World *world = game->world;
  const Pool *pool = &world->pools[script_slots_type.index];
  RunQueue queue = {0};
  bool is_sorted = true;
  for (Component *component = pool_next_awake(pool, 0, sizeof(ScriptSlots)); component;
       component =
           pool_next_awake(pool, component_id_row(component->id) + 1, sizeof(ScriptSlots))) {
    run_queue_reserve(game, &queue);
    if (is_sorted && queue.count)
      is_sorted =
          entity_compare_order(world, queue.entities[queue.count - 1], component->entity) < 0;
    queue.entities[queue.count++] = component->entity;
  }
  if (!is_sorted)
    sort_with_context(queue.entities, queue.count, sizeof(Entity), compare_in_tree, world);
  return queue;
}

void run_queue_add(Game *game, RunQueue *queue, Entity entity) {
  size_t low = 0, high = queue->count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    int order = entity_compare_order(game->world, queue->entities[middle], entity);
    if (order == 0) return;
    if (order < 0)
      low = middle + 1;
    else
      high = middle;
  }
  if (low < queue->next) return;
  run_queue_reserve(game, queue);
  memmove(&queue->entities[low + 1], &queue->entities[low],
          (queue->count++ - low) * sizeof(Entity));
  queue->entities[low] = entity;
}

/* Each owner's slots from onLoad up to `last`. */
static void run_slots(Game *game, SlotKind last) {
  RunQueue queue = run_queue_gather(game);
  for (SlotKind kind = SLOT_LOAD; kind <= MIN(last, SLOT_TICK); kind++) {
    slot_follow_setting(game, WORLD_ROOT, kind);
    slot_run(game, &queue, WORLD_ROOT, kind);
  }
  while (queue.next < queue.count) {
    Entity owner = queue.entities[queue.next++];
    ScriptSlots *slots = script_slots_of(game, owner);
    if (!slots || !entity_is_active(game->world, owner)) continue;
    for (SlotKind kind = SLOT_LOAD; kind <= last; kind++) slot_run(game, &queue, owner, kind);
    if (!slot_is_running(&slots->load) && !slot_is_running(&slots->tick) &&
        !slot_is_running(&slots->interact))
      component_sleep(game->world, &slots->base);
  }
}

/* Begins a visit: the player is put where a Door sent them, and the scene's onLoad starts. */
bool scripting_broadcast(Game *game, Entity self, Scripting *scripting, const Notice *notice) {
  if (notice->kind != NOTICE_RESUMED) return false;
  slot_drop(game, WORLD_ROOT, SLOT_LOAD);
  scripting_here(game)->load.script = 0;
  slot_follow_setting(game, WORLD_ROOT, SLOT_TICK);
  transition_receive_player(game);
  run_slots(game, SLOT_LOAD);
  if (game->state.frame) doors_note_arrival(game);
  return true;
}

void scripting_start(Game *game, Entity self, Scripting *scripting) {
  scripting_broadcast(game, self, scripting, &(Notice){NOTICE_RESUMED});
}

/* A seat may talk to the pieces of a team that has no seat, as it may to those of no team. */
static bool is_open_to(const Game *game, Entity entity, Text team) {
  return seat_of_team(game, entity_team(game->world, entity)) < 0 ||
         turns_admit(game, entity, team);
}

/* The nearest entity with something to say that a player faces; NULL if there is none. */
static ScriptSlots *find_listener(const Game *game, Text team, Entity *player) {
  ScriptSlots *nearest = NULL;
  double least = INFINITY;
  for (ScriptSlots *slots = script_slots_first(game); slots;
       slots = script_slots_next(game, slots)) {
    if (script_is_null(game->texts, slots->on_interact) || slot_is_running(&slots->interact))
      continue;
    Entity beside = player_beside(game, slots->base.entity, team, true);
    if (!beside.slot || entity_equal(beside, slots->base.entity) ||
        !is_open_to(game, slots->base.entity, entity_team(game->world, beside)))
      continue;
    double distance = vec2_distance(entity_world_position(game->world, beside),
                                    entity_world_position(game->world, slots->base.entity));
    if (distance >= least) continue;
    least = distance;
    nearest = slots;
    *player = beside;
  }
  return nearest;
}

static bool start_talking(Game *game, const Scripting *scripting) {
  if (!input_was_pressed(game, TEXT_INTERACT, 0)) return false;
  Entity player;
  ScriptSlots *slots = find_listener(game, 0, &player);
  if (!slots || !input_was_pressed(game, TEXT_INTERACT, entity_team(game->world, player)))
    return false;
  slots->interact.is_due = true;
  slots->interact.has_waited = false;
  slots->interact.origin = scripting->pressed;
  component_wake(game->world, &slots->base);
  return true;
}

void scripting_update(Game *game, Entity self, Scripting *scripting) {
  dialog_update(game, &scripting->box);
  bool has_talked = start_talking(game, scripting);
  run_slots(game, SLOT_INTERACT);
  if (has_talked) input_consume(game, TEXT_INTERACT);
  scripting->heard.count = 0;
}

bool scripting_hear(Game *game, Entity self, Scripting *scripting, const Message *message) {
  if (!scripting->has_scripts) return false;
  Heap *heap = &game->world->heap;
  for (uint32_t i = 0; i < scripting->heard.count; i++)
    if (list_items(heap, &scripting->heard, Text)[i] == message->name) return false;
  *list_push(heap, &scripting->heard, Text) = message->name;
  return false;
}

/* A conversation is not for a seat that waits for its turn to answer. */
static bool may_answer(const Game *game, const Dialog *box, Text team) {
  return is_open_to(game, box->owner, team) &&
         !(box->slot == SLOT_INTERACT && seat_waits(game, team));
}

Verdict scripting_act(Game *game, Entity self, Scripting *scripting, const Act *act) {
  bool is_input = act->type == ACT_PRESS || act->type == ACT_HOLD;
  bool is_interact = is_input && act->name == TEXT_INTERACT;
  const Dialog *box = &scripting->box;
  bool answers =
      box->slot && (act->type == ACT_CHOOSE || (is_input && dialog_wants(box, act->name)));
  if (answers && !may_answer(game, box, act->team))
    return act_refuse(game, "This dialogue is not %.100s's to answer now.",
                      game_chars(game, act->team));
  if (is_interact || act->type == ACT_CHOOSE) scripting->pressed = game_cause(game);
  if (act->type == ACT_CHOOSE) return dialog_choose(game, &scripting->box, act->value);
  if (answers) return VERDICT_TAKEN;
  return is_interact && find_listener(game, act->team, &(Entity){0}) ? VERDICT_TAKEN
                                                                     : VERDICT_IGNORED;
}

void scripting_moves(const Game *game, Entity self, const Scripting *scripting, Moves *moves) {
  Entity player;
  if (!scripting->box.slot) {
    if (find_listener(game, moves->team, &player))
      player_offer_press(game, player, moves, TEXT_INTERACT);
    script_walks_offer(game, moves);
  } else if (may_answer(game, &scripting->box, moves->team)) {
    dialog_list_moves(game, &scripting->box, moves);
  }
}

static Text add_control(void *controls, const Reference *reference) {
  if (reference->kind == NAMES_INPUT) controls_add(controls, reference->name);
  return reference->name;
}

void scripting_controls(const Game *game, Entity self, const Scripting *scripting,
                        Controls *controls) {
  for (ScriptSlots *slots = script_slots_first(game); slots; slots = script_slots_next(game, slots))
    if (!script_is_null(game->texts, slots->on_interact)) controls_add(controls, TEXT_INTERACT);
  array_each (script, &game->world->scripts)
    references_in_script(game->world, *script, (Visitor){add_control, controls});
  array_each (asset, &game->content->assets)
    array_each (script, &(*asset)->scripts)
      if (script->name == game->world->scene.on_tick)
        references_in_script(game->world, *script, (Visitor){add_control, controls});
}

bool scripting_busy(const Game *game, Entity self, const Scripting *scripting) {
  return scripting->box.is_answered || slot_is_busy(game, &scripting->load) ||
         slot_is_busy(game, &scripting->tick);
}

void scripting_draw(const Game *game, Entity self, const Scripting *scripting, DrawList *list) {
  if (scripting->box.slot) dialog_draw(game, &scripting->box, list);
}

Value scripting_get_dialog(const Game *game, Entity self, const Scripting *scripting) {
  return scripting->box.slot ? dialog_reading(game, &scripting->box) : NO_VALUE;
}
