/** The hooks that come beside the stop gate, and can each be left out. */
import { Fragment, type ReactNode } from 'react'
import type { GateRequest, GateStatus } from '../../shared/gate.ts'
import { Switch } from '../settings/Field.tsx'

type Agents = GateStatus['agents']

const extras = [
  {
    key: 'verdicts',
    name: 'A parent hears its sub-agent’s verdict',
    hint: 'It gets one line when a sub-agent comes back with unproven edits.',
  },
  {
    key: 'recall',
    name: 'Instructions survive a compaction',
    hint: 'The agent gets your recent prompts back word for word, and its unproven claims.',
  },
  {
    key: 'answers',
    name: 'Let me answer outside tmux',
    hint: 'A hook waits beside each permission dialog. It decides nothing by itself.',
  },
] as const

type Extra = (typeof extras)[number]['key']
export type Choices = Pick<GateRequest, Extra>

const list = new Intl.ListFormat('en-GB')
const labelsOf = (agents: Agents): string => list.format(agents.map(({ label }) => label))

/** Each with the agents that can take it, and those that have it. */
function offered(agents: Agents): ((typeof extras)[number] & { able: Agents; having: Agents })[] {
  return extras.flatMap((extra) => {
    const able = agents.filter((agent) => typeof agent[extra.key] === 'boolean')
    return able.length === 0 ? [] : { ...extra, able, having: able.filter((agent) => agent[extra.key]) }
  })
}

export function ExtraList({ agents }: { agents: Agents }): ReactNode {
  return (
    <dl className="gate-extras">
      {offered(agents).map(({ key, name, having }) => (
        <Fragment key={key}>
          <dt>{name}</dt>
          <dd data-on={having.length > 0}>{labelsOf(having) || 'Off'}</dd>
        </Fragment>
      ))}
    </dl>
  )
}

/** A hook that `chosen` does not name stays as it is. */
export function ExtraSwitches(props: {
  agents: Agents
  chosen: Choices
  onChange: (change: Choices) => void
}): ReactNode {
  return offered(props.agents).map(({ key, name, hint, able, having }) => (
    <Switch
      key={key}
      label={name}
      hint={`${hint} For ${labelsOf(able)}.`}
      on={props.chosen[key] ?? having.length > 0}
      onChange={(on) => props.onChange({ [key]: on })}
    />
  ))
}
