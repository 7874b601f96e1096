/** The parts of a repository that have checks of their own, and which of them a change needs. */
import path from 'node:path'
import { messageOf } from '../../../shared/errors.ts'
import { packageOf, top } from '../receipts.ts'
import { type Project, projectFiles, readProject } from './project.ts'

const manifests = [...projectFiles, 'package.json', 'pyproject.toml', 'setup.py', 'go.mod', 'Cargo.toml', 'pom.xml']
/** Below a project that has checks, these are usually its parts, such as `tests/requirements.txt`. */
const weakManifests = ['requirements.txt', 'Makefile']
const notPackages =
  /(^|\/)(node_modules|vendor|third[_-]party|testdata|_*fixtures?_*|templates?|examples?|samples?|src\/(it|test)|\.[^/]+)\//

/** By folder, from the top of the copy. A package that can't be read fails only the runs that need it. */
export type Packages = Map<string, Project | Error>

/** The top is always among them, for the files that lie in no other. */
export function packagesIn(copy: string, files: string[], here: string): Packages {
  const whole = readProject(copy)
  const packages: Packages = new Map([[top, whole]])
  if (whole.declared) return packages
  const names = whole.checks.length > 0 ? manifests : [...manifests, ...weakManifests]
  const folders = files
    .filter((file) => names.includes(path.basename(file)) && !notPackages.test(file))
    .map((file) => path.dirname(file))
  for (const folder of [...new Set(folders)].sort((a, b) => a.length - b.length)) {
    const above = packages.get(packageOf(folder, packages.keys()))
    if (packages.has(folder) || (!(above instanceof Error) && above?.declared)) continue
    try {
      const project = readProject(path.join(copy, folder), copy)
      if (project.checks.length > 0) packages.set(folder, project)
    } catch (error) {
      packages.set(folder, new Error(`In ${folder}: ${messageOf(error)}`))
    }
  }
  // Tests may lie in a folder that has no manifest, and the user is in it.
  if (whole.checks.length === 0 && packageOf(here, packages.keys()) === top)
    for (let folder = here; folder !== top; folder = path.dirname(folder)) {
      const project = readProject(path.join(copy, folder), copy)
      if (project.checks.length > 0) return packages.set(folder, project)
    }
  return packages
}

/** Where the top has no tests to speak for the files that lie in no other package, those of every package must. */
export function packagesNeeded(packages: Packages, changed: string[], here: string): string[] {
  const folders = [...packages.keys()]
  const touched = changed.map((file) => packageOf(file, folders))
  const own = packageOf(here, folders)
  const topHasTests = projectOf(packages, top).checks.some((check) => check.includes('test'))
  if (!topHasTests && (touched.includes(top) || (touched.length === 0 && own === top))) return folders
  return folders.filter((folder) => folder === top || folder === own || touched.includes(folder))
}

export function projectOf(packages: Packages, folder: string): Project {
  const project = packages.get(folder) ?? new Error(`${folder} is no package.`)
  if (project instanceof Error) throw project
  return project
}
