const mebibyte = 1024 * 1024

/** Past each of these, that item alone is refused. docs/machines.md states them. */
export const limits = {
  /** Watched files on one machine. */
  files: 20_000,
  /** Files checked on every tick. */
  liveFiles: 1000,
  /** Lines in one list of files or processes. */
  sectionLines: 200_000,
  /** A longer heartbeat file is judged by its age alone. */
  heartbeatBytes: 4096,
  /** What one read may ask for. */
  readBytes: 32 * mebibyte,
  /** One reply, such as a query's rows. */
  replyBytes: 64 * mebibyte,
  /** How much of a settings file or log is searched. */
  extractBytes: 32 * mebibyte,
  /** What one git command may print. */
  gitBytes: 8 * mebibyte,
  /** How long it may take. The channel gives up after 15 s of silence. */
  gitSeconds: 10,
  /** One file's diff. */
  diffBytes: mebibyte,
  /** The newest commits of one piece of work. */
  commits: 250,
  /** With more untracked files, a new folder is listed as one. */
  untrackedFiles: 1000,
  /** Files that both a piece of work and its base changed, and whose lines are compared. */
  comparedFiles: 300,
  /** What a login may print before the probe starts, and what ssh may print in a minute. */
  noiseBytes: mebibyte,
  /** What a machine may send unasked in a minute. */
  unaskedBytes: 256 * mebibyte,
}
