/** Replaces a damaged database with what can be read of it. The damaged file is kept, beside a note of what was lost. */
import fs from 'node:fs'
import path from 'node:path'
import { type Database, inTransaction, openDatabase } from '../database.ts'
import { privateFileMode } from '../paths.ts'
import { Pages } from './pages.ts'
import { type Damage, salvage } from './salvage.ts'

export interface Schema {
  migrations: readonly string[]
  /** Tables that fill again by themselves. They are not salvaged. */
  caches: readonly string[]
  /** Makes the salvaged rows agree with each other, and returns what was lost, as phrases for a list. */
  mend(salvaged: Database, damage: Damage): string[]
}

interface Recovery {
  /** The database that was damaged. */
  file: string
  lostAny: boolean
  text: string
}

const sideFiles = ['-wal', '-shm']

/** The damaged file stays in place until its successor is whole, so a kill or a full disk loses nothing more. */
export function recover(file: string, schema: Schema, now: number): void {
  const draft = `${file}.salvaged`
  const discardDraft = (): void => ['', ...sideFiles].forEach((suffix) => fs.rmSync(draft + suffix, { force: true }))
  discardDraft()
  try {
    const lost = fillDraft(file, draft, schema).join('; ')
    const aside = freeName(`${file}.corrupt-${new Date(now).toISOString().replace(/\D/g, '').slice(0, 14)}`)
    fs.writeFileSync(noteOf(aside), lost, { mode: privateFileMode })
    // With a second name, the first never leads nowhere, where another process would make an empty database.
    fs.linkSync(file, aside)
    for (const suffix of sideFiles) if (fs.existsSync(file + suffix)) fs.renameSync(file + suffix, aside + suffix)
    fs.renameSync(draft, file)
  } finally {
    discardDraft()
  }
}

/** One for each damaged file that the folder still holds. */
export function recoveriesIn(folder: string): Recovery[] {
  return namesIn(folder)
    .filter((name) => /\.corrupt-.*\d$/.test(name))
    .sort()
    .map((name) => recoveryOf(path.join(folder, name)))
}

function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder)
  } catch {
    // The store reports a folder that it can't use.
    return []
  }
}

/** What damage took from a database, a sentence for each time. */
export function lossesOf(database: string): string[] {
  return recoveriesIn(path.dirname(database)).flatMap(({ file, lostAny, text }) =>
    lostAny && file === database ? text : [],
  )
}

function fillDraft(file: string, draftFile: string, schema: Schema): string[] {
  const pages = new Pages(file)
  let draft: Database | undefined
  try {
    const salvaged = (draft = openDatabase(draftFile, schema.migrations.slice(0, pages.userVersion || undefined)))
    salvaged.exec('PRAGMA foreign_keys = OFF; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON')
    let lost: string[] = []
    inTransaction(salvaged, () => (lost = schema.mend(salvaged, salvage(pages, salvaged, schema.caches))))
    // Closing would do this too, but would not report a full disk.
    salvaged.exec('PRAGMA wal_checkpoint(TRUNCATE)')
    return lost
  } finally {
    draft?.close()
    pages.close()
  }
}

function freeName(stem: string): string {
  let name = stem
  for (let copy = 2; fs.existsSync(name); copy++) name = `${stem}-${copy}`
  return name
}

function noteOf(aside: string): string {
  return `${aside}.txt`
}

function recoveryOf(aside: string): Recovery {
  const file = aside.replace(/\.corrupt-[\d-]+$/, '')
  // Format versions 1 and 2 salvaged nothing, and left no note.
  const lost = fs.existsSync(noteOf(aside)) ? fs.readFileSync(noteOf(aside), 'utf8') : 'all that it held'
  const outcome = lost ? `Lost: ${lost}` : 'Nothing was lost'
  const text = `${path.basename(file)} was damaged. ${outcome}. This is shown until you delete the damaged file, which was set aside as ${aside}.`
  return { file, lostAny: lost !== '', text }
}
