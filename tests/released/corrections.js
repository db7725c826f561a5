// Released results that were wrong, and have been corrected on purpose. A recording is never edited.
//
//   part   the test that fails without this entry
//   at     the place that its failure names, or a RegExp for several
//   today  the right value. Leave it out only where `at` covers many
//   why    what was wrong
//
//   {part: 'fbe1aff/tools', at: 'game_step {"run":"r1","frames":-1} .error.code', today: 'limit', why: '…'},
//
// An entry that corrects nothing fails its test.
export const corrections = [
  {
    part: 'fbe1aff/catalog',
    at: /^tools\/list .*\.properties\.bot\.enum$/,
    why: 'A bot may be any Lua file, which no list of names can say. The three that it listed are still taken.',
  },
  {
    part: 'fbe1aff/catalog',
    at: /^prompts\/list .*\.required$/,
    today: false,
    why: 'A client that passes on one word could not give the sentence that each prompt required.',
  },
  {
    part: 'fbe1aff/playing',
    at: /^game_diff .*\.changes\[4\]\.(from|to)\.(boss|rolls|wolf)$/,
    why: "A diff listed the parts of a script's values that had not changed, and past 2,000 characters hid those that had.",
  },
];
