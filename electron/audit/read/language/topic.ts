/** What a text is about, as the stems of its less common words. */

const commonWords = new Set(
  `that this with from have does doesn didn make when what there then them they also just should please could would into need
  want work look change update file code test error fail issue still again says said some more only after before been were will
  cannot find found done fixed here where which your about like seem think`
    .split(/\s+/)
    .map(stemOf),
)

function stemOf(word: string): string {
  return word.replace(/(?<=...)(?:ing|ed|s)$/, '').slice(0, 5)
}

/** Names in camel case or snake case count as their parts. */
export function stemsOf(text: string): string[] {
  const words = text.match(/[A-Z]?[a-z]{3,}|[A-Z]{4,}/g) ?? []
  const stems = words.filter((word) => word.length > 3).map((word) => stemOf(word.toLowerCase()))
  return [...new Set(stems)].filter((stem) => !commonWords.has(stem))
}
