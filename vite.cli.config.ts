import path from 'node:path'
import { defineConfig } from 'vite'
import { cacheVersion } from './build/cache-version.ts'
import { loadedOnUse, packChunks } from './build/pack-chunks.ts'

// One file with no dependencies, so that it can be copied to another machine and run there.
export default defineConfig({
  define: cacheVersion(),
  ssr: { noExternal: true, external: ['@github/keytar'] },
  // Its build for Node is CommonJS, which would be run as soon as it is imported.
  resolve: { alias: { yaml: path.resolve('node_modules/yaml/browser/index.js') } },
  plugins: [packChunks('vantage.mjs')],
  build: {
    ssr: 'electron/cli/main.ts',
    outDir: 'out/cli',
    target: 'node22',
    rolldownOptions: {
      output: {
        format: 'cjs',
        strict: true,
        dynamicImportInCjs: false,
        entryFileNames: '[name].js',
        chunkFileNames: '[name].js',
        codeSplitting: {
          groups: loadedOnUse(['yaml', 'diff', 'unbash', 'smol-toml', 'jsonc-parser', '@exodus/bytes']),
        },
        // Names stay, so that a stack trace can be read.
        minify: { compress: false, mangle: false },
        comments: { legal: true, jsdoc: false, annotation: false },
      },
    },
  },
})
