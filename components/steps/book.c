#include "components/steps/book.h"

#include <strings.h>

#include "components/adventure/player.h"
#include "components/steps/slot.h"

enum { SEARCH_BUDGET = 2000 };

static void add_chapters(Book *book, const SceneScript *scripts, size_t count, const char *file) {
  for (size_t i = 0; i < count; i++) {
    Text name = scripts[i].name, folded = text_folded(book->game->texts, name);
    if (map_get(&book->chapter_by_name, name)) continue;
    array_push(&book->chapters, (Chapter){.script = scripts[i], .file = file});
    map_set(&book->chapter_by_name, name, (uint32_t)book->chapters.count);
    if (!map_get(&book->chapter_by_folded_name, folded))
      map_set(&book->chapter_by_folded_name, folded, (uint32_t)book->chapters.count);
  }
}

Chapter *book_chapter(Book *book, Text name) {
  const Game *game = book->game;
  if (script_is_null(game->texts, name)) return NULL;
  uint32_t number = map_get(&book->chapter_by_name, name);
  if (!number) number = map_get(&book->chapter_by_folded_name, text_folded(game->texts, name));
  if (!number) return NULL;
  Chapter *chapter = &book->chapters.items[number - 1];
  if (!chapter->is_open) {
    chapter->is_open = true;
    chapter->is_sound = program_compile(&chapter->program, &step_table, game->texts, "",
                                        game_chars(game, chapter->script.steps), NULL);
    chapter->marks = memory_zeroed(chapter->program.steps.count + 1, sizeof(uint64_t));
  }
  return chapter->is_sound ? chapter : NULL;
}

StepSpot book_spot_after(Book *book, StepSpot spot) {
  Chapter *chapter = spot.chapter ? spot.chapter : book->chapters.items;
  for (StepIndex index = spot.index + 1;
       chapter && chapter < book->chapters.items + book->chapters.count; chapter++, index = 1)
    if (chapter->is_sound && index < chapter->program.steps.count)
      return (StepSpot){chapter, index};
  return (StepSpot){0};
}

static const StepKey *key_of(StepSpot spot, const char *name) {
  const StepKey *key;
  for (size_t i = 0; (key = step_key(&step_table.types[spot_step(spot)->type], i)); i++)
    if (strcmp(key->field.key, name) == 0) break;
  return key;
}

Text spot_name(StepSpot spot, const char *key) {
  const StepKey *found = key_of(spot, key);
  return found ? *(const Text *)step_member(&spot.chapter->program.steps.items[spot.index], found)
               : 0;
}

Entity spot_entity(Book *book, StepSpot spot, const char *key) {
  Text name = spot_name(spot, key);
  const char *chars = game_chars(book->game, name);
  if (!name) return NO_ENTITY;
  if (strcasecmp(chars, PLAYER_ENTITY) == 0) return book->player;
  if (strcasecmp(chars, SELF_ENTITY) == 0) return spot.chapter->runner;
  return script_find_entity(book->game->world,
                            spot.chapter->runner.slot ? spot.chapter->runner : WORLD_ROOT, name,
                            key_of(spot, key)->field.needs);
}

Site spot_site(Book *book, StepSpot spot, const char *key) {
  const char *script = game_chars(book->game, spot.chapter->script.name);
  Buffer place = {0};
  step_print_place(&place, &step_table, script, spot.chapter->program.steps.items, spot.index);
  Site site = {book->game->world, spot.chapter->runner,
               .property = key,   .file = spot.chapter->file,
               .script = script,  .step = arena_string(book->game->scratch, buffer_string(&place))};
  buffer_free(&place);
  return site;
}

/* Who runs what. */

static bool sets_entity_slot(StepSpot spot) {
  uint32_t type = spot_step(spot)->type;
  return type == STEP_SET_ENTITY_TICK_SCRIPT || type == STEP_SET_ENTITY_INTERACT_SCRIPT;
}

static bool sets_slot(StepSpot spot) {
  return sets_entity_slot(spot) || spot_step(spot)->type == STEP_SET_MAP_TICK_SCRIPT;
}

static Chapter *chapter_named_by(Book *book, StepSpot spot) {
  Text success = spot_step(spot)->success_script;
  return book_chapter(book, success ? success : spot_name(spot, "script"));
}

/* True if the chapter has learnt something that it must pass on. */
static bool note_runner(FirstSlot by) {
  Chapter *chapter = by.chapter;
  bool is_scene = entity_is_root(by.owner), is_entity = by.owner.slot && !is_scene;
  bool is_news = (is_scene && !chapter->scene_runs_it) || (is_entity && !chapter->runner.slot) ||
                 (by.kind == SLOT_LOAD && !chapter->is_on_load) ||
                 (by.kind == SLOT_TICK && !chapter->is_on_tick) || !chapter->marks[0];
  chapter->marks[0] = 1;
  chapter->scene_runs_it |= is_scene;
  if (is_entity && !chapter->runner.slot) chapter->runner = by.owner;
  chapter->is_on_load |= by.kind == SLOT_LOAD;
  chapter->is_on_tick |= by.kind == SLOT_TICK;
  return is_news;
}

static void spread(Book *book, FirstSlot first) {
  Array(FirstSlot) pending = {0};
  array_push(&pending, first);
  while (pending.count) {
    FirstSlot by = array_pop(&pending);
    if (!by.chapter || !note_runner(by)) continue;
    for (StepSpot spot = {by.chapter, 1}; spot.index < by.chapter->program.steps.count;
         spot.index++) {
      FirstSlot next = {by.owner, by.kind, chapter_named_by(book, spot)};
      if (sets_slot(spot))
        next = (FirstSlot){sets_entity_slot(spot) ? spot_entity(book, spot, "entity") : WORLD_ROOT,
                           SLOT_NONE, next.chapter};
      if (next.chapter) array_push(&pending, next);
    }
  }
  array_free(&pending);
}

static void open_slot(Book *book, Map *seen, Entity owner, SlotKind kind) {
  FirstSlot opening = {owner, kind, book_chapter(book, *slot_setting(book->game, owner, kind))};
  if (!opening.chapter) return;
  uint32_t key = (uint32_t)(opening.chapter - book->chapters.items) * 4 + kind;
  if (map_get(seen, key) && !player_is(book->game, owner)) return;
  map_set(seen, key, !entity_is_root(owner));
  array_push(&book->openings, opening);
  spread(book, opening);
}

static void note_warp_check(Book *book, StepSpot spot) {
  const Step *step = spot_step(spot);
  Text state = step->type == STEP_CHECK_WARP_STATE ? spot_name(spot, "string") : 0;
  if (state) map_set(&book->checked_warps, text_folded(book->game->texts, state), 1);
  if (step->type == STEP_CHECK)
    book->reads_any_warp |=
        strcasestr(game_chars(book->game, spot_keys(spot, CheckStep)->condition.rest),
                   "warpState") != NULL;
}

void book_open(Book *book, const Game *game) {
  *book = (Book){.game = game, .player = player_find(game)};
  const World *world = game->world;
  add_chapters(book, world->scripts.items, world->scripts.count, NULL);
  array_each (asset, &game->content->assets)
    add_chapters(book, (*asset)->scripts.items, (*asset)->scripts.count, (*asset)->path);

  Map seen = {0};
  open_slot(book, &seen, WORLD_ROOT, SLOT_LOAD);
  open_slot(book, &seen, WORLD_ROOT, SLOT_TICK);
  for (ScriptSlots *slots = script_slots_first(game); slots; slots = script_slots_next(game, slots))
    for (SlotKind kind = SLOT_LOAD; kind <= SLOT_INTERACT; kind++)
      open_slot(book, &seen, slots->part.entity, kind);
  map_free(&seen);
  array_each (script, &world->scripts)
    spread(book, (FirstSlot){.chapter = book_chapter(book, script->name)});

  each_spot (spot, book) {
    Chapter *copied =
        spot_step(spot)->type == STEP_COPY_SCRIPT ? chapter_named_by(book, spot) : NULL;
    if (copied) array_push(&copied->copiers, spot);
    if (spot.chapter->scene_runs_it || spot.chapter->runner.slot) note_warp_check(book, spot);
  }
}

void book_free(Book *book) {
  array_each (chapter, &book->chapters) {
    program_free(&chapter->program);
    array_free(&chapter->copiers);
    free(chapter->marks);
  }
  array_free(&book->chapters);
  array_free(&book->openings);
  array_free(&book->doorways);
  map_free(&book->checked_warps);
  map_free(&book->chapter_by_name);
  map_free(&book->chapter_by_folded_name);
}

/* Searches. */

typedef struct {
  StepSpot spot;
  bool knows_warp;
  bool may_return; /* at the end of its script, to whatever copies that in */
  Text warp;
} Lead;

typedef Array(Lead) Leads;

static void follow(Leads *leads, Lead from, StepIndex index) {
  from.spot.index = index;
  array_push(leads, from);
}

static void follow_into(Leads *leads, Lead from, Chapter *chapter) {
  if (chapter)
    array_push(leads, (Lead){chapter_start(chapter), from.knows_warp, .warp = from.warp});
}

static void follow_success(Search *search, Leads *leads, Lead check) {
  const Step *step = spot_step(check.spot);
  if (step->success_script)
    follow_into(leads, check, chapter_named_by(search->book, check.spot));
  else
    follow(leads, check, step->then);
}

static void follow_check(Search *search, Leads *leads, Lead lead) {
  const Step *step = spot_step(lead.spot);
  bool is_known = lead.knows_warp && step->type == STEP_CHECK_WARP_STATE;
  bool succeeds = is_known && step->expected == text_same(search->book->game->texts, lead.warp,
                                                          spot_name(lead.spot, "string"));
  if (!is_known || succeeds) follow_success(search, leads, lead);
  if (!succeeds) follow(leads, lead, step->otherwise);
}

static void follow_step(Search *search, Leads *leads, Lead lead) {
  const Step *step = spot_step(lead.spot);
  if (step_table.types[step->type].is_check) {
    follow_check(search, leads, lead);
    return;
  }
  if (step->type == STEP_SET_WARP_STATE) {
    lead.knows_warp = true;
    lead.warp = spot_name(lead.spot, "string");
  }
  if (!sets_slot(lead.spot) || search->enters_slots)
    follow_into(leads, lead, chapter_named_by(search->book, lead.spot));
  Text choices = step->type == STEP_SHOW_DIALOG ? spot_keys(lead.spot, ShowDialogStep)->choices : 0;
  each_interned (Choice, choice, search->book->game->texts, choices)
    follow(leads, lead, choice->then);
  if (!choices && step->type != STEP_RUN_SCRIPT && step->type != STEP_LOAD_MAP &&
      step->type != STEP_LOOP_ENTITY_ALONG_GEOMETRY)
    follow(leads, lead, step->next);
}

static void follow_return(Leads *leads, Lead lead) {
  const Chapter *chapter = lead.spot.chapter;
  for (size_t i = 0; lead.may_return && i < MIN(chapter->copiers.count, SEARCH_BUDGET); i++) {
    lead.spot = spot_next(chapter->copiers.items[i]);
    array_push(leads, lead);
  }
}

static bool run_search(Search *search, Leads *leads) {
  uint64_t serial = (uint64_t)++search->book->searches << 32;
  Way way = WAY_ON;
  for (size_t visits = 0; leads->count && way != WAY_FOUND; visits++) {
    if (visits == SEARCH_BUDGET) break;
    Lead lead = array_pop(leads);
    /* A step is visited again under another warp state, within the budget. */
    uint64_t mark = serial | lead.warp;
    if (lead.spot.chapter->marks[lead.spot.index] == mark) continue;
    lead.spot.chapter->marks[lead.spot.index] = mark;
    if (!lead.spot.index) {
      follow_return(leads, lead);
      continue;
    }
    search->knows_warp = lead.knows_warp;
    search->warp = lead.warp;
    way = search->visit(search, lead.spot);
    if (way == WAY_ON) follow_step(search, leads, lead);
    if (way == WAY_PAST) follow(leads, lead, spot_step(lead.spot)->next);
  }
  search->gave_up |= leads->count && way != WAY_FOUND;
  array_free(leads);
  return way == WAY_FOUND;
}

bool search_from(Search *search, StepSpot start) {
  Leads leads = {0};
  array_push(&leads, (Lead){start, search->knows_warp, true, search->warp});
  return run_search(search, &leads);
}

bool search_from_success(Search *search, StepSpot check) {
  Leads leads = {0};
  follow_success(search, &leads, (Lead){check, search->knows_warp, false, search->warp});
  return run_search(search, &leads);
}
