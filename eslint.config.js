import js from '@eslint/js';
import globals from 'globals';

export default [
  {ignores: ['build*/', '.cache/', 'subprojects/']},
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ['error', 'smart'],
      'no-var': 'error',
      'prefer-const': 'error',
      'no-unused-vars': ['error', {ignoreRestSiblings: true}],
    },
  },
  {ignores: ['server/web/**'], languageOptions: {globals: globals.node}},
  // Browser tests hand functions to the page.
  {files: ['server/web/**', 'tests/web/**'], languageOptions: {globals: globals.browser}},
  {
    files: ['server/web/common/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        {patterns: [{regex: '\\.\\./|^/', message: 'common/ serves every page, and depends on none.'}]},
      ],
      'no-restricted-syntax': ['error', 'ImportExpression'],
    },
  },
];
