/** Copies every row that can still be read from a damaged file into an empty database with the same schema. */
import { type Database, failedWith } from '../database.ts'
import type { Cell, Page, Pages, Value } from './pages.ts'

/** By column. */
export type Row = Record<string, Value>

export interface Damage {
  /** The tables of which rows may be missing. */
  tables: Set<string>
  /** What a table's indexes still say of the rows that it lost, by rowid. */
  remnants(table: string): Map<number, Row>
  /** Whether the remnants are of all the rows that it lost. */
  isCounted(table: string): boolean
}

interface Column {
  name: string
  type: string
  required: number
  isRowid: number
}

interface Table {
  name: string
  /** The tree that holds its rows. FTS5 keeps them in a plain table, from which it builds all else. */
  tree: string
  hasRowid: boolean
  /** In the order in which they are stored. */
  columns: Column[]
}

export function salvage(pages: Pages, draft: Database, caches: readonly string[]): Damage {
  const trees = new Trees(pages, draft)
  const tables = tablesOf(draft)
  const damaged = new Set<string>()
  const inserts = new Map(tables.map((table) => [table, inserter(draft, table)]))
  const keep = (table: Table, cell: Cell | null): void => {
    if (!caches.includes(table.name) && !(cell && inserts.get(table)?.(cell))) damaged.add(table.name)
  }
  const misplaced: Cell[] = []
  for (const table of tables)
    for (const cell of trees.cells(table.tree)) {
      const isOwn = cell !== null && fits(table, cell)
      if (cell && !isOwn) misplaced.push(cell)
      keep(table, isOwn ? cell : null)
    }

  // A page below a damaged one is sound, but only the shape of its rows says whose it is.
  const cutOff = tables.filter(({ name }) => damaged.has(name) || caches.includes(name))
  for (const cells of damaged.size > 0 ? [misplaced, trees.unreached()] : [])
    for (const cell of cells) {
      const owners = cutOff.filter((table) => fits(table, cell))
      const owner = owners.find(({ columns }) => columns.length === cell.values.length) ?? owners[0]
      if (owner) keep(owner, cell)
    }

  const indexed = new Map(
    tables
      .filter(({ name, hasRowid }) => hasRowid && damaged.has(name))
      .map(({ name }) => [name, indexedRows(trees, draft, name)]),
  )
  const isCounted = (table: string): boolean => indexesOf(draft, table).some((index) => trees.isWhole(index))
  for (const [name, rows] of indexed) {
    for (const { kept } of draft.prepare(`SELECT rowid AS kept FROM "${name}"`).iterate()) rows.delete(Number(kept))
    if (isCounted(name) && rows.size === 0) damaged.delete(name)
  }
  return { tables: damaged, isCounted, remnants: (table) => indexed.get(table) ?? new Map<number, Row>() }
}

class Trees {
  readonly #pages: Pages
  readonly #roots = new Map<string, number>()
  readonly #reached = new Set<number>()
  readonly #whole = new Set<string>()

  constructor(pages: Pages, draft: Database) {
    this.#pages = pages
    // The same statements give the same first pages, which stand in where the file's own schema is damaged.
    for (const { name, rootpage } of draft.prepare('SELECT name, rootpage FROM sqlite_schema').all())
      if (pages.useOf(Number(rootpage)) === 'root') this.#roots.set(String(name), Number(rootpage))
    for (const cell of this.#below(1)) {
      const [, name, , root] = cell?.values ?? []
      if (typeof name === 'string' && typeof root === 'number') this.#roots.set(name, root)
    }
  }

  /** Null stands for what can't be read. */
  *cells(name: string): Generator<Cell | null> {
    this.#whole.add(name)
    for (const cell of this.#below(this.#roots.get(name) ?? 0)) {
      if (!cell) this.#whole.delete(name)
      yield cell
    }
  }

  /** Call after `cells`. */
  isWhole(name: string): boolean {
    return this.#whole.has(name)
  }

  /** Leaves out free pages, which can still hold deleted rows. */
  *unreached(): Generator<Cell> {
    for (let number = 3; number <= this.#pages.count; number++)
      if (!this.#reached.has(number) && ['root', 'branch', undefined].includes(this.#pages.useOf(number)))
        yield* this.#pages.read(number)?.cells.filter((cell) => cell !== null) ?? []
  }

  *#below(number: number): Generator<Cell | null> {
    const page: Page | null = this.#reached.has(number) ? null : this.#pages.read(number)
    this.#reached.add(number)
    yield* page?.cells ?? [null]
    for (const child of page?.children ?? []) yield* this.#below(child)
  }
}

function tablesOf(draft: Database): Table[] {
  const columns = draft.prepare(`SELECT name, type, "notnull" AND dflt_value IS NULL AS required,
      NOT :keyFirst AND type = 'INTEGER' AND pk = 1 AND max(pk) OVER () = 1 AS isRowid
    FROM pragma_table_info(:name) ORDER BY iif(:keyFirst AND pk > 0, pk, 1000 + cid)`)
  const listed = `SELECT name, type, wr FROM pragma_table_list WHERE type IN ('table', 'virtual') AND name NOT GLOB 'sqlite_*'`
  return draft
    .prepare(listed)
    .all()
    .map(({ name, type, wr }) => {
      const own = columns.all({ name: String(name), keyFirst: Number(wr) }).map((column) => ({
        name: String(column.name),
        type: String(column.type) || 'TEXT',
        required: Number(column.required),
        isRowid: Number(column.isRowid),
      }))
      const rowid = { name: 'rowid', type: 'INTEGER', required: 0, isRowid: 1 }
      return type === 'virtual'
        ? { name: String(name), tree: `${String(name)}_content`, hasRowid: true, columns: [rowid, ...own] }
        : { name: String(name), tree: String(name), hasRowid: wr === 0, columns: own }
    })
}

const storedAs: Record<string, string[]> = {
  INTEGER: ['number', 'bigint'],
  REAL: ['number', 'bigint'],
  TEXT: ['string'],
  BLOB: ['object'],
}

/** A row that is older than a column has no value for it. The column that names the rowid is stored as null. */
function fits({ hasRowid, columns }: Table, { rowid, values }: Cell): boolean {
  if (hasRowid !== (rowid !== null) || values.length > columns.length) return false
  return columns.every(({ type, required, isRowid }, place) => {
    const value = values[place] ?? null
    if (isRowid) return value === null
    return value === null ? !required : (storedAs[type]?.includes(typeof value) ?? true)
  })
}

/** The function that comes back is false for a row that the table refuses. */
function inserter(draft: Database, { name, hasRowid, columns }: Table): (cell: Cell) => boolean {
  const statements = new Map<number, ReturnType<Database['prepare']>>()
  return ({ rowid, values }) => {
    const given = columns.slice(0, values.length).flatMap((column, place) => (column.isRowid ? [] : { column, place }))
    const names = [...(hasRowid ? ['rowid'] : []), ...given.map(({ column }) => `"${column.name}"`)]
    const statement =
      statements.get(values.length) ??
      draft.prepare(`INSERT INTO "${name}" (${names.join()}) VALUES (${names.map(() => '?').join()})`)
    statements.set(values.length, statement)
    try {
      statement.run(...(rowid === null ? [] : [BigInt(rowid)]), ...given.map(({ place }) => values[place] ?? null))
      return true
    } catch (error) {
      if (failedWith(error, 'constraint', 'mismatch')) return false
      throw error
    }
  }
}

function indexesOf(draft: Database, table: string): string[] {
  return draft
    .prepare('SELECT name FROM pragma_index_list(?) WHERE NOT partial')
    .all(table)
    .map(({ name }) => String(name))
}

/** An index's entry is the values of its columns, and then the rowid. */
function indexedRows(trees: Trees, draft: Database, table: string): Map<number, Row> {
  const rows = new Map<number, Row>()
  for (const index of indexesOf(draft, table)) {
    const columns = draft.prepare('SELECT name FROM pragma_index_info(?) ORDER BY seqno').all(index)
    for (const cell of trees.cells(index)) {
      const rowid = cell?.values[columns.length]
      if (!cell || typeof rowid !== 'number') continue
      const entry = columns.map(({ name }, place) => [String(name), cell.values[place] ?? null] as const)
      rows.set(rowid, { ...rows.get(rowid), ...Object.fromEntries(entry) })
    }
  }
  return rows
}
