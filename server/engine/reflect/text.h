/* Interned text. A Text is a small number that stands for bytes which never change, so a component
 * that holds one is plain data, and two texts are equal when their numbers are.
 *
 * The project has one shared table, which only grows and which any thread may use. Each game has
 * its own on top of it, for what it makes as it runs; that one sees the shared texts that existed
 * when it was created, belongs to the game's owner, and loses a text only to `texts_sweep`. Numbers
 * depend on the order of interning: never hash or sort by them. */
#pragma once

#include <assert.h>
#include <pthread.h>
#include <stdalign.h>

#include "base/arena.h"
#include "base/array.h"
#include "engine/reflect/slab.h"

typedef uint32_t Text; /* 0 is the empty text */
typedef struct Texts Texts;

/* Words that the code itself uses. Every table has them under these numbers. */
#define TEXT_WORDS(X)                                                                              \
  X(PLAYER, "Player")                                                                              \
  X(LEFT, "Left")                                                                                  \
  X(RIGHT, "Right")                                                                                \
  X(UP, "Up")                                                                                      \
  X(DOWN, "Down")                                                                                  \
  X(JUMP, "Jump")                                                                                  \
  X(FIRE, "Fire")                                                                                  \
  X(INTERACT, "Interact")                                                                          \
  X(DRAW, "Draw")                                                                                  \
  X(END_TURN, "EndTurn")                                                                           \
  X(NORTH, "north")                                                                                \
  X(EAST, "east")                                                                                  \
  X(SOUTH, "south")                                                                                \
  X(WEST, "west")

#define TEXT_WORD(constant, word) TEXT_##constant,
enum { TEXT_EMPTY, TEXT_WORDS(TEXT_WORD) TEXT_WORD_COUNT };
#undef TEXT_WORD

/* These two are here only so that reading a text can be inlined. */

typedef struct {
  uint64_t hash;
  uint32_t length : 31, is_pinned : 1;
  Text folded; /* 0 marks bytes that are not text */
  alignas(max_align_t) char chars[];
} TextEntry;

struct Texts {
  const Texts *shared;
  Text first;       /* numbers below this are the shared table's */
  _Atomic Text end; /* the next number */
  Slab entries;     /* of TextEntry pointers, NULL where a text was freed */
  struct TextIndex *_Atomic index;
  Array(Text) free_numbers;
  bool is_transient; /* what is interned now is not pinned */
  size_t size;
  pthread_mutex_t writing;
};

static inline TextEntry *text_entry(const Texts *texts, Text text) {
  if (text < texts->first) texts = texts->shared;
  assert(texts);
  return *(TextEntry **)slab_at(&texts->entries, text - texts->first, sizeof(TextEntry *));
}

/* With NULL, a shared table; otherwise a game's own, on top of `shared`, which must outlive it. */
Texts *texts_create(const Texts *shared);
Texts *texts_clone(const Texts *own);
void texts_destroy(Texts *texts);
size_t texts_size(const Texts *texts); /* in bytes */

/* For games on several threads that exchange snapshots. The pool is a shared table with all that
 * `own` sees, under the same numbers. Each game has a view of it, which interns into the pool. */
Texts *texts_create_pool(const Texts *own);
Texts *texts_create_view(Texts *pool);

Text text_intern(Texts *texts, const char *chars, size_t length);
Text text_of(Texts *texts, const char *string); /* NULL is the empty text */
Text text_format(Texts *texts, const char *format, ...) PRINTF_LIKE(2);

/* 0 where the table lacks it. For looking up what a client typed without keeping it. */
Text text_find(const Texts *texts, const char *chars, size_t length);

/* Ends with a NUL, and lasts as long as the text. */
static inline const char *text_chars(const Texts *texts, Text text) {
  return text_entry(texts, text)->chars;
}

static inline size_t text_length(const Texts *texts, Text text) {
  return text_entry(texts, text)->length;
}

/* Of its bytes. */
static inline uint64_t text_hash(const Texts *texts, Text text) {
  return text_entry(texts, text)->hash;
}

/* The text with its letter case folded: the key for teams, messages, kinds, flags and inputs. */
static inline Text text_folded(const Texts *texts, Text text) {
  return text_entry(texts, text)->folded;
}

static inline bool text_same(const Texts *texts, Text a, Text b) {
  return a == b || text_folded(texts, a) == text_folded(texts, b);
}

/* Bytes that are not text (a list of Texts, of points, a compiled script) are interned too.
 * `text_chars` gives them back aligned for any type. */
Text text_intern_bytes(Texts *texts, const void *bytes, size_t size);

typedef struct {
  const Text *items;
  size_t count;
} TextSpan;

static inline Text text_intern_list(Texts *texts, const Text *items, size_t count) {
  return text_intern_bytes(texts, items, count * sizeof(Text));
}

static inline TextSpan text_items(const Texts *texts, Text list) {
  return (TextSpan){(const void *)text_chars(texts, list), text_length(texts, list) / sizeof(Text)};
}

/* The index of `text` in an interned list, in any letter case; -1 if it is not there. */
int text_index_in(const Texts *texts, Text list, Text text);

/* Freeing a game's texts, by mark and sweep. A text that was interned while the table was not
 * `is_transient` (outside a frame, say for a client's condition) is pinned, and is never freed. */

void text_pin(Texts *texts, Text text);

typedef struct {
  Texts *texts;
  bool *is_marked; /* by number, from the table's first */
  Array(Text) to_scan;
} TextMarks;

TextMarks texts_begin_marking(Texts *texts);
void texts_mark(TextMarks *marks, Text text);

/* Marks every text whose number stands anywhere in these bytes, whatever they mean. */
void texts_mark_bytes(TextMarks *marks, const void *bytes, size_t size);

/* Frees the texts that are neither marked nor pinned, and the marks. Their numbers are reused. */
void texts_sweep(TextMarks *marks);
