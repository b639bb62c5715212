import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const folder = (path) => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  resolve: { alias: { '#shared': folder('shared'), '#proto': folder('generated/pleiad') } },
  test: {
    include: ['{services,shared,test}/**/*.test.ts'],
    // These need Docker or a browser, and have a configuration of their own.
    exclude: ['test/containers/**', 'test/console/**'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
  },
});
