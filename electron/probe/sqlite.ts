import type * as Sqlite from 'node:sqlite'

/** Node 22 and 24 print an ExperimentalWarning on loading the module, which would reach every user of the CLI. */
export function loadSqlite(): typeof Sqlite {
  // oxlint-disable-next-line typescript/unbound-method -- it is only put back
  const { emitWarning } = process
  process.emitWarning = () => {}
  try {
    return process.getBuiltinModule('node:sqlite')
  } finally {
    process.emitWarning = emitWarning
  }
}
