import { defineConfig } from 'vite'

// One file with no dependencies, so that it can be copied to another machine and run there.
export default defineConfig({
  ssr: { noExternal: true, external: ['@github/keytar'] },
  build: {
    ssr: 'electron/cli/main.ts',
    outDir: 'out/cli',
    target: 'node22',
    rolldownOptions: { output: { entryFileNames: 'vantage.mjs', codeSplitting: false, banner: '#!/usr/bin/env node' } },
  },
})
