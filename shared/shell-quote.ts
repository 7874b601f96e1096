/** Words as one POSIX shell command, each of which stays one word whatever it holds. */
export function shellCommand(words: readonly string[]): string {
  return words
    .map((word, index) => {
      // The shell would take a first word with an equals sign for an assignment, and zsh expands a leading one.
      const plain = /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) && !(index === 0 && word.includes('='))
      return plain ? word : `'${word.replaceAll("'", "'\\''")}'`
    })
    .join(' ')
}
