# The player: the engine as WebAssembly, which the program carries and puts into exported pages.
# Where something that it needs is missing, the program carries a sentence that says what.
fs = import('fs')
libraries = meson.project_source_root() / '.cache/player'
wasm_target = ['--target=wasm32-wasi', '-mbulk-memory', '-mmutable-globals', '-mnontrapping-fptoint', '-msign-ext']

lacks = []
clang = find_program('clang', required: false)
if clang.found()
  foreach question, need : {
    '-print-prog-name=wasm-ld': 'the linker wasm-ld (Debian: lld)',
    '-print-file-name=libc.a': 'the C library for WebAssembly (Debian: wasi-libc)',
    '-print-libgcc-file-name': 'the runtime of clang for wasm32 (Debian: libclang-rt-dev-wasm32)',
  }
    if not fs.is_file(run_command(clang, wasm_target, question, check: false).stdout().strip())
      lacks += need
    endif
  endforeach
else
  lacks += 'clang (Debian: clang, lld, wasi-libc and libclang-rt-dev-wasm32)'
endif
if not fs.is_dir(libraries)
  lacks += 'the sources of Lua, Jansson, utf8proc and Chipmunk2D (scripts/player-sources gets them)'
endif
if not get_option('player')
  lacks = ['the option -Dplayer=true']
endif

if get_option('player_from') != ''
  built = meson.project_source_root() / get_option('player_from') / 'server/player'
  player_files = files(built / 'player.wasm.gz', built / 'licences.txt')
elif lacks.length() != 0
  player_files = configure_file(input: 'lacks.txt.in', output: 'lacks.txt', configuration: {'lacks': '; '.join(lacks)})
else
  # The linker leaves out what the player never calls, such as the readers of users' formats.
  player_sources = base_sources + engine_sources + component_sources + playing_sources + files(
    'libc/stand_ins.c', 'player.c', '../export/bundle.c', '../project/asset_file.c',
    '../project/files/sound_text.c', '../project/files/synth.c',
    '../project/prefab_set.c', '../project/scene_asset.c', '../render/list_json.c',
  )

  library_sources = files(libraries / 'utf8proc/utf8proc.c')
  foreach folder, names : {
    'lua/src': '''lapi lauxlib lbaselib lcode lcorolib lctype ldebug ldo ldump lfunc lgc llex lmathlib lmem
      lobject lopcodes lparser lstate lstring lstrlib ltable ltablib ltm lundump lutf8lib lvm lzio''',
    'jansson/src': 'dump error hashtable load memory pack_unpack strbuffer strconv utf value',
    'chipmunk/src': '''chipmunk cpArbiter cpArray cpBody cpCollision cpConstraint cpDampedRotarySpring
      cpDampedSpring cpGearJoint cpGrooveJoint cpPinJoint cpPivotJoint cpPolyShape cpRatchetJoint cpRobust
      cpRotaryLimitJoint cpShape cpSimpleMotor cpSlideJoint cpSpace cpSpaceComponent''',
  }
    foreach name : names.split()
      library_sources += files(libraries / folder / name + '.c')
    endforeach
  endforeach

  wasm_options = [wasm_target, '-flto', '-ffp-contract=off', '-fno-math-errno', '-DNDEBUG', '-w']
  foreach folder : [
    meson.current_source_dir() / 'libc',
    libraries / 'lua/src', libraries / 'jansson/src', libraries / 'utf8proc', libraries / 'chipmunk/include',
    meson.project_source_root(), meson.project_source_root() / 'server',
    meson.project_build_root() / 'components',
  ]
    wasm_options += '-I' + folder
  endforeach
  wasm_options += ['-include', 'player_config.h']
  # The system's headers come last, for xxHash and for libraries that only dead code calls.
  our_options = ['-std=c17', '-D_XOPEN_SOURCE=700', '-idirafter', xxhash.get_variable('includedir')]

  # Meson has one C compiler for the host, so these are compiled by hand.
  units = {'registry': [generated_components[1], our_options], 'steps': [generated_steps[1], our_options]}
  foreach source : player_sources
    units += {'@0@'.format(source).underscorify(): [source, our_options]}
  endforeach
  foreach source : library_sources
    units += {fs.stem(source): [source, []]}
  endforeach
  ccache = find_program('ccache', required: false)
  player_objects = []
  foreach name, unit : units
    # Players wait for every byte, so only the core of Lua is compiled for speed alone. What runs as
    # a game loads, and not in its frames, is smallest.
    level = name in ['lapi', 'ldebug', 'ldo', 'lgc', 'ltable', 'lvm'] ? '-O2' : '-Os'
    foreach cold : ['registry', 'pack_unpack', 'lparser', 'lcode', 'llex', '/check/', '/edit/', '/format/', '/project/',
                    '/export/', 'script_compile', 'recorded_test', 'lint', 'deck_', 'act_json', '/error.']
      level = (name + '@0@'.format(unit[0])).contains(cold) ? '-Oz' : level
    endforeach
    player_objects += custom_target(
      input: unit[0],
      output: name + '.o',
      depfile: name + '.d',
      depends: unit[1].length() != 0 ? [generated_components, generated_steps] : [],
      command: [
        ccache.found() ? [ccache, clang] : clang, wasm_options, level, unit[1],
        '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
      ],
    )
  endforeach

  player_module = custom_target(
    input: player_objects,
    output: 'player.wasm',
    command: [
      clang, wasm_target, '-O2', '-flto', '-mexec-model=reactor', '@INPUT@', '-o', '@OUTPUT@',
      '-Wl,--strip-all,--compress-relocations,--stack-first,-z,stack-size=8388608,--export=__stack_pointer',
    ],
  )
  player_files = [
    custom_target(input: player_module, output: 'player.wasm.gz', command: ['gzip', '-9nc', '@INPUT@'], capture: true),
    custom_target(
      output: 'licences.txt',
      command: [files('licences'), libraries, xxhash.get_variable('includedir')],
      capture: true,
    ),
  ]
endif

embedded_player = custom_target(
  input: player_files,
  output: 'embedded_player.c',
  command: [embed, 'player', '@OUTDIR@', '@OUTDIR@', '@INPUT@'],
)

# Natively too, and linked into nothing, so that the compiler's warnings and the linter see it.
static_library('player_checked', 'player.c', dependencies: [run, components], build_by_default: true)
