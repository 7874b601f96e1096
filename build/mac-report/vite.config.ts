import { defineConfig } from 'vite'
import cli from '../../vite.cli.config.ts'

// The engine imports its shell scripts as text, so Node can't run it from the source. It is built as the command is.
export default defineConfig({
  ...cli,
  plugins: [],
  build: {
    ssr: 'build/mac-report/fleet.ts',
    outDir: 'out/mac-report',
    target: cli.build?.target,
    rolldownOptions: { output: { format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: '[name].cjs' } },
  },
})
