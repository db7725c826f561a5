/* Passages are ranked by BM25: a rare word counts more than a common one, and a short passage more
 * than a long one with the same words. */
#include "tools/learn/help_search.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#include "engine/reflect/schema.h"
#include "host/brief.h"

enum { MOST_WORDS = 12, SHORTEST_STEM = 3, MOST_PASSAGES = 6, SIZE = 3000, SIZE_IN_BRIEF = 1400 };

/* A paragraph with the examples that follow it, a row of a table, or a line about a component. */
typedef struct {
  const char *place; /* what help or component_describe takes to show what is around it */
  Span text;
  Span header; /* of its table */
  double counts[MOST_WORDS];
  double score;
} Passage;

typedef struct {
  Arena *arena;
  const char *stems[MOST_WORDS];
  size_t word_count;
  Array(Passage) found;             /* those that have any of the words */
  size_t passages, bytes;           /* of all */
  size_t passages_with[MOST_WORDS]; /* each word */
} Search;

/* Words */

static bool is_filler(const char *word) {
  static const char *const fillers[] = {"a",   "an",  "and", "are", "can", "do",   "does",
                                        "for", "how", "i",   "in",  "is",  "it",   "make",
                                        "my",  "of",  "on",  "the", "to",  "what", "with"};
  for (size_t i = 0; i < COUNT_OF(fillers); i++)
    if (strcasecmp(word, fillers[i]) == 0) return true;
  return false;
}

/* Cuts a word so that its other forms begin with it: "jumping" to "jump", "slopes" to "slop". */
static void cut_ending(char *word) {
  static const char *const endings[] = {"ing", "ies", "ed", "es", "s", "e", "y"};
  size_t length = strlen(word);
  for (size_t i = 0; i < COUNT_OF(endings); i++) {
    size_t stem = length - MIN(length, strlen(endings[i]));
    if (stem < SHORTEST_STEM || strcasecmp(word + stem, endings[i]) != 0) continue;
    word[stem - (stem > SHORTEST_STEM && word[stem - 1] == word[stem - 2])] = '\0';
    return;
  }
}

static bool is_in_word(char letter) { return isalnum((unsigned char)letter) || letter & 0x80; }

static void read_words(Search *search, const char *query, bool skips_fillers) {
  while (*query && search->word_count < MOST_WORDS) {
    size_t length = 0;
    while (is_in_word(query[length])) length++;
    char *word = length ? arena_copy(search->arena, query, length) : NULL;
    query += MAX(length, 1);
    if (!word || (skips_fillers && is_filler(word))) continue;
    cut_ending(word);
    search->stems[search->word_count++] = word;
  }
}

/* A capital begins a word too, as in "airJumps". */
static double count_words(Span text, const char *stem) {
  size_t length = strlen(stem), count = 0;
  for (const char *at = text.start; at + length <= text.end; at++)
    count += (at == text.start || !is_in_word(at[-1]) || isupper((unsigned char)*at)) &&
             strncasecmp(at, stem, length) == 0;
  return (double)count;
}

/* Passages */

static Span span_of(const char *string) { return (Span){string, string + strlen(string)}; }

static void offer(Search *search, Passage passage) {
  bool has_any = false;
  for (size_t i = 0; i < search->word_count; i++) {
    passage.counts[i] = count_words(passage.text, search->stems[i]) +
                        count_words(span_of(passage.place), search->stems[i]);
    search->passages_with[i] += passage.counts[i] > 0;
    has_any |= passage.counts[i] > 0;
  }
  search->passages++;
  search->bytes += span_length(passage.text);
  if (has_any) array_push(&search->found, passage);
}

static void offer_rows(Search *search, const char *place, Span table) {
  Span header = line_next(&table);
  header.end = line_next(&table).end;
  while (span_length(table)) offer(search, (Passage){place, line_next(&table), header});
}

static void offer_page(Search *search, const EmbeddedFile *page) {
  const char *topic = page_topic(search->arena, page), *place = topic;
  Block block, next;
  for (Span text = page_text(page); block_next(&text, &block);) {
    if (block.kind == BLOCK_TABLE) {
      offer_rows(search, place, block.text);
    } else if (block.kind != BLOCK_HEADING) {
      /* An example goes with the paragraph before it, or else with the one after it. */
      bool has_words = block.kind == BLOCK_PARAGRAPH;
      for (Span rest = text; block_next(&rest, &next); text = rest) {
        if (next.kind != BLOCK_CODE && (has_words || next.kind != BLOCK_PARAGRAPH)) break;
        has_words |= next.kind == BLOCK_PARAGRAPH;
        block.text.end = next.text.end;
      }
      offer(search, (Passage){place, block.text});
    } else if (block.level > 1) {
      place = arena_format(search->arena, "%s#%s", topic,
                           heading_text(search->arena, block.text.start));
    }
  }
}

static void offer_line(Search *search, const char *place, const char *name, const char *meaning) {
  if (meaning)
    offer(search,
          (Passage){place, span_of(arena_format(search->arena, "%s: %s\n", name, meaning))});
}

static void offer_component(Search *search, const ComponentType *type) {
  const char *place = arena_format(search->arena, "component %s", type->name);
  offer_line(search, place, type->name, type->summary);
  array_each (field, &type->properties) offer_line(search, place, field->key, field->description);
  array_each (action, &type->actions) offer_line(search, place, action->name, action->description);
}

/* Ranking */

static double score_of(const Search *search, const Passage *passage) {
  const double saturation = 1.2, weight_of_length = 0.4;
  double all = (double)search->passages, score = 0, words = 0;
  double length = (double)span_length(passage->text) * all / (double)search->bytes;
  for (size_t i = 0; i < search->word_count; i++) {
    double count = passage->counts[i], with = (double)search->passages_with[i];
    score += log(1 + (all - with + 0.5) / (with + 0.5)) * count /
             (count + saturation * (1 - weight_of_length + weight_of_length * length));
    words += count > 0;
  }
  return score * words; /* so that all the words once beat one of them many times */
}

static Passage *find_best(Search *search, double least) {
  Passage *best = NULL;
  array_each (passage, &search->found)
    if (passage->score > (best ? best->score : least)) best = passage;
  return best;
}

static void print_passage(Buffer *out, const Passage *passage, const Passage *last) {
  bool is_same_place = last && last->place == passage->place;
  if (!is_same_place) buffer_format(out, "%s## %s\n", last ? "\n" : "", passage->place);
  if (!is_same_place || !passage->header.start || last->header.start != passage->header.start) {
    buffer_add_char(out, '\n');
    if (passage->header.start) buffer_add(out, passage->header.start, span_length(passage->header));
  }
  buffer_add(out, passage->text.start, span_length(passage->text));
}

static void print_best(Search *search, Buffer *out, size_t size) {
  const double share_of_best = 0.4;
  array_each (passage, &search->found) passage->score = score_of(search, passage);
  const Passage *last = NULL;
  Passage *best;
  double least = 0;
  for (size_t shown = 0; shown < MOST_PASSAGES && (best = find_best(search, least));) {
    if (!last) least = best->score * share_of_best;
    best->score = 0;
    if (last && out->length + span_length(best->text) > size) continue;
    print_passage(out, best, last);
    last = best;
    shown++;
  }
}

bool help_search(Call *call, const char *query, const EmbeddedFile *page) {
  Search search = {&call->arena};
  read_words(&search, query, true);
  if (!search.word_count) read_words(&search, query, false);
  if (!search.word_count)
    return call_fail(call, ERROR_INVALID_ARGUMENT,
                     "`query` needs a word to look for, as in \"double jump\".");
  array_each (other, &embedded_docs)
    if (!page || other == page) offer_page(&search, other);
  const Registry *registry = call->workspace->registry;
  for (size_t i = 0; !page && i < registry->type_count; i++)
    if (type_is_public(registry->types[i])) offer_component(&search, registry->types[i]);

  Buffer *text = call_buffer(call);
  print_best(&search, text, call->is_brief ? SIZE_IN_BRIEF : SIZE);
  write_string(&call->reply, "text",
               text->length ? buffer_string(text)
                            : "Nothing has those words. Try others; with no arguments, help lists "
                              "its topics.");
  write_number(&call->reply, "total", (double)search.found.count);
  if (text->length) brief_write_more(call, "help with a heading as `topic`, or component_describe");
  array_free(&search.found);
  return true;
}
