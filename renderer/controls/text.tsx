/** Text that came from outside. It is drawn as text, and can't change the direction of the words around it. */
import type { ReactNode } from 'react'
import { oneLine, plainText } from '../../shared/excerpt.ts'
import { usePrivacy } from '../bridge/view.ts'

/** A name or path on one line, cut with an ellipsis and whole in its tooltip. */
export function Name({ text, className = '' }: { text: string; className?: string }): ReactNode {
  const line = oneLine(text)
  return (
    <bdi className={`name ${className}`} title={line}>
      {line}
    </bdi>
  )
}

/** Transcript text. All of it is drawn through here, so that privacy mode leaves none in the page. */
export function Quote({
  text,
  look = 'line',
  code = false,
}: {
  text: string
  look?: 'line' | 'block'
  code?: boolean
}): ReactNode {
  if (usePrivacy()) return <span className="withheld">Hidden</span>
  const font = code ? 'mono' : ''
  return look === 'line' ? (
    <Name text={text} className={font} />
  ) : (
    <bdi className={`passage ${font}`}>{plainText(text)}</bdi>
  )
}
