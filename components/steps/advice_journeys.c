/* What scripts leave undone as they take the player from one map to another. */
#include "base/spelling.h"
#include "components/steps/advice.h"

/* Beyond these, nothing is assumed. */
enum { MOST_OPENINGS = 100, MOST_STEPS_BACK = 100 };

static bool is_a(StepSpot spot, uint32_t type) { return spot_step(spot)->type == type; }

static void check_step_after_load(Advice *advice, StepSpot load) {
  const Step *step = spot_step(load);
  if (!step->next || spot_step(spot_next(load))->parent != step->parent) return;
  json_t *draft = step->parent ? NULL : advice_draft(advice, load.chapter);
  json_array_append(draft, json_array_get(draft, step->number - 1));
  json_array_remove(draft, step->number - 1);
  advise(advice, load, SEVERITY_WARNING, "step_after_load", NULL,
         advice_fix(advice, load.chapter, draft),
         "loading a map ends the script, so the steps after this one never run. Put it last, or "
         "move them to the onLoad of \"%.100s\".",
         game_chars(advice->book.game, spot_name(load, "map")));
}

/* The warp state. */

/* Whether a scene has any step that tells this state from others. */
static bool handles_warp(Book *book, const char *state) {
  Texts *texts = book->game->texts;
  return book->reads_any_warp ||
         map_get(&book->checked_warps, text_folded(texts, text_of(texts, state)));
}

typedef struct {
  Advice *advice;
  const char *state, *map;
} Warp;

static Way look_for_deaf_map(Search *search, StepSpot spot) {
  Warp *warp = search->context;
  if (is_a(spot, STEP_SET_WARP_STATE)) return WAY_CLOSED;
  if (!is_a(spot, STEP_LOAD_MAP)) return WAY_ON;
  warp->map = game_chars(search->book->game, spot_name(spot, "map"));
  Book *other = advice_book_of(warp->advice, warp->map);
  return other && !handles_warp(other, warp->state) ? WAY_FOUND : WAY_CLOSED;
}

#define WARP_UNHANDLED                                                                             \
  "the warp state \"%.100s\" goes to \"%.100s\", where no slot's script has a CHECK_WARP_STATE "   \
  "for it, "                                                                                       \
  "so the player appears wherever that scene has them."

static void check_warp_state(Advice *advice, StepSpot set) {
  Text state = spot_name(set, "string");
  Warp warp = {advice, .state = game_chars(advice->book.game, state)};
  Search search = {&advice->book, look_for_deaf_map, .knows_warp = true, .warp = state,
                   .context = &warp};
  if (state && search_from(&search, spot_next(set)))
    advise(advice, set, SEVERITY_WARNING, "warp_state_unhandled", "string", NULL, WARP_UNHANDLED,
           warp.state, warp.map);
}

static void check_door_warp_state(Advice *advice, const Door *door) {
  if (!door->scene || !door->warp_state || door->target.name) return;
  const char *state = game_chars(advice->book.game, door->warp_state),
             *map = game_chars(advice->book.game, door->scene);
  Book *other = advice_book_of(advice, map);
  if (other && !handles_warp(other, state))
    review_report(advice->review,
                  (Problem){SEVERITY_WARNING, "warp_state_unhandled",
                            .site = review_site_of(advice->review, &door->part, "warpState")},
                  WARP_UNHANDLED, state, map);
}

/* Player control. */

typedef struct {
  Advice *advice;
  int maps_left;   /* that the search may still go on into */
  const char *map; /* the last that it went into */
} Control;

static bool gives_control(Book *book, StepSpot spot) {
  if (is_a(spot, STEP_SET_PLAYER_CONTROL)) return spot_keys(spot, SetPlayerControlStep)->bool_value;
  return is_a(spot, STEP_SET) &&
         spelling_same(game_chars(book->game, spot_name(spot, "field")), "playerControl");
}

static bool slots_give_control(Search *from, Book *book, bool after_load);

static Way look_for_control(Search *search, StepSpot spot) {
  Control *control = search->context;
  if (gives_control(search->book, spot)) return WAY_FOUND;
  if (!is_a(spot, STEP_LOAD_MAP)) return WAY_ON;

  const char *map = game_chars(search->book->game, spot_name(spot, "map"));
  Book *other = advice_book_of(control->advice, map);
  /* Where there is no player, as on a last screen, there is nothing to control. */
  if (!other || !other->player.slot || control->maps_left-- <= 0) return WAY_FOUND;
  control->map = map;
  return slots_give_control(search, other, true) ? WAY_FOUND : WAY_CLOSED;
}

/* A player who can't move enters no doorway. */
static Way look_for_control_standing_still(Search *search, StepSpot spot) {
  bool is_doorway =
      is_a(spot, STEP_CHECK_IF_ENTITY_IS_IN_GEOMETRY) && advice_is_player(search->book, spot);
  return is_doorway ? WAY_PAST : look_for_control(search, spot);
}

static bool slots_give_control(Search *from, Book *book, bool after_load) {
  Text warp = text_of(book->game->texts, game_chars(from->book->game, from->warp));
  for (size_t i = 0; i < book->openings.count; i++) {
    const FirstSlot *opening = &book->openings.items[i];
    if (opening->kind == SLOT_INTERACT || (opening->kind == SLOT_LOAD && !after_load)) continue;
    Search search = {book,
                     opening->kind == SLOT_LOAD ? look_for_control
                                                : look_for_control_standing_still,
                     .enters_slots = true,
                     .knows_warp = from->knows_warp,
                     .warp = warp,
                     .context = from->context};
    if (i == MOST_OPENINGS || search_from(&search, chapter_start(opening->chapter)) ||
        search.gave_up)
      return true;
  }
  return false;
}

/* The warp state that the steps before this one have set, if they have. */
static bool warp_before(StepSpot spot, Text *warp) {
  for (int looked = 0; spot.index && looked < MOST_STEPS_BACK; looked++) {
    const Step *step = spot_step(spot);
    if (is_a(spot, STEP_SET_WARP_STATE)) {
      *warp = spot_name(spot, "string");
      return true;
    }
    spot.index = step->number > 1 ? spot.index - 1 : step->parent;
  }
  return false;
}

static void check_control(Advice *advice, StepSpot off) {
  Control control = {advice, .maps_left = MAX_CHAIN};
  Search search = {&advice->book, look_for_control, .enters_slots = true, .context = &control};
  search.knows_warp = warp_before(off, &search.warp);
  if (search_from(&search, spot_next(off)) || search.gave_up) return;
  if (control.map)
    advise(
        advice, off, SEVERITY_WARNING, "control_left_off", "bool_value", NULL,
        "player control is turned off, and stays off in \"%.100s\": nothing that runs on arriving "
        "there has a SET_PLAYER_CONTROL with true.",
        control.map);
  else if (advice->book.player.slot && !slots_give_control(&search, &advice->book, false))
    advise(advice, off, SEVERITY_WARNING, "control_left_off", "bool_value", NULL,
           "player control is turned off, and no later step turns it on again with "
           "SET_PLAYER_CONTROL.");
}

/* A walk in an onTick. */

static Way look_for_end_of_tick(Search *search, StepSpot spot) {
  Book *book = search->book;
  const Entity *owner = search->context;
  const Step *step = spot_step(spot);
  Text jump = is_a(spot, STEP_RUN_SCRIPT) ? spot_name(spot, "script") : step->success_script;
  bool empties = (jump || is_a(spot, STEP_RUN_SCRIPT)) && script_is_null(book->game->texts, jump);
  bool replaces = is_a(spot, STEP_SET_ENTITY_TICK_SCRIPT) &&
                  entity_equal(spot_entity(book, spot, "entity"), *owner);
  return empties || replaces || is_a(spot, STEP_LOAD_MAP) ? WAY_FOUND : WAY_ON;
}

static bool ends_tick(Book *book, StepSpot from, Entity owner) {
  Search search = {book, look_for_end_of_tick, .context = &owner};
  return search_from(&search, from) || search.gave_up;
}

/* Someone else who walks to and fro, or along a path, may well be meant to go on for ever. */
static StepSpot find_endless_walk(Book *book, Chapter *chapter) {
  StepSpot walk = {0};
  size_t moves = 0;
  for (StepSpot spot = chapter_start(chapter); spot.index; spot = spot_next(spot)) {
    if (advice_is_walk(spot) && advice_is_player(book, spot)) return spot;
    if (is_a(spot, STEP_WALK_ENTITY_TO_GEOMETRY)) walk = spot;
    moves += advice_is_walk(spot) || is_a(spot, STEP_TELEPORT_ENTITY_TO_GEOMETRY) ||
             spot_name(spot, "script") || step_table.types[spot_step(spot)->type].is_check;
  }
  return moves == 1 ? walk : (StepSpot){0};
}

static void check_tick_walk(Advice *advice, Chapter *chapter, Entity owner) {
  if (!chapter || chapter->has_tick_advice) return;
  chapter->has_tick_advice = true;
  StepSpot walk = find_endless_walk(&advice->book, chapter);
  if (!walk.chapter || ends_tick(&advice->book, chapter_start(chapter), owner)) return;
  json_t *draft = advice_draft(advice, chapter);
  json_array_append_new(draft,
                        json_pack("{s:s, s:s}", "action", "RUN_SCRIPT", "script", NULL_SCRIPT));
  advise(advice, walk, SEVERITY_WARNING, "tick_walk_loops", NULL,
         advice_fix(advice, chapter, draft),
         "this walk is in an onTick that nothing ends, so it starts again for ever. End the script "
         "with a RUN_SCRIPT of " NULL_SCRIPT ".");
}

/* A walk out of the map needs no end: the new map ends it. */
static void check_set_tick(Advice *advice, StepSpot set) {
  Book *book = &advice->book;
  Entity owner = spot_entity(book, set, "entity");
  if (!ends_tick(book, spot_next(set), owner))
    check_tick_walk(advice, book_chapter(book, spot_name(set, "script")), owner);
}

void advise_on_journeys(Advice *advice) {
  Book *book = &advice->book;
  each_spot (spot, book) {
    if (is_a(spot, STEP_LOAD_MAP)) check_step_after_load(advice, spot);
    if (is_a(spot, STEP_SET_WARP_STATE)) check_warp_state(advice, spot);
    if (is_a(spot, STEP_SET_PLAYER_CONTROL) && !gives_control(book, spot))
      check_control(advice, spot);
    if (is_a(spot, STEP_SET_ENTITY_TICK_SCRIPT)) check_set_tick(advice, spot);
  }
  array_each (opening, &book->openings)
    if (opening->kind == SLOT_TICK && !entity_is_root(opening->owner))
      check_tick_walk(advice, opening->chapter, opening->owner);
  for (const Door *door = door_first(book->game); door; door = door_next(book->game, door))
    check_door_warp_state(advice, door);
}
