#include "tests/unit/unit.h"

#include "engine/format/table_file.h"

static Error error;

static Table *parse(const char *text) {
  Buffer bytes = {0};
  buffer_add_string(&bytes, text);
  Table *table =
      table_file_parse(*text == '[' ? "Cards.json" : "Cards.csv", "Cards", &bytes, &error);
  buffer_free(&bytes);
  return table;
}

/* Each row as "name=cost:text ". */
static void assert_cards(const char *text, const char *expected) {
  Table *table = parse(text);
  if (!table) fail_msg("%s\nin %s", error.message, text);
  Buffer cards = {0};
  for (int row = 0; row < table_row_count(table); row++) {
    double cost = 0;
    int column = table_column(table, "manaCost", NULL);
    if (*table_cell(table, row, column) && !table_number(table, row, column, &cost, &error))
      fail_msg("%s", error.message);
    buffer_format(&cards, "%s=%g:%s ", table_row_name(table, row), cost,
                  table_cell(table, row, table_column(table, "Text", NULL)));
  }
  if (strcmp(buffer_string(&cards), expected) != 0) fail_msg("got %s\nfrom %s", cards.bytes, text);
  buffer_free(&cards);
  table_destroy(table);
}

static void a_table_reads_the_same_however_it_was_saved(void **state) {
  const char *files[] = {
      "Name,Mana Cost,Text\nImp,1.5,\"Hot, é\"\nOgre,3,\n",
      "\uFEFFName;Mana Cost;Text\r\nImp;1,5;Hot, é\r\nOgre;3;\r\n",
      "Name\tMana Cost\tText\rImp\t1,5\tHot, \xE9\rOgre\t3",
      "sep=;\n NAME ; mana_cost\u00A0;text\n\n;;\nImp;1,5;Hot, é\n\nOgre;3\n;;\n",
      "My cards,,\n,,\nName,ManaCost,Text\nImp,\"1,5\",\"Hot, é\"\nOgre,3,\n",
      "Cards, second set\nCard;ManaCost;Text\nImp;1,5;Hot, é\nOgre;3,0;\n",
      "Cards, second set\nCard,ManaCost,Text\nImp,1.5,\"Hot, é\"\nOgre,3,\n",
      "Made:,2024-01-02,by me\n\nCard,ManaCost,Text\nImp,1.5,\"Hot, é\"\nOgre,3,\n",
      ",,,,\n,Card,ManaCost,Text,\n,Imp,1.5,\"Hot, é\",a note\n,Ogre,3,,\n",
      "```csv\nName,ManaCost,Text\nImp,1.5,\"Hot, é\"\nOgre,3,\nTotal,4.5,\n```\n",
      "Text,ManaCost,Name\n\"Hot, é\",1.5,Imp\nText,ManaCost,Name\n,3,Ogre\n",
      ("[{\"Name\": \"Imp\", \"Mana Cost\": 1.5, \"Text\": \"Hot, é\"}, {}, // two\n"
       " {\"mana cost\": \"3\", \"name\": \"Ogre\", \"Text\": null},]"),
  };
  for (size_t i = 0; i < COUNT_OF(files); i++) assert_cards(files[i], "Imp=1.5:Hot, é Ogre=3: ");
}

static void quotes_hold_line_breaks_and_quotes(void **state) {
  assert_cards("Name,Text\r\nA,\"one\r\n\r\n\"\"two\"\"\"\r\nB,a 5\" nail\r\n",
               "A=0:one\n\n\"two\" B=0:a 5\" nail ");
}

static void data_is_not_taken_for_the_header(void **state) {
  assert_cards("Key,Text\nhp,Health\nwho,Name\n", "hp=0:Health who=0:Name ");
  assert_cards("Words\nhello, you\nbye\n", "hello, you=0: bye=0: ");
  assert_cards("My cards\nName\nImp\n", "Imp=0: ");
  assert_cards("Name,Text\n", "");
}

static void a_card_may_be_called_total(void **state) {
  assert_cards("Name,ManaCost\nA,1\nB,1\nTotal,3\n", "A=1: B=1: Total=3: ");
}

static void a_tables_other_numbers_settle_what_a_mark_means(void **state) {
  assert_cards("Name,ManaCost\nA,\"1,250\"\nB,0.5\n", "A=1250: B=0.5: ");
  assert_cards("Name,ManaCost\nA,\"1,250\"\nB,\"0,5\"\n", "A=1.25: B=0.5: ");
  assert_cards("Name;ManaCost\nA;1,250\n", "A=1.25: ");
  assert_cards("Name;ManaCost\nA;1.250\n", "A=1.25: ");
  assert_cards("Name;ManaCost\nA;1.234,5\nB;−1 000\nC;2.000\n", "A=1234.5: B=-1000: C=2000: ");
}

static void a_bad_cell_names_table_row_and_column(void **state) {
  const char *cases[][2] = {
      {"Name,Text,Cost\n\nImp,\"a\nb\",lots", "Table \"Cards\", row \"Imp\" (line 3), column "
                                              "\"Cost\": \"lots\" is not a number."},
      {"Name,Cost\nImp,\"1,250\"", "\"1,250\" could be 1250 or 1.25"},
      {"Name;Cost\nImp;1.250\nOgre;2,5", "\"1.250\" could be 1.25 or 1250"},
      {"Name;Cost\nImp;1 2", "\"1 2\" is not a number"},
      {"[\n\n{\"Name\": \"Imp\", \"Cost\": [1]}]", "row \"Imp\" (line 3)"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Table *table = parse(cases[i][0]);
    double number;
    assert_false(table_number(table, 0, table_column(table, "Cost", NULL), &number, &error));
    assert_contains(error.message, cases[i][1]);
    table_destroy(table);
  }
}

static void a_broken_table_names_its_fault(void **state) {
  const char *cases[][2] = {
      {"Name,Cost\nImp,1,5\n", "Cards.csv, line 2: the row \"Imp\" has 3 cells"},
      {"Name,Text\nImp,\"open\nOgre,x\n", "line 2: cell 2 opens with a quote"},
      {"Name,Text\nImp,\"Hi\" he said\nOgre,\"x\"\n", "line 2: cell 2 opens with a quote"},
      {"Name,Cost,cost\n", "two columns called \"cost\""},
      {"Name,Cost\n<<<<<<< HEAD\nImp,1\n", "line 2: a merge left a conflict"},
      {"\n\n", "the file is empty"},
      {"PK\3\4", "workbook"},
      {"[1]", "line 1, column 2: a row is an object"},
      {"[{\"Cost\": 1, \"cost\": 2}]", "given twice"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_null(parse(cases[i][0]));
    assert_contains(error.message, cases[i][1]);
  }
}

static void a_row_is_found_by_its_exact_name_first(void **state) {
  Table *table = parse("Name\nfire ball\nFireball\nÉclair\n");
  assert_int_equal(table_row(table, "Fireball", NULL), 1);
  assert_int_equal(table_row(table, "FIREBALL", NULL), 0);
  assert_int_equal(table_row(table, "éclair", NULL), 2);
  assert_int_equal(table_row(table, "Firebal", &error), -1);
  assert_string_equal(error.choices[0], "Fireball");
  table_destroy(table);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_table_reads_the_same_however_it_was_saved),
      cmocka_unit_test(quotes_hold_line_breaks_and_quotes),
      cmocka_unit_test(a_card_may_be_called_total),
      cmocka_unit_test(data_is_not_taken_for_the_header),
      cmocka_unit_test(a_tables_other_numbers_settle_what_a_mark_means),
      cmocka_unit_test(a_bad_cell_names_table_row_and_column),
      cmocka_unit_test(a_broken_table_names_its_fault),
      cmocka_unit_test(a_row_is_found_by_its_exact_name_first),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
