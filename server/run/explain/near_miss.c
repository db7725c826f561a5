#include "run/explain/near_miss.h"

#include "base/spelling.h"
#include "engine/edit/reference.h"
#include "engine/reflect/field.h"
#include "run/explain/script_misses.h"

/* Who could change it */

typedef struct {
  World *world;
  const Reading *reading;
  Entity subject;
} Question;

static Text property_text(const World *world, const Component *component, const char *key) {
  const Field *field = key ? fields_find(component_type(world, component)->properties, key) : NULL;
  Value value = field ? component_get(world, component, field) : NO_VALUE;
  return value.kind == VALUE_TEXT ? value.text : 0;
}

static bool targets_subject(const Question *question, const Component *component,
                            const Field *action) {
  World *world = question->world;
  Text targets = property_text(world, component, action->of);
  if (!targets) return entity_equal(component->entity, question->subject);
  TextSpan names = text_items(world->texts, names_make(world->texts, targets).items);
  array_each (name, &names)
    if (lookup_fits(world, question->subject, world_chars(world, *name))) return true;
  return false;
}

typedef enum { UNRELATED, AFFECTS_ENTITY, AFFECTS_FIELD } Relevance;

typedef struct {
  const Question *question;
  Relevance relevance;
} Rating;

static Relevance relevance_of(const Question *question, const Reference *reference) {
  const Reading *reading = question->reading;
  const World *world = question->world;
  if (reference->kind == NAMES_FLAG && reading->source == READ_FLAG)
    return text_same(world->texts, reference->name, reading->argument) ? AFFECTS_FIELD : UNRELATED;
  if (reference->kind == NAMES_SCENE && reading->source == READ_SCENE) return AFFECTS_FIELD;
  if (reference->kind != NAMES_ACTION || !question->subject.slot ||
      !targets_subject(question, reference->component, reference->field))
    return UNRELATED;
  const char *action = world_chars(world, reference->name), *dot = strchr(action, '.');
  return reading->type && type_find_action(reading->type, dot ? dot + 1 : action) ? AFFECTS_FIELD
                                                                                  : AFFECTS_ENTITY;
}

static Text rate_reference(void *context, const Reference *reference) {
  Rating *rating = context;
  Relevance relevance = relevance_of(rating->question, reference);
  rating->relevance = MAX(rating->relevance, relevance);
  return reference->name;
}

static bool is_read(const Question *question, const Component *component) {
  const Reading *reading = question->reading;
  return reading->type && component == component_find_nth(question->world, question->subject,
                                                          reading->type->index, reading->ordinal);
}

static void add_listener(NearMisses *misses, const World *world, const Component *component) {
  array_each (property, &component_type(world, component)->properties) {
    Text message = property->hears ? component_get(world, component, property).text : 0;
    if (message && misses->count < MOST_NEAR_MISSES)
      misses->items[misses->count++] = (NearMiss){component->entity.id,
                                                  entity_node(world, component->entity)->name,
                                                  component_type(world, component),
                                                  message,
                                                  .kind = MISS_NEVER_SENT,
                                                  .from = property_text(world, component, "from")};
  }
}

static NearMisses find_listeners(World *world, const Reading *reading) {
  Question question = {world, reading, reading->id ? lookup_id(world, reading->id) : NO_ENTITY};
  NearMisses by_relevance[AFFECTS_FIELD + 1] = {0};
  for (Component *component = NULL; (component = references_next_component(world, component));) {
    Rating rating = {&question, UNRELATED};
    if (question.subject.slot && is_read(&question, component))
      rating.relevance = AFFECTS_FIELD;
    else
      references_in_component(world, component, (Visitor){rate_reference, &rating});
    if (rating.relevance) add_listener(&by_relevance[rating.relevance], world, component);
  }
  NearMisses misses =
      by_relevance[by_relevance[AFFECTS_FIELD].count ? AFFECTS_FIELD : AFFECTS_ENTITY];
  script_misses_add(&misses, world, reading);
  return misses;
}

/* What became of their messages */

typedef struct {
  Observer observer;
  NearMisses misses;
  Text scene;
  SentMessage latest;
  Entity sender;                 /* of the latest */
  Map was_sent;                  /* by folded name */
  Array(SentMessage) first_sent; /* the first of each message */
} Watch;

static bool comes_from(const World *world, Entity sender, Text from) {
  for (; entity_exists(world, sender); sender = entity_parent(world, sender))
    if (lookup_fits(world, sender, world_chars(world, from))) return true;
  return false;
}

static const NearMiss *end_of(const NearMisses *misses) { return misses->items + misses->count; }

static void raise_to(Watch *watch, const Game *game, MissKind kind, const Entity *listener) {
  if (game->world->scene.name != watch->scene) return;
  for (NearMiss *miss = watch->misses.items; miss < end_of(&watch->misses); miss++) {
    if (kind <= miss->kind || !miss->message || (listener && listener->id != miss->id) ||
        !text_same(game->texts, miss->message, watch->latest.message))
      continue;
    /* Events name the entity that heard, which may have been another of its components. */
    if (kind == MISS_HEARD && miss->from && !comes_from(game->world, watch->sender, miss->from))
      continue;
    miss->kind = kind;
    miss->nearest = watch->latest;
  }
}

static void note_message(Watch *watch, const Game *game, const Event *event) {
  const World *world = game->world;
  watch->latest = (SentMessage){
      event->name, game->state.frame, event->entity.id,
      entity_exists(world, event->entity) ? entity_node(world, event->entity)->name : 0};
  watch->sender = event->entity;
  Text folded = text_folded(game->texts, event->name);
  if (!map_get(&watch->was_sent, folded)) array_push(&watch->first_sent, watch->latest);
  map_set(&watch->was_sent, folded, 1);
  raise_to(watch, game, MISS_NOT_LISTENING, NULL);
}

static void watch_event(Observer *observer, const Game *game, const Event *event) {
  Watch *watch = CONTAINER_OF(observer, Watch, observer);
  if (event->type == EVENT_MESSAGE) note_message(watch, game, event);
  if (event->type == EVENT_HEARD) raise_to(watch, game, MISS_HEARD, &event->entity);
  for (NearMiss *miss = watch->misses.items; miss < end_of(&watch->misses); miss++) {
    if (event->type != EVENT_WARNING || event->entity.id != miss->id) continue;
    bool is_stop = miss->kind == MISS_STOPPED && strstr(event->sentence, "is stopped");
    if (miss->warning &&
        !(is_stop && strstr(event->sentence, world_chars(game->world, miss->file))))
      continue;
    miss->warning = text_of(game->texts, event->sentence);
    if (is_stop) miss->nearest.frame = game->state.frame;
  }
}

static void note_call(Watch *watch, const Game *game, const Trace *trace) {
  for (NearMiss *miss = watch->misses.items; miss < end_of(&watch->misses); miss++) {
    if (miss->kind != MISS_NEVER_CALLED || miss->id != trace->entity.id ||
        game->world->scene.name != watch->scene ||
        strcmp(world_chars(game->world, miss->function), trace->name) != 0)
      continue;
    miss->kind = MISS_RAN;
    miss->nearest.frame = game->state.frame;
  }
}

static void watch_trace(Observer *observer, const Game *game, const Trace *trace) {
  Watch *watch = CONTAINER_OF(observer, Watch, observer);
  if (trace->kind == TRACE_CALL) note_call(watch, game, trace);
  if (trace->kind == TRACE_SCOPED) raise_to(watch, game, MISS_OUT_OF_SCOPE, &trace->entity);
  if (trace->kind == TRACE_DELIVERY) raise_to(watch, game, MISS_OTHER_SENDER, &trace->entity);
}

static void find_similar(NearMiss *miss, const Watch *watch, const Texts *texts) {
  Nearest nearest = {.wanted = text_chars(texts, miss->message)};
  array_each (sent, &watch->first_sent) nearest_offer(&nearest, text_chars(texts, sent->message));
  const char *typo = nearest_typo(&nearest);
  array_each (sent, &watch->first_sent) {
    if (text_chars(texts, sent->message) != typo || text_same(texts, sent->message, miss->message))
      continue;
    miss->kind = MISS_SIMILAR_NAME;
    miss->nearest = *sent;
  }
}

static int compare_misses(const void *a, const void *b) {
  const NearMiss *first = a, *second = b;
  if (first->kind != second->kind) return first->kind > second->kind ? -1 : 1;
  return (first->id > second->id) - (first->id < second->id);
}

NearMisses near_misses_find(Run *run, const Reading *reading, Progress progress) {
  Playhead *head = &run->head;
  playhead_seek(head, &run->recording, run->frame);
  Watch watch = {{watch_event, watch_trace},
                 find_listeners(head->game->world, reading),
                 .scene = head->game->world->scene.name};
  if (!watch.misses.count) return watch.misses;
  head->game->observer = &watch.observer;
  playhead_restart(head, &run->recording);
  while (playhead_frame(head) < run->frame &&
         progress_report(progress, run->frame + playhead_frame(head), 2.0 * run->frame))
    playhead_advance(head, &run->recording);
  head->game->observer = NULL;

  for (NearMiss *miss = watch.misses.items; miss < end_of(&watch.misses); miss++)
    if (miss->kind == MISS_NEVER_SENT) find_similar(miss, &watch, head->game->texts);
  qsort(watch.misses.items, watch.misses.count, sizeof(NearMiss), compare_misses);
  map_free(&watch.was_sent);
  array_free(&watch.first_sent);
  return watch.misses;
}
