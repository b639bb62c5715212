// These tests need a browser, so `make test-console` runs them and `make test` does not.
import { defineConfig } from 'vitest/config';
import common from '../../vitest.config.js';

export default defineConfig({
  ...common,
  test: { ...common.test, include: ['test/console/*.test.ts'], exclude: [], expect: { poll: { timeout: 30_000 } } },
});
