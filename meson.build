project(
  'diorama', 'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['c_std=c17', 'buildtype=release', 'optimization=2', 'warning_level=2'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  # POSIX.1-2008 and no more. What else is needed from the system goes through server/os.
  '-D_XOPEN_SOURCE=700',
  '-Werror=implicit-function-declaration',
  # A fused multiply-add rounds differently, and a game must hash the same on every build.
  '-ffp-contract=off',
  '-fno-math-errno',
  '-fno-semantic-interposition',
  '-Wshadow',
  '-Wmissing-prototypes',
  # Hooks, handlers and callbacks have fixed signatures, and few need every parameter.
  '-Wno-unused-parameter',
  # A member that is left out is zero, which is its default; and long strings in tables are wrapped.
  '-Wno-missing-field-initializers',
  cc.get_supported_arguments('-Wno-string-concatenation'),
  language: 'c',
)

if get_option('b_sanitize').contains('undefined')
  add_project_arguments('-fno-sanitize-recover=all', language: 'c')
  # An empty array is NULL, and so is its end. Clang 14 reports that NULL + 0, which the next C
  # standard defines, and has no switch for it alone.
  if cc.get_id() == 'clang'
    add_project_arguments('-fno-sanitize=pointer-overflow', language: 'c')
  endif
endif

if not (get_option('assertions') or get_option('debug') or get_option('b_sanitize') != 'none')
  add_project_arguments('-DNDEBUG', language: 'c')
endif

if not get_option('caches')
  add_project_arguments('-DDIORAMA_NO_CACHES', language: 'c')
endif

if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
  add_project_link_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

# It comes with no pkg-config file.
chipmunk = cc.find_library('chipmunk', has_headers: 'chipmunk/chipmunk_private.h')
jansson = dependency('jansson')
libm = cc.find_library('m')
libuv = dependency('libuv')
# Its archive where there is one: each call into a shared library costs a jump, and scripts make many.
lua = dependency('lua5.4', static: true)
threads = dependency('threads')
utf8proc = dependency('libutf8proc')
xxhash = dependency('libxxhash')

# Sources say "engine/world/world.h", "generated/timer.h" and "components/turns/turns.h".
includes = include_directories('.', 'server')

version_argument = '-DDIORAMA_VERSION="@0@"'.format(meson.project_version())

subdir('server/base')
subdir('server/os')
subdir('schema/gen')
subdir('server/engine')
subdir('components')
subdir('server/project')
subdir('server/render')
subdir('server/run')
subdir('server/web')
subdir('server/player')
subdir('server/export')
subdir('server/host')
subdir('docs')
subdir('server/tools')
subdir('server/mcp')
subdir('server/transport')
subdir('server/cli')

diorama = executable('diorama', 'server/main.c', dependencies: cli, install: true)
install_data('LICENSE', install_dir: manual_folder)

custom_target(
  output: 'layers.checked',
  command: [files('scripts/check-layers'), '@OUTPUT@'],
  depends: diorama,
  build_by_default: true,
)

subdir('tests/unit')
subdir('tests/bench')
subdir('tests/fuzz')
