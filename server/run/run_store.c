#include "run/run_store.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "project/journal/blob_store.h"
#include "run/save_slot.h"

#define RUNS "run"
#define LOGS "run log"
#define REPLAYS "run replay"
#define NUMBERS "run number"

enum { HEADER, POSITION }; /* the places of a run's items */

enum {
  ENTRIES_IN_CHUNK = 32,
  /* One replay that never ended may just have been killed. */
  MOST_REPLAYS_BEGUN = 2,
};

static bool put_json(Journal *journal, BlobKey key, json_t *json, Error *error) {
  Buffer text = {0};
  write_json(&(JsonWriter){.out = &text}, NULL, json);
  bool ok = blob_store_put(journal, key, text.bytes, text.length, error);
  buffer_free(&text);
  json_decref(json);
  return ok;
}

/* Writing */

/* A chunk has a line for each entry: its frame, its kind and its JSON. */
static bool write_log(Journal *journal, BlobKey key, const Log *log, size_t from, Error *error) {
  key.place = (int64_t)(from / ENTRIES_IN_CHUNK);
  bool ok = blob_store_truncate(journal, key, error);
  Buffer chunk = {0};
  for (size_t i = from - from % ENTRIES_IN_CHUNK; ok && i < log->entries.count; key.place++) {
    chunk.length = 0;
    for (size_t end = MIN(i + ENTRIES_IN_CHUNK, log->entries.count); i < end; i++)
      buffer_format(&chunk, "%d %d %s\n", log->entries.items[i].frame, log->entries.items[i].kind,
                    log_text(log, i));
    ok = blob_store_put(journal, key, chunk.bytes, chunk.length, error);
  }
  buffer_free(&chunk);
  return ok;
}

static bool write_position(Journal *journal, const Run *run, StoredRun position, Error *error) {
  return put_json(journal, (BlobKey){RUNS, run->handle, POSITION},
                  json_pack("[iii]", position.frame, position.last_frame, position.replays_begun),
                  error);
}

ContentsInUse run_store_contents_in_use(const Runs *runs) {
  ContentsInUse in_use = {0};
  array_each (run, &runs->all) in_use.keys[in_use.count++] = (*run)->stored.content;
  return in_use;
}

/* Content that no run needs is cleared out when new content comes, so that starting and stopping
 * runs of an unchanged project writes none. */
bool run_store_write_content(Project *project, const Run *run, ContentsInUse *others,
                             Error *error) {
  ContentKey key = content_key(project->engine, run->recording.content);
  if (content_store_has(project->journal, key)) return true;
  others->keys[others->count] = key;
  return content_store_add(project->journal, project->engine, run->recording.content, error) &&
         content_store_keep_only(project->journal, others->keys, others->count + 1, error);
}

static bool write_start(Project *project, const Runs *runs, const Run *run, Error *error) {
  Journal *journal = project->journal;
  ContentKey key = content_key(project->engine, run->recording.content);
  ContentsInUse in_use = run_store_contents_in_use(runs);
  return run_store_write_content(project, run, &in_use, error) &&
         put_json(journal, (BlobKey){NUMBERS, "last", 0},
                  json_integer((json_int_t)runs->last_number), error) &&
         write_log(journal, (BlobKey){REPLAYS, run->handle, 0}, &run->replay.log, 0, error) &&
         put_json(journal, (BlobKey){RUNS, run->handle, HEADER},
                  json_pack("{ss ss sO ss* ss* sO* si}", "version", DIORAMA_VERSION, "content",
                            key.hex, "start", run->recording.start, "test", run->test, "save",
                            run->save, "seating", run->seating, "replayed", run->replay.last_frame),
                  error);
}

static bool log_is_current(const Run *run) {
  return run->stored.entries_unchanged == run->stored.entries &&
         run->stored.entries == run->recording.log.entries.count;
}

bool run_store_is_current(const Run *run) {
  return *run->stored.content.hex && log_is_current(run) && run->stored.frame == run->frame &&
         run->stored.last_frame == run->recording.last_frame;
}

bool run_store_write(Project *project, const Runs *runs, const Run *run, Error *error) {
  StoredRun position = run->stored;
  position.frame = run->frame;
  position.last_frame = run->recording.last_frame;
  return (*run->stored.content.hex || write_start(project, runs, run, error)) &&
         (log_is_current(run) ||
          write_log(project->journal, (BlobKey){LOGS, run->handle, 0}, &run->recording.log,
                    run->stored.entries_unchanged, error)) &&
         (!run->save || !run_is_ready(run) || save_slot_write(project->journal, run, error)) &&
         write_position(project->journal, run, position, error);
}

void run_store_note_written(Run *run) {
  StoredRun *stored = &run->stored;
  if (!*stored->content.hex)
    stored->content = content_key(run->recording.engine, run->recording.content);
  stored->entries = stored->entries_unchanged = run->recording.log.entries.count;
  stored->frame = run->frame;
  stored->last_frame = run->recording.last_frame;
}

void run_store_note_replay(Project *project, Run *run, bool begins) {
  if (!run->stored.is_restored) return;
  run->stored.is_restored = begins;
  run->stored.replays_begun = begins ? run->stored.replays_begun + 1 : 0;
  write_position(project->journal, run, run->stored, NULL);
}

typedef struct {
  Journal *journal;
  const char *handle;
} Removal;

static bool delete_run(void *context, Error *error) {
  const Removal *removal = context;
  return blob_store_truncate(removal->journal, (BlobKey){RUNS, removal->handle, 0}, error) &&
         blob_store_truncate(removal->journal, (BlobKey){LOGS, removal->handle, 0}, error) &&
         blob_store_truncate(removal->journal, (BlobKey){REPLAYS, removal->handle, 0}, error);
}

void run_store_remove(Project *project, const Run *run) {
  if (*run->stored.content.hex)
    journal_write_or_defer(project->journal, delete_run, &(Removal){project->journal, run->handle},
                           NULL);
}

/* Reading */

static void drop(Project *project, Runs *runs, const char *handle, const char *reason) {
  Error notice;
  error_fill(&notice, ERROR_NOT_FOUND,
             "The run %.20s was dropped when the server started again. %.600s Start another with "
             "game_start.",
             handle, reason);
  journal_notify(project->journal, "%s", notice.message);
  if (!runs->dropped) runs->dropped = json_object();
  json_object_set_new(runs->dropped, handle, json_string_nocheck(notice.message));
  journal_write_or_defer(project->journal, delete_run, &(Removal){project->journal, handle}, NULL);
}

/* After a failed read. Going on would drop runs as damaged, and give their handles to others. */
static void end_if_out_of_memory(void) {
  if (errno != ENOMEM) return;
  fputs("diorama: out of memory while reading the journal's runs\n", stderr);
  abort();
}

static void collect(void *items, BlobKey key, const char *bytes, size_t length) {
  json_t *json = json_loadb(bytes, length, JSON_DECODE_ANY, NULL);
  if (!json) end_if_out_of_memory();
  json_object_set_new(items, key.name, json ? json : json_null());
}

static json_t *read_items(Journal *journal, const char *bucket, int64_t place) {
  json_t *items = json_object();
  errno = 0;
  if (!blob_store_each(journal, (BlobKey){bucket, NULL, place}, collect, items, NULL))
    end_if_out_of_memory();
  return items;
}

static void list_run(Project *project, Runs *runs, const char *handle, json_t *header,
                     json_t *position) {
  const char *version = json_string_value(json_object_get(header, "version"));
  const char *content, *scene, *test = NULL;
  StoredRun stored = {.is_restored = true};
  int replayed;
  if (version && string_compare_natural(version, DIORAMA_VERSION) > 0) {
    drop(project, runs, handle,
         "Another version of Diorama, a later one, made it, so a replay might differ.");
  } else if (json_unpack(header, "{ss s{ss} s?s si}", "content", &content, "start", "scene", &scene,
                         "test", &test, "replayed", &replayed) != 0 ||
             json_unpack(position, "[iii]", &stored.frame, &stored.last_frame,
                         &stored.replays_begun) != 0 ||
             /* The last frame may be one short; see `run_store_load`. */
             stored.frame < 0 || stored.frame - 1 > MAX(stored.last_frame, replayed) ||
             runs->all.count == MAX_RUNS) {
    drop(project, runs, handle, "Its record in the journal is damaged.");
  } else if (stored.replays_begun >= MOST_REPLAYS_BEGUN) {
    drop(project, runs, handle, "The server crashed twice while replaying it.");
  } else {
    Run *run = run_create(project->engine, NULL, json_object_get(header, "start"));
    snprintf(run->handle, sizeof run->handle, "%s", handle);
    snprintf(stored.content.hex, sizeof stored.content.hex, "%s", content);
    run->stored = stored;
    run->frame = stored.frame;
    run->recording.last_frame = stored.last_frame;
    run->replay.last_frame = replayed;
    run->test = test ? memory_copy_string(test) : NULL;
    const char *save = json_string_value(json_object_get(header, "save"));
    run->save = save ? memory_copy_string(save) : NULL;
    run->seating = json_incref(json_object_get(header, "seating"));
    array_push(&runs->all, run);
  }
}

static int compare_handles(const void *a, const void *b) {
  return string_compare_natural((*(Run *const *)a)->handle, (*(Run *const *)b)->handle);
}

void run_store_list(Project *project, Runs *runs) {
  json_t *numbers = read_items(project->journal, NUMBERS, 0);
  json_t *headers = read_items(project->journal, RUNS, HEADER);
  json_t *positions = read_items(project->journal, RUNS, POSITION), *header;
  runs->last_number = (uint64_t)json_integer_value(json_object_get(numbers, "last"));
  const char *handle;
  json_object_foreach (headers, handle, header)
    list_run(project, runs, handle, header, json_object_get(positions, handle));
  if (runs->all.count) qsort(runs->all.items, runs->all.count, sizeof(Run *), compare_handles);
  json_decref(numbers);
  json_decref(headers);
  json_decref(positions);
}

typedef struct {
  Log *log;
  bool is_damaged;
} LogReader;

static void read_chunk(void *context, BlobKey key, const char *bytes, size_t length) {
  LogReader *reader = context;
  Log *log = reader->log;
  reader->is_damaged |= (size_t)key.place * ENTRIES_IN_CHUNK != log->entries.count;
  char *chunk = memcpy(memory_zeroed(length + 1, 1), bytes, length), *rest = NULL;
  for (char *line = strtok_r(chunk, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
    int32_t frame = (int32_t)strtol(line, &line, 10);
    LogKind kind = strtol(line, &line, 10) ? LOG_EDIT : LOG_ACT;
    reader->is_damaged |= *line != ' ' || log_find(log, frame, kind + 1) != log->entries.count;
    if (!reader->is_damaged) log_add_text(log, frame, kind, line + 1);
  }
  free(chunk);
}

static bool read_log(Journal *journal, const char *bucket, const Run *run, Log *log, Error *error) {
  LogReader reader = {.log = log};
  return blob_store_each(journal, (BlobKey){bucket, run->handle, 0}, read_chunk, &reader, error) &&
         (!reader.is_damaged || error_set(error, ERROR_IO, "Its log in the journal is damaged."));
}

/* Most often it is the project's content still, or that of a run which is back already. */
static Content *find_content(Project *project, const Runs *runs, ContentKey key, Error *error) {
  array_each (run, &runs->all)
    if ((*run)->recording.content && strcmp((*run)->stored.content.hex, key.hex) == 0)
      return content_retain((*run)->recording.content);
  Content *now = project_content(project, NULL);
  if (now && strcmp(content_key(project->engine, now).hex, key.hex) == 0)
    return content_retain(now);
  return content_store_load(project->journal, project->engine, key, error);
}

bool run_store_load(Project *project, Runs *runs, Run *run, Error *error) {
  Error problem;
  Recording *recording = &run->recording;
  errno = 0;
  recording->content = find_content(project, runs, run->stored.content, &problem);
  if (recording->content &&
      content_find(recording->content, ASSET_SCENE, run_scene(run), &problem) &&
      read_log(project->journal, LOGS, run, &recording->log, &problem) &&
      read_log(project->journal, REPLAYS, run, &run->replay.log, &problem)) {
    run->stored.entries = run->stored.entries_unchanged = recording->log.entries.count;
    /* An older journal's last frame is one short, where a bot acted in it. */
    if (recording->log.entries.count)
      recording->last_frame = MAX(recording->last_frame, array_last(&recording->log.entries).frame);
    return true;
  }
  if (!journal_error_is_damage(&problem)) {
    content_release(recording->content);
    recording->content = NULL;
    log_truncate(&recording->log, 0);
    log_truncate(&run->replay.log, 0);
    *error = problem;
    return false;
  }
  drop(project, runs, run->handle, problem.message);
  runs_remove(runs, run);
  runs_find(runs, run->handle, error);
  run_destroy(run);
  return false;
}
