#include "run/explain/near_miss.h"

#include "base/spelling.h"
#include "engine/edit/reference.h"
#include "engine/reflect/field.h"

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

typedef enum { BEARS_NOT, BEARS_ON_ENTITY, BEARS_ON_FIELD } Bearing;

typedef struct {
  const Question *question;
  Bearing bearing;
} Weighing;

static Bearing bearing_of(const Question *question, const Reference *reference) {
  const Reading *reading = question->reading;
  const World *world = question->world;
  if (reference->kind == NAMES_FLAG && reading->source == READ_FLAG)
    return text_same(world->texts, reference->name, reading->argument) ? BEARS_ON_FIELD : BEARS_NOT;
  if (reference->kind == NAMES_SCENE && reading->source == READ_SCENE) return BEARS_ON_FIELD;
  if (reference->kind != NAMES_ACTION || !question->subject.slot ||
      !targets_subject(question, reference->component, reference->field))
    return BEARS_NOT;
  const char *action = world_chars(world, reference->name), *dot = strchr(action, '.');
  return reading->type && type_find_action(reading->type, dot ? dot + 1 : action) ? BEARS_ON_FIELD
                                                                                  : BEARS_ON_ENTITY;
}

static Text weigh(void *context, const Reference *reference) {
  Weighing *weighing = context;
  Bearing bearing = bearing_of(weighing->question, reference);
  weighing->bearing = MAX(weighing->bearing, bearing);
  return reference->name;
}

static bool is_read(const Question *question, const Component *component) {
  uint32_t ordinal = 0;
  each_component(
      own, question->world,
      question->subject) if (component_type(question->world, own) == question->reading->type &&
                             ordinal++ == question->reading->ordinal) return own == component;
  return false;
}

static void add_listener(NearMisses *misses, const World *world, const Component *component) {
  array_each (property, &component_type(world, component)->properties) {
    Text message = property->hears ? component_get(world, component, property).text : 0;
    if (message && misses->count < MOST_NEAR_MISSES)
      misses->items[misses->count++] =
          (NearMiss){component->entity.id, entity_node(world, component->entity)->name,
                     component_type(world, component), message,
                     .from = property_text(world, component, "from")};
  }
}

static NearMisses find_listeners(World *world, const Reading *reading) {
  Question question = {world, reading, reading->id ? lookup_id(world, reading->id) : NO_ENTITY};
  NearMisses by_bearing[BEARS_ON_FIELD + 1] = {0};
  for (Component *component = NULL; (component = references_next_component(world, component));) {
    Weighing weighing = {&question, BEARS_NOT};
    if (question.subject.slot && is_read(&question, component))
      weighing.bearing = BEARS_ON_FIELD;
    else
      references_in_component(world, component, (Visitor){weigh, &weighing});
    if (weighing.bearing) add_listener(&by_bearing[weighing.bearing], world, component);
  }
  return by_bearing[by_bearing[BEARS_ON_FIELD].count ? BEARS_ON_FIELD : BEARS_ON_ENTITY];
}

/* What became of their messages */

typedef struct {
  Observer observer;
  NearMisses misses;
  Text scene;
  SentMessage latest;
  Entity sender;               /* of the latest */
  Map was_sent;                /* by folded name */
  Array(SentMessage) sendings; /* the first of each message */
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
    if (kind <= miss->kind || (listener && listener->id != miss->id) ||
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
  if (!map_get(&watch->was_sent, folded)) array_push(&watch->sendings, watch->latest);
  map_set(&watch->was_sent, folded, 1);
  raise_to(watch, game, MISS_NOT_LISTENING, NULL);
}

static void watch_event(Observer *observer, const Game *game, const Event *event) {
  Watch *watch = CONTAINER_OF(observer, Watch, observer);
  if (event->type == EVENT_MESSAGE) note_message(watch, game, event);
  if (event->type == EVENT_HEARD) raise_to(watch, game, MISS_HEARD, &event->entity);
  for (NearMiss *miss = watch->misses.items; miss < end_of(&watch->misses); miss++)
    if (event->type == EVENT_WARNING && event->entity.id == miss->id && !miss->warning)
      miss->warning = text_of(game->texts, event->sentence);
}

static void watch_trace(Observer *observer, const Game *game, const Trace *trace) {
  Watch *watch = CONTAINER_OF(observer, Watch, observer);
  if (trace->kind == TRACE_SCOPED) raise_to(watch, game, MISS_OUT_OF_SCOPE, &trace->entity);
  if (trace->kind == TRACE_DELIVERY) raise_to(watch, game, MISS_OTHER_SENDER, &trace->entity);
}

static void find_similar(NearMiss *miss, const Watch *watch, const Texts *texts) {
  Nearest nearest = {.wanted = text_chars(texts, miss->message)};
  array_each (sending, &watch->sendings)
    nearest_offer(&nearest, text_chars(texts, sending->message));
  const char *typo = nearest_typo(&nearest);
  array_each (sending, &watch->sendings) {
    if (text_chars(texts, sending->message) != typo ||
        text_same(texts, sending->message, miss->message))
      continue;
    miss->kind = MISS_SIMILAR_NAME;
    miss->nearest = *sending;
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
  array_free(&watch.sendings);
  return watch.misses;
}
