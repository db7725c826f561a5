#include "run/explain/explain.h"

#include "run/explain/script_misses.h"
#include "run/explain/tracer.h"
#include "run/explain/why_not.h"
#include "run/reply_format.h"

enum { MOST_CAUSES = 24, LONGEST_JSON = 300, LONGEST_VALUE = 4000 };

/* Finding the frame */

/* Replays from the latest keyframe before `end`, and moves `end` back to it. 0 for no change. */
static int32_t last_change_before(Run *run, const Reading *reading, int32_t *end,
                                  Progress progress) {
  Playhead *head = &run->head;
  playhead_restore(head, &run->recording, *end - 1);
  int32_t start = playhead_frame(head), last = *end, found = 0;
  Value value = reading_get(head->game->world, reading);
  *end = start;
  for (int32_t frame = start + 1; frame <= last; frame++) {
    playhead_step(head, &run->recording, NULL);
    do {
      Value now = reading_get(head->game->world, reading);
      if (!value_equal(now, value)) found = frame;
      value = now;
    } while (playhead_edit(head, &run->recording));
    if (!progress_report(progress, run->frame - last + frame - start, run->frame)) {
      *end = 0;
      return 0;
    }
  }
  return found;
}

/* The chain */

static bool is_same_update(const TracedStep *a, const TracedStep *b) {
  return a->kind == b->kind && a->frame == b->frame && a->id == b->id && a->type == b->type &&
         a->name == b->name && (a->kind == STEP_UPDATE || a->kind == STEP_START);
}

/* A step that deferred something only until later in the same update is still one step. */
static void add_to_chain(TracedSteps *chain, const TracedStep *step, Texts *texts) {
  TracedStep *last = chain->count ? &array_last(chain) : NULL;
  if (!last || !is_same_update(last, step) || step->sent) {
    array_push(chain, *step);
  } else if (last->note && step->note && last->note != step->note) {
    last->note =
        text_format(texts, "%s; %s", text_chars(texts, step->note), text_chars(texts, last->note));
  } else if (step->note) {
    last->note = step->note;
  }
}

/* From the innermost step outwards, and from each deferred step to where it was queued. Returns
 * whether it got to the end. */
static bool follow_causes(Run *run, TracedSteps *steps, TracedSteps *chain) {
  for (size_t followed = 0; steps->count; followed++) {
    if (chain->count == MOST_CAUSES || followed == (size_t)4 * MOST_CAUSES) return false;
    TracedStep step = array_pop(steps);
    add_to_chain(chain, &step, run->head.game->texts);
    if (step.cause.serial) trace_cause(&run->head, &run->recording, step.cause, steps);
  }
  return true;
}

/* Writing */

static void print_step(Buffer *out, const Texts *texts, const TracedStep *step) {
  const char *name = text_chars(texts, step->name), *json = text_chars(texts, step->json);
  if (step->kind != STEP_ACT && step->kind != STEP_EDIT && (step->kind != STEP_ENGINE || step->id))
    print_subject(out, text_chars(texts, step->entity_name), step->id, step->type);
  switch (step->kind) {
  case STEP_START: buffer_add_string(out, " started"); break;
  case STEP_UPDATE: buffer_add_string(out, step->sent || step->note ? "" : " updated"); break;
  case STEP_ACT: buffer_format(out, "The act %.*s was performed", LONGEST_JSON, json); break;
  case STEP_ACTION: buffer_format(out, " did %s%s%.60s", name, *json ? " " : "", json); break;
  case STEP_HEARD: buffer_format(out, " heard %.100s", name); break;
  case STEP_ENGINE:
    buffer_format(out, "%s%s", step->id ? ": " : "At the end of the frame ", name);
    break;
  case STEP_EDIT: buffer_format(out, "The run was edited by %.*s", LONGEST_JSON, json); break;
  }
  if (step->sent)
    buffer_format(out, "%s sent %.100s", step->kind == STEP_UPDATE ? "" : " and",
                  text_chars(texts, step->sent));
  if (step->line.number)
    buffer_format(out, " at %.*s:%d", LONGEST_JSON, text_chars(texts, step->line.file),
                  step->line.number);
  if (step->note) buffer_format(out, ": %.*s", LONGEST_JSON, text_chars(texts, step->note));
}

static void write_text(JsonWriter *writer, const char *key, const Texts *texts, Text text) {
  if (text)
    write_chars(writer, key, text_chars(texts, text), MIN(text_length(texts, text), LONGEST_JSON));
}

static void write_step(JsonWriter *writer, const Texts *texts, const TracedStep *step) {
  static const struct {
    const char *kind, *json_key;
  } words[] = {
      [STEP_START] = {"start"},         [STEP_UPDATE] = {"update"},
      [STEP_ACT] = {"act", "act"},      [STEP_ACTION] = {"action", "with"},
      [STEP_HEARD] = {"heard", "data"}, [STEP_ENGINE] = {"engine", "with"},
      [STEP_EDIT] = {"edit", "ops"},
  };
  write_object(writer, NULL);
  write_number(writer, "frame", step->frame);
  write_string(writer, "kind", words[step->kind].kind);
  if (step->id)
    write_entity_named(writer, "entity", step->id, text_chars(texts, step->entity_name));
  else
    write_null(writer, "entity");
  if (step->type && type_is_public(step->type)) write_string(writer, "component", step->type->name);
  if (step->kind != STEP_HEARD && step->name)
    write_text(writer, "action", texts, step->name);
  else if (step->kind != STEP_HEARD && !step->sent)
    write_string(writer, "action", words[step->kind].kind);
  write_text(writer, "message", texts, step->kind == STEP_HEARD ? step->name : step->sent);
  if (step->json && words[step->kind].json_key)
    write_truncated(writer, words[step->kind].json_key, text_chars(texts, step->json),
                    LONGEST_JSON);
  if (step->kind == STEP_HEARD) write_text(writer, "sent", texts, step->sent);
  if (step->line.number) {
    write_text(writer, "file", texts, step->line.file);
    write_number(writer, "line", step->line.number);
  }
  Buffer text = {0};
  print_step(&text, texts, step);
  write_string(writer, "text", buffer_string(&text));
  buffer_free(&text);
  write_object_end(writer);
}

static void write_change(JsonWriter *writer, Run *run, int32_t frame, TracedChange *change) {
  Texts *texts = run->head.game->texts;
  write_number(writer, "frame", frame);
  write_truncated(writer, "from", text_chars(texts, change->from), LONGEST_VALUE);
  write_truncated(writer, "to", text_chars(texts, change->to), LONGEST_VALUE);
  if (!change->steps.count)
    array_push(&change->steps,
               (TracedStep){STEP_ENGINE, frame, .name = text_of(texts, "it had changed")});
  TracedSteps chain = {0};
  bool is_whole = follow_causes(run, &change->steps, &chain);
  write_array(writer, "causes");
  array_each (step, &chain) write_step(writer, texts, step);
  write_array_end(writer);
  if (!is_whole) write_boolean(writer, "earlierCausesLeftOut", true);
  array_free(&chain);
}

void explain_reading(JsonWriter *writer, Run *run, const Reading *reading, Progress progress) {
  int32_t frame = 0;
  for (int32_t end = run->frame; end && !frame;)
    frame = last_change_before(run, reading, &end, progress);
  TracedChange change = {0};
  if (trace_change(&run->head, &run->recording, frame, reading, &change)) {
    write_change(writer, run, frame, &change);
    /* A script's values are all given as it starts, so for them that is no answer. */
    if (!frame && run->frame && script_is_read(run->head.game->world, reading))
      why_not_write(writer, run, reading, "changed again", progress);
  } else {
    write_null(writer, "frame");
    why_not_write(writer, run, reading, "changed", progress);
  }
  array_free(&change.steps);
}
