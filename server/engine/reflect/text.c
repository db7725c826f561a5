#include "engine/reflect/text.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <xxhash.h>

#include "base/spelling.h"

/* Nobody types a longer name, and rows of tiles should not be stored twice. */
enum { LONGEST_FOLDED = 512 };

/* Open addressing. Readers take no lock: a Text is published only after its entry is written, and
 * an index that was outgrown is kept for whoever still probes it. */
typedef struct TextIndex {
  struct TextIndex *outgrown;
  uint32_t mask;
  _Atomic Text slots[];
} TextIndex;

typedef struct {
  const char *chars;
  size_t length;
  uint64_t hash;
  bool is_text;
} Key;

static Key key_of(const void *chars, size_t length, bool is_text) {
  return (Key){chars, length, XXH3_64bits(chars, length), is_text};
}

static Text find_in(const Texts *texts, const Key *key) {
  TextIndex *index = texts->index;
  if (!index) return 0;
  for (uint32_t at = (uint32_t)key->hash;; at++) {
    Text text = index->slots[at & index->mask];
    if (!text) return 0;
    const TextEntry *entry = text_entry(texts, text);
    if (entry->hash == key->hash && entry->length == key->length &&
        (entry->folded != 0) == key->is_text && memcmp(entry->chars, key->chars, key->length) == 0)
      return text;
  }
}

static Text find(const Texts *texts, const Key *key) {
  Text text = texts->shared ? find_in(texts->shared, key) : 0;
  return text && text < texts->first ? text : find_in(texts, key);
}

static void publish(const Texts *texts, TextIndex *index, Text text) {
  uint32_t at = (uint32_t)text_entry(texts, text)->hash;
  while (index->slots[at & index->mask]) at++;
  atomic_store_explicit(&index->slots[at & index->mask], text, memory_order_release);
}

static void grow_index(Texts *texts) {
  TextIndex *old = texts->index;
  uint32_t capacity = old ? (old->mask + 1) * 2 : 64;
  TextIndex *index = memory_zeroed(1, sizeof *index + capacity * sizeof(Text));
  index->outgrown = old;
  index->mask = capacity - 1;
  for (Text text = MAX(texts->first, 1); text < texts->end; text++) publish(texts, index, text);
  texts->index = index;
}

static Text append(Texts *texts, const Key *key, Text folded) {
  if (!texts->index || texts->entries.count > texts->index->mask / 2) grow_index(texts);
  TextEntry *entry = arena_alloc(&texts->arena, sizeof *entry + key->length + 1);
  *entry = (TextEntry){key->hash, (uint32_t)key->length, folded};
  memcpy(entry->chars, key->chars, key->length);
  uint32_t at = slab_add(&texts->entries, 1, sizeof(TextEntry *));
  *(TextEntry **)slab_at(&texts->entries, at, sizeof(TextEntry *)) = entry;
  texts->size += sizeof *entry + key->length + 4 * sizeof(TextEntry *);
  Text text = texts->end++;
  if (text) publish(texts, texts->index, text);
  return text;
}

/* A text's folded form is interned before it, so a game that sees the one sees the other. */
static Text add_text(Texts *texts, const Key *key) {
  Text folded = 0;
  if (key->length <= LONGEST_FOLDED) {
    Buffer buffer = {0};
    spelling_fold(&buffer, key->chars, key->length);
    Key folded_key = key_of(buffer.bytes, buffer.length, true);
    if (folded_key.hash != key->hash) {
      folded = find(texts, &folded_key);
      if (!folded) folded = append(texts, &folded_key, texts->end);
    }
    buffer_free(&buffer);
  }
  return append(texts, key, folded ? folded : texts->end);
}

static Text intern(Texts *texts, const void *chars, size_t length, bool is_text) {
  if (!length) return 0;
  Key key = key_of(chars, length, is_text);
  Text text = find(texts, &key);
  if (text) return text;
  pthread_mutex_lock(&texts->writing);
  text = find(texts, &key);
  if (!text) text = is_text ? add_text(texts, &key) : append(texts, &key, 0);
  pthread_mutex_unlock(&texts->writing);
  return text;
}

static Texts *create_empty(const Texts *shared, Text first) {
  Texts *texts = memory_zeroed(1, sizeof *texts);
  texts->shared = shared;
  texts->first = first;
  texts->end = first;
  pthread_mutex_init(&texts->writing, NULL);
  return texts;
}

/* The words must get the first numbers, so their folded forms are filled in afterwards. */
static void add_words(Texts *texts) {
#define WORD(constant, word) word,
  static const char *const words[] = {"", TEXT_WORDS(WORD)};
#undef WORD
  for (Text word = 0; word < TEXT_WORD_COUNT; word++) {
    Key key = key_of(words[word], strlen(words[word]), true);
    append(texts, &key, word);
  }
  for (Text word = 1; word < TEXT_WORD_COUNT; word++) {
    Buffer folded = {0};
    spelling_fold(&folded, words[word], strlen(words[word]));
    text_entry(texts, word)->folded = text_intern(texts, folded.bytes, folded.length);
    buffer_free(&folded);
  }
}

Texts *texts_create(const Texts *shared) {
  Texts *texts = create_empty(shared, shared ? shared->end : 0);
  if (!shared) add_words(texts);
  return texts;
}

Texts *texts_clone(const Texts *own) {
  Texts *clone = create_empty(own->shared, own->first);
  for (Text text = own->first; text < own->end; text++) {
    const TextEntry *entry = text_entry(own, text);
    append(clone, &(Key){entry->chars, entry->length, entry->hash, false}, entry->folded);
  }
  return clone;
}

void texts_destroy(Texts *texts) {
  if (!texts) return;
  for (TextIndex *index = texts->index, *next; index; index = next) {
    next = index->outgrown;
    free(index);
  }
  slab_free(&texts->entries);
  arena_free(&texts->arena);
  pthread_mutex_destroy(&texts->writing);
  free(texts);
}

size_t texts_size(const Texts *texts) { return texts->size; }

Text text_intern(Texts *texts, const char *chars, size_t length) {
  return intern(texts, chars, length, true);
}

Text text_intern_bytes(Texts *texts, const void *bytes, size_t size) {
  return intern(texts, bytes, size, false);
}

Text text_of(Texts *texts, const char *string) {
  return string ? text_intern(texts, string, strlen(string)) : 0;
}

Text text_format(Texts *texts, const char *format, ...) {
  char small[256];
  va_list arguments;
  va_start(arguments, format);
  size_t length = (size_t)vsnprintf(small, sizeof small, format, arguments);
  va_end(arguments);
  if (length < sizeof small) return text_intern(texts, small, length);
  char *large = memory_zeroed(length + 1, 1);
  va_start(arguments, format);
  vsnprintf(large, length + 1, format, arguments);
  va_end(arguments);
  Text text = text_intern(texts, large, length);
  free(large);
  return text;
}

Text text_find(const Texts *texts, const char *chars, size_t length) {
  if (!length) return 0;
  Key key = key_of(chars, length, true);
  return find(texts, &key);
}

int text_index_in(const Texts *texts, Text list, Text text) {
  TextSpan span = text_items(texts, list);
  Text folded = text_folded(texts, text);
  for (size_t i = 0; i < span.count; i++)
    if (span.items[i] == text || text_folded(texts, span.items[i]) == folded) return (int)i;
  return -1;
}
