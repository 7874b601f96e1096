import type { ReactNode } from 'react'

interface Props {
  title: ReactNode
  subtitle?: ReactNode
  tools?: ReactNode
  children: ReactNode
}

export function PageFrame({ title, subtitle, tools, children }: Props): ReactNode {
  return (
    <main className="page">
      <header className="page-head">
        <div className="page-titles">
          <h1>{title}</h1>
          {subtitle && <div className="page-subtitle">{subtitle}</div>}
        </div>
        {tools && <div className="actions">{tools}</div>}
      </header>
      {children}
    </main>
  )
}

/** The part of a page that scrolls. */
export function Body({ children }: { children: ReactNode }): ReactNode {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it
    <div className="page-body" tabIndex={0}>
      <div className="stack">{children}</div>
    </div>
  )
}

export function Section({
  title,
  note,
  aside,
  children,
}: {
  title: string
  note?: ReactNode
  aside?: ReactNode
  children: ReactNode
}): ReactNode {
  return (
    <section className="section">
      <div className="section-head">
        <h2>{title}</h2>
        {aside && <div className="actions">{aside}</div>}
      </div>
      {children}
      {note && <p className="section-note">{note}</p>}
    </section>
  )
}

/** Labelled values. Those without a value are left out. */
export function Details({ rows }: { rows: [string, ReactNode][] }): ReactNode {
  return (
    <dl className="details">
      {rows
        .filter(([, value]) => Boolean(value))
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  )
}
