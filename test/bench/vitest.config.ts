import { defineConfig } from 'vitest/config'

// Vitest only builds, isolates and cleans up here. A row fails on a wrong result, never on a missed target.
export default defineConfig({
  test: {
    include: ['test/bench/*.bench.ts'],
    setupFiles: ['test/support/clean-environment.ts'],
    globalSetup: ['test/support/build-app.ts'],
    testTimeout: 60 * 60_000,
    hookTimeout: 60_000,
    fileParallelism: false,
  },
})
