/** Set by `build/cache-version.ts`. Absent where the sources run unbuilt, as in unit tests. */
declare const VANTAGE_READING_VERSION: string | undefined
declare const VANTAGE_JUDGING_VERSION: string | undefined

/** Differs whenever the readers do. What was read under another is read again from the transcripts. */
export const readingVersion: string = typeof VANTAGE_READING_VERSION === 'string' ? VANTAGE_READING_VERSION : 'unbuilt'

/** Differs whenever the readers or the rules do. What was judged under another is judged again from its folds. */
export const judgingVersion: string = typeof VANTAGE_JUDGING_VERSION === 'string' ? VANTAGE_JUDGING_VERSION : 'unbuilt'
