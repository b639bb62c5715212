import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';
import { importBoundaries } from './scripts/import-boundaries.js';

const NODE_GLOBALS = ['console', 'fetch', 'process', 'setTimeout', 'URL'];
const TESTS = ['**/*.test.ts'];
const PROJECTS = ['./tsconfig.json', './services/gateway/console/tsconfig.json'];
const ASSEMBLY_SCRIPT = ['shared/engine/kernels/assembly/**/*.ts'];

const SIMULATED = ['services/{master,coordinator,data}/**/*.ts', 'shared/cluster/**/*.ts'];
const NOT_SIMULATED = ['services/data/{store,workers}/**', ...TESTS];
const message = 'This code also runs in the simulation: take time, timers and randomness from Runtime.';
const REAL_GLOBALS = ['setTimeout', 'setInterval', 'setImmediate', 'performance', 'crypto'];
const REAL_PROPERTIES = ['Date.now', 'Math.random', 'process.hrtime', 'process.uptime', 'AbortSignal.timeout'];
const REAL_MODULES = '^(node:)?(timers|perf_hooks|crypto)(/|$)|/runtime/system\\.js$';

export default defineConfig(
  globalIgnores(['dist', 'generated', 'data', 'data-cluster', '.cache']),
  js.configs.recommended,
  {
    files: ['**/*.js'],
    languageOptions: { globals: Object.fromEntries(NODE_GLOBALS.map((name) => [name, 'readonly'])) },
  },
  {
    files: ['**/*.ts'],
    extends: [tseslint.configs.recommended],
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['**/*.ts'],
    ignores: TESTS,
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    // The rules that need types, on the files that tsc checks.
    files: ['**/*.ts'],
    ignores: [...TESTS, ...ASSEMBLY_SCRIPT],
    languageOptions: { parserOptions: { project: PROJECTS, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/await-thenable': 'error',
    },
  },
  {
    // AssemblyScript has 64-bit literals, and its `==` converts nothing.
    files: ASSEMBLY_SCRIPT,
    rules: { eqeqeq: 'off', 'no-loss-of-precision': 'off' },
  },
  {
    files: ['{services,shared}/**/*.ts'],
    plugins: { pleiad: { rules: { 'import-boundaries': importBoundaries } } },
    rules: { 'pleiad/import-boundaries': 'error' },
  },
  {
    files: SIMULATED,
    ignores: NOT_SIMULATED,
    rules: {
      'no-restricted-globals': [
        'error',
        { globals: REAL_GLOBALS.map((name) => ({ name, message })), checkGlobalObject: true },
      ],
      'no-restricted-properties': [
        'error',
        ...REAL_PROPERTIES.map((name) => name.split('.')).map(([object, property]) => ({ object, property, message })),
      ],
      'no-restricted-syntax': ['error', { selector: '[callee.name="Date"][arguments.length=0]', message }],
      'no-restricted-imports': ['error', { patterns: [{ regex: REAL_MODULES, message }] }],
    },
  },
);
