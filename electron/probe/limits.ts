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
  /** What a login may print before the probe starts, and what ssh may print in a minute. */
  noiseBytes: mebibyte,
  /** What a machine may send unasked in a minute. */
  unaskedBytes: 256 * mebibyte,
}
