#include "tests/unit/unit.h"

#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/files.h"
#include "project/files/folder.h"

/* Each test runs in a fresh folder that holds game/ (the project), and secret.txt beside it. */
static char home[64];
static Folder folder;
static Error error;

static void put(const char *path, const char *text) {
  FILE *file = fopen(path, "w");
  assert_non_null(file);
  fputs(text, file);
  fclose(file);
}

static int set_up(void **state) {
  snprintf(home, sizeof home, "/tmp/diorama-folder-XXXXXX");
  if (!mkdtemp(home) || chdir(home) || mkdir("game", 0777) || mkdir("game/.diorama", 0777))
    return -1;
  put("secret.txt", "outside");
  put("game/.diorama/token", "private");
  return folder_open(&folder, "game", NULL) ? 0 : -1;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *place) {
  return remove(path);
}

static int tear_down(void **state) {
  folder_close(&folder);
  return nftw(home, remove_one, 16, FTW_DEPTH | FTW_PHYS);
}

static void assert_file(const char *path, const char *text) {
  Buffer bytes = {0};
  assert_true(folder_read(&folder, path, &bytes, NULL, &error));
  assert_string_equal(buffer_string(&bytes), text);
  buffer_free(&bytes);
}

static void assert_closed(const char *path, ErrorCode code) {
  Buffer bytes = {0};
  assert_false(folder_read(&folder, path, &bytes, NULL, &error));
  assert_int_equal(error.code, code);
  assert_false(folder_write(&folder, path, "x", 1, &error));
  assert_int_equal(error.code, code);
}

static void assert_listing(const char *under, const char *ending, const char *expected) {
  Listing listing = {0};
  Buffer paths = {0};
  assert_true(folder_list(&folder, under, ending, &listing, &error));
  array_each (file, &listing.files) buffer_format(&paths, "%s ", file->path);
  assert_string_equal(buffer_string(&paths), expected);
  buffer_free(&paths);
  listing_free(&listing);
}

static void a_write_makes_its_folders_and_keeps_the_mode(void **state) {
  assert_true(folder_write(&folder, ".\\Tables//Deep/../Cards.csv", "one", 3, &error));
  assert_int_equal(chmod("game/Tables/Cards.csv", 0640), 0);
  assert_true(folder_write(&folder, "Tables/Cards.csv", "two", 3, &error));
  assert_file("Tables/Cards.csv", "two");
  struct stat status;
  assert_int_equal(stat("game/Tables/Cards.csv", &status), 0);
  assert_int_equal(status.st_mode & 0777, 0640);
}

static void no_path_leaves_the_project(void **state) {
  const char *paths[] = {"../secret.txt",  "a/../../secret.txt", "..\\secret.txt",
                         "/secret.txt",    "C:\\secret.txt",     ".diorama/token",
                         ".DIORAMA/token", "a/../.diorama/x",    ".git/config"};
  for (size_t i = 0; i < COUNT_OF(paths); i++) assert_closed(paths[i], ERROR_REFUSED);
}

static void no_link_leaves_the_project(void **state) {
  const char *links[][2] = {{"../secret.txt", "game/file"},   {"..", "game/up"},
                            {".diorama/token", "game/token"}, {".diorama", "game/private"},
                            {"../new.txt", "game/dangling"},  {"loop", "game/loop"}};
  for (size_t i = 0; i < COUNT_OF(links); i++)
    assert_int_equal(symlink(links[i][0], links[i][1]), 0);
  const char *paths[] = {"file", "up/secret.txt", "up/new/new.txt", "token",
                         "loop", "private/new",   "dangling"};
  for (size_t i = 0; i < COUNT_OF(paths); i++) assert_closed(paths[i], ERROR_REFUSED);
  assert_false(folder_remove(&folder, "up/secret.txt", &error));
  assert_listing("", NULL, "");
  assert_int_equal(access("secret.txt", F_OK), 0);
  assert_int_equal(access("new.txt", F_OK), -1);
}

static void a_link_inside_the_project_is_followed_and_kept(void **state) {
  assert_true(folder_write(&folder, "Art/a.png", "old", 3, &error));
  assert_int_equal(symlink("Art", "game/Assets"), 0);
  assert_int_equal(symlink("Art/a.png", "game/b.png"), 0);
  assert_int_equal(symlink("..", "game/Art/up"), 0);
  assert_true(folder_write(&folder, "b.png", "new", 3, &error));
  assert_file("Assets/a.png", "new");
  assert_listing("", ".PNG", "Art/a.png Assets/a.png b.png ");
  assert_true(folder_remove(&folder, "b.png", &error));
  assert_listing("Art", NULL, "Art/a.png ");
}

static void only_ordinary_files_are_opened(void **state) {
  assert_int_equal(mkfifo("game/pipe.csv", 0666), 0);
  assert_int_equal(mkdir("game/Tables", 0777), 0);
  assert_closed("pipe.csv", ERROR_REFUSED);
  assert_closed("Tables", ERROR_INVALID_ARGUMENT);
  assert_closed("", ERROR_INVALID_ARGUMENT);
  assert_listing("", NULL, "");
}

static void a_file_past_the_limit_is_refused_unread(void **state) {
  put("game/big.wav", "");
  assert_int_equal(truncate("game/big.wav", FILE_SIZE_LIMIT + 1), 0);
  Buffer bytes = {0};
  assert_false(folder_read(&folder, "big.wav", &bytes, NULL, &error));
  assert_int_equal(error.code, ERROR_LIMIT);
  assert_contains(error.message, "512 MiB");
  assert_int_equal(bytes.capacity, 0);
}

static void a_write_that_runs_out_of_room_changes_nothing(void **state) {
  put("game/a.txt", "old");
  struct rlimit usual;
  getrlimit(RLIMIT_FSIZE, &usual);
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
  bool replaced = folder_write(&folder, "a.txt", "too long", 8, &error);
  bool created = folder_write(&folder, "New/Deep/b.txt", "too long", 8, &error);
  setrlimit(RLIMIT_FSIZE, &usual);
  assert_false(replaced || created);
  assert_int_equal(error.code, ERROR_IO);
  assert_file("a.txt", "old");
  /* With the files that we know gone, nothing is left in either folder. */
  assert_int_equal(unlink("game/a.txt") | unlink("game/.diorama/token"), 0);
  assert_int_equal(rmdir("game/.diorama"), 0);
  assert_int_equal(rmdir("game"), 0);
}

static void a_stamp_notices_a_change_that_keeps_size_and_time(void **state) {
  put("game/a.txt", "one");
  struct stat status;
  assert_int_equal(stat("game/a.txt", &status), 0);
  FileStamp before = folder_stamp(&folder, "a.txt");
  for (; before.is_fresh; before = folder_stamp(&folder, "a.txt"))
    nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
  FileStamp untouched = folder_stamp(&folder, "a.txt");
  assert_true(stamp_is_current(&before, &untouched));
  put("game/a.txt", "two");
  utimensat(AT_FDCWD, "game/a.txt",
            (struct timespec[]){{.tv_nsec = UTIME_OMIT}, file_modified_time(&status)}, 0);
  FileStamp after = folder_stamp(&folder, "a.txt");
  assert_false(stamp_is_current(&before, &after));
}

#define in_a_folder(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      in_a_folder(a_write_makes_its_folders_and_keeps_the_mode),
      in_a_folder(no_path_leaves_the_project),
      in_a_folder(no_link_leaves_the_project),
      in_a_folder(a_link_inside_the_project_is_followed_and_kept),
      in_a_folder(only_ordinary_files_are_opened),
      in_a_folder(a_file_past_the_limit_is_refused_unread),
      in_a_folder(a_write_that_runs_out_of_room_changes_nothing),
      in_a_folder(a_stamp_notices_a_change_that_keeps_size_and_time),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
