#include "run/explain/tracer.h"

#include <assert.h>

typedef struct {
  Observer observer;
  TracedSteps open;
  TracedSteps *kept;
  Buffer scratch;

  uint32_t serial; /* of the cause that it looks for, or else: */
  const Reading *reading;
  TracedChange *change;
  bool has_value, has_changed;
  Value value;
  Text printed; /* `value`, while an entity that it holds still had a name */

  /* A script may write several times between two samples. */
  Value peeked;        /* as its latest line began */
  SourceLine writer;   /* that last changed it since the sample */
  size_t writer_depth; /* the steps that were open, if the script itself named that line */
} Tracer;

static Text keep_scratch(Tracer *tracer, const Game *game) {
  Text text = text_intern(game->texts, buffer_string(&tracer->scratch), tracer->scratch.length);
  tracer->scratch.length = 0;
  return text;
}

static Text print_value(Tracer *tracer, const Game *game, Value value) {
  value_write(&(JsonWriter){.out = &tracer->scratch}, NULL, game->world, value);
  return keep_scratch(tracer, game);
}

static Text print_act(Tracer *tracer, const Game *game, const Act *act) {
  JsonWriter writer = {.out = &tracer->scratch};
  write_object(&writer, NULL);
  act_write_keys(&writer, game, act);
  write_object_end(&writer);
  return keep_scratch(tracer, game);
}

static void find_writer(Tracer *tracer, Value value) {
  if (!tracer->writer_depth && !value_equal(value, tracer->peeked))
    tracer->writer = tracer->open.count ? array_last(&tracer->open).line : (SourceLine){0};
  tracer->peeked = value;
}

static void note_line(Tracer *tracer, const Game *game, const Trace *trace) {
  if (!tracer->open.count) return;
  SourceLine line = {text_of(game->texts, trace->name), (int)trace->value.number};
  bool is_read = tracer->reading && tracer->has_value && game->world == array_last(&game->stack);
  if (trace->kind == TRACE_LINE) {
    if (is_read && array_last(&tracer->open).line.number)
      find_writer(tracer, reading_get(game->world, tracer->reading));
    array_last(&tracer->open).line = line;
  } else if (is_read) {
    tracer->writer = line;
    tracer->writer_depth = tracer->open.count;
  }
}

static void sample_reading(Tracer *tracer, const Game *game) {
  if (game->world != array_last(&game->stack)) return; /* readings are of the top World */
  Value value = reading_get(game->world, tracer->reading);
  find_writer(tracer, value);
  if (tracer->has_value && value_equal(value, tracer->value)) return;
  Text printed = print_value(tracer, game, value);
  if (tracer->has_value) {
    tracer->has_changed = true;
    tracer->change->from = tracer->printed;
    tracer->change->to = printed;
    array_assign(tracer->kept, &tracer->open);
    if (tracer->kept->count) array_last(tracer->kept).line = tracer->writer;
  }
  tracer->writer_depth = 0;
  tracer->has_value = true;
  tracer->value = value;
  tracer->printed = printed;
}

static TracedStep make_step(Tracer *tracer, const Game *game, const Trace *trace) {
  static const TracedKind kinds[] = {
      [TRACE_START] = STEP_START,   [TRACE_UPDATE] = STEP_UPDATE,  [TRACE_ACT] = STEP_ACT,
      [TRACE_ACTION] = STEP_ACTION, [TRACE_DELIVERY] = STEP_HEARD, [TRACE_ENGINE] = STEP_ENGINE,
  };
  TracedStep step = {kinds[trace->kind], game->state.frame, .type = trace->type,
                     .name = text_of(game->texts, trace->name), .cause = trace->cause};
  Entity entity = trace->entity;
  Value value = trace->value;
  if (step.kind == STEP_ACT) {
    entity = trace->act->entity;
    step.name = text_of(game->texts, act_type_name(trace->act->type));
    step.json = print_act(tracer, game, trace->act);
    value = NO_VALUE;
  } else if (step.kind == STEP_HEARD) {
    step.name = trace->message->name;
    step.cause = trace->message->cause;
    value = trace->message->data;
  }
  if (value.kind != VALUE_NONE) step.json = print_value(tracer, game, value);
  if (game->world && entity_exists(game->world, entity)) {
    step.id = entity.id;
    step.entity_name = entity_node(game->world, entity)->name;
  }
  return step;
}

/* A step may send in another entity's name, as the act that ends a turn does in the TurnOrder's. */
static void keep_sending(Tracer *tracer, const Game *game, const Message *message) {
  assert(game->world);
  Entity sender = message->sender;
  if (entity_exists(game->world, sender) && !entity_is_root(sender) &&
      sender.id != array_last(tracer->kept).id) {
    TracedStep step = make_step(tracer, game, &(Trace){TRACE_UPDATE, sender});
    array_push(tracer->kept, step);
  }
  array_last(tracer->kept).sent = message->name;
}

static void on_trace(Observer *observer, const Game *game, const Trace *trace) {
  Tracer *tracer = CONTAINER_OF(observer, Tracer, observer);
  if (trace->kind == TRACE_LINE || trace->kind == TRACE_WROTE) note_line(tracer, game, trace);
  if (trace->kind >= TRACE_CALL) return;
  if (tracer->reading && game->world && (tracer->has_value || trace->kind == TRACE_START))
    sample_reading(tracer, game);
  if (trace->kind < TRACE_LEAVE) {
    TracedStep step = make_step(tracer, game, trace);
    array_push(&tracer->open, step);
  } else if (!tracer->open.count) {
    return;
  } else if (trace->kind == TRACE_LEAVE) {
    if (tracer->open.count-- == tracer->writer_depth) tracer->writer_depth = 0;
  } else if (trace->kind == TRACE_NOTE) {
    array_last(&tracer->open).note = text_of(game->texts, trace->name);
  } else if (trace->kind == TRACE_BECAUSE && trace->cause.serial) {
    array_last(&tracer->open).cause = trace->cause;
  } else if (trace->kind == TRACE_KEEP && trace->cause.serial == tracer->serial) {
    array_assign(tracer->kept, &tracer->open);
    if (trace->message) keep_sending(tracer, game, trace->message);
  }
}

static void play(Tracer *tracer, Playhead *head, const Recording *recording, int32_t frame) {
  Game *game = head->game;
  if (frame) playhead_seek(head, recording, frame - 1);
  if (frame && tracer->reading) sample_reading(tracer, game);
  tracer->observer = (Observer){.trace = on_trace, .reading = tracer->reading};
  game->observer = &tracer->observer;
  if (frame)
    playhead_step(head, recording, NULL);
  else
    playhead_begin(head, recording, NULL);
  if (tracer->reading) sample_reading(tracer, game);

  for (size_t end = log_skip(&recording->log, head->entry, frame, LOG_EDIT); head->entry < end;) {
    array_push(&tracer->open,
               (TracedStep){STEP_EDIT, frame,
                            .json = text_of(game->texts, log_text(&recording->log, head->entry))});
    playhead_edit(head, recording);
    if (tracer->reading) sample_reading(tracer, game);
    tracer->open.count = 0;
  }
  game->observer = NULL;
  array_free(&tracer->open);
  buffer_free(&tracer->scratch);
}

bool trace_change(Playhead *head, const Recording *recording, int32_t frame, const Reading *reading,
                  TracedChange *change) {
  Tracer tracer = {.kept = &change->steps, .reading = reading, .change = change};
  play(&tracer, head, recording, frame);
  return tracer.has_changed;
}

void trace_cause(Playhead *head, const Recording *recording, Cause cause, TracedSteps *steps) {
  steps->count = 0;
  play(&(Tracer){.kept = steps, .serial = cause.serial}, head, recording, cause.frame);
}
