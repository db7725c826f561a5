#include "engine/reflect/text.h"

#include <assert.h>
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

static TextEntry **entry_place(const Texts *texts, Text text) {
  return slab_at(&texts->entries, text - texts->first, sizeof(TextEntry *));
}

static size_t entry_size(const TextEntry *entry) {
  return sizeof *entry + entry->length + 4 * sizeof(TextEntry *); /* with its share of the index */
}

static void build_index(Texts *texts) {
  uint32_t capacity = 64;
  while (capacity <= texts->entries.count * 2) capacity *= 2;
  TextIndex *index = memory_zeroed(1, sizeof *index + capacity * sizeof(Text));
  index->outgrown = texts->index;
  index->mask = capacity - 1;
  for (Text text = MAX(texts->first, 1); text < texts->end; text++)
    if (text_entry(texts, text)) publish(texts, index, text);
  texts->index = index;
}

static void free_indexes(Texts *texts) {
  for (TextIndex *index = texts->index, *next; index; index = next) {
    next = index->outgrown;
    free(index);
  }
  texts->index = NULL;
}

static Text next_number(const Texts *texts) {
  return texts->free_numbers.count ? array_last(&texts->free_numbers) : texts->end;
}

static Text append(Texts *texts, const Key *key, Text folded) {
  if (!texts->index || texts->entries.count > texts->index->mask / 2) build_index(texts);
  TextEntry *entry = memory_zeroed(1, sizeof *entry + key->length + 1);
  *entry = (TextEntry){key->hash, (uint32_t)key->length, .folded = folded};
  memcpy(entry->chars, key->chars, key->length);
  texts->size += entry_size(entry);
  Text text = next_number(texts);
  if (text == texts->end) slab_add(&texts->entries, 1, sizeof(TextEntry *));
  *entry_place(texts, text) = entry;
  if (text == texts->end)
    texts->end++;
  else
    texts->free_numbers.count--;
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
      if (!folded) folded = append(texts, &folded_key, next_number(texts));
    }
    buffer_free(&buffer);
  }
  return append(texts, key, folded ? folded : next_number(texts));
}

void text_pin(Texts *texts, Text text) {
  if (texts->shared && text >= texts->first) text_entry(texts, text)->is_pinned = true;
}

/* A view has no numbers of its own. */
static bool is_view(const Texts *texts) { return texts->first == UINT32_MAX; }

static Text intern(Texts *texts, const void *chars, size_t length, bool is_text) {
  if (!length) return 0;
  if (is_view(texts)) texts = (Texts *)texts->shared;
  Key key = key_of(chars, length, is_text);
  Text text = find(texts, &key);
  if (!text) {
    pthread_mutex_lock(&texts->writing);
    text = find(texts, &key);
    if (!text) text = is_text ? add_text(texts, &key) : append(texts, &key, 0);
    pthread_mutex_unlock(&texts->writing);
  }
  if (!texts->is_transient) text_pin(texts, text);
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

static Texts *copy_from(const Texts *own, const Texts *shared, Text first) {
  Texts *copy = create_empty(shared, first);
  for (Text text = first; text < own->end; text++) {
    const TextEntry *entry = text_entry(own, text);
    size_t size = entry ? sizeof *entry + entry->length + 1 : 0;
    slab_add(&copy->entries, 1, sizeof(TextEntry *));
    *entry_place(copy, text) = entry ? memcpy(memory_resize(NULL, size, 1), entry, size) : NULL;
  }
  copy->end = own->end;
  copy->size = own->size;
  array_assign(&copy->free_numbers, &own->free_numbers);
  build_index(copy);
  return copy;
}

Texts *texts_clone(const Texts *own) { return copy_from(own, own->shared, own->first); }

Texts *texts_create_pool(const Texts *own) {
  assert(!is_view(own));
  return copy_from(own, NULL, 0);
}

Texts *texts_create_view(Texts *pool) {
  assert(!pool->shared);
  return create_empty(pool, UINT32_MAX);
}

void texts_destroy(Texts *texts) {
  if (!texts) return;
  for (Text text = texts->first; text < texts->end; text++) free(text_entry(texts, text));
  free_indexes(texts);
  slab_free(&texts->entries);
  array_free(&texts->free_numbers);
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
  for (size_t i = 0; i < span.count; i++)
    if (text_same(texts, span.items[i], text)) return (int)i;
  return -1;
}

TextMarks texts_begin_marking(Texts *texts) {
  assert(texts->shared);
  TextMarks marks = {texts, memory_zeroed(texts->entries.count + 1, sizeof(bool))};
  for (Text text = texts->first; text < texts->end; text++)
    if (text_entry(texts, text) && text_entry(texts, text)->is_pinned) texts_mark(&marks, text);
  return marks;
}

/* Interned bytes may hold the numbers of other texts, as a list does. Those are marked in the
 * sweep, since chance can make a chain of them too long for the stack. */
void texts_mark(TextMarks *marks, Text text) {
  const Texts *texts = marks->texts;
  if (text < texts->first || text >= texts->end || marks->is_marked[text - texts->first]) return;
  const TextEntry *entry = text_entry(texts, text);
  if (!entry) return;
  marks->is_marked[text - texts->first] = true;
  if (entry->folded)
    texts_mark(marks, entry->folded);
  else
    array_push(&marks->to_scan, text);
}

void texts_mark_bytes(TextMarks *marks, const void *bytes, size_t size) {
  Text first = marks->texts->first, count = marks->texts->entries.count, text;
  for (size_t at = 0; at + sizeof text <= size; at++) {
    memcpy(&text, (const char *)bytes + at, sizeof text);
    if (text - first < count) texts_mark(marks, text);
  }
}

void texts_sweep(TextMarks *marks) {
  Texts *texts = marks->texts;
  while (marks->to_scan.count) {
    Text bytes = array_pop(&marks->to_scan);
    texts_mark_bytes(marks, text_chars(texts, bytes), text_length(texts, bytes));
  }
  for (Text text = texts->first; text < texts->end; text++) {
    TextEntry **place = entry_place(texts, text);
    if (!*place || marks->is_marked[text - texts->first]) continue;
    texts->size -= entry_size(*place);
    free(*place);
    *place = NULL;
    array_push(&texts->free_numbers, text);
  }
  free_indexes(texts);
  build_index(texts);
  free(marks->is_marked);
  array_free(&marks->to_scan);
}
