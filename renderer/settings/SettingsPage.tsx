import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { second } from '../../shared/duration.ts'
import type { Request } from '../../shared/ipc.ts'
import { type AlertKind, alertKinds } from '../../shared/vocabulary.ts'
import { alertWords } from '../../shared/wording.ts'
import { ActionLog } from '../actions/ActionLog.tsx'
import { useReply } from '../bridge/reply.ts'
import { changeConfig, perform, send } from '../bridge/requests.ts'
import { useShown, useView } from '../bridge/view.ts'
import { Button } from '../controls/Button.tsx'
import { Loaded } from '../controls/Loaded.tsx'
import { Name } from '../controls/text.tsx'
import { ProblemBanners } from '../fleet/Conditions.tsx'
import { HostKeySheet } from '../machines/HostKeySheet.tsx'
import { Body, PageFrame, Section } from '../page/PageFrame.tsx'
import { PageTabs } from '../page/PageTabs.tsx'
import { Switch } from './Field.tsx'
import { deliveryList, giteaList, heartbeatList, machineList, settings } from './catalogue.ts'
import { Entries } from './Entries.tsx'
import { askedTab, forgetAskedTab } from './opened-tab.ts'
import { SettingField } from './SettingField.tsx'
import { SecretField } from './SecretField.tsx'
import { Trial } from './Trial.tsx'
import { Fields, useWritten, Written } from './written.tsx'

export function SettingsPage(): ReactNode {
  const { problems } = useView().snapshot
  const config = useReply('readConfig', undefined)
  const visible = useShown()
  const [tab] = useState(askedTab)
  useEffect(forgetAskedTab, [])
  // Nothing is pushed for an edit that changes no state, and the file may be open in an editor beside this window.
  const reload = useEffectEvent(config.reload)
  useEffect(() => {
    const timer = visible ? setInterval(() => reload(), 2 * second) : undefined
    return () => clearInterval(timer)
  }, [visible])

  return (
    <PageFrame
      title="Settings"
      subtitle={config.value && <Name text={config.value.path} />}
      tools={<Button onPress={() => send('openConfigFile', undefined)}>Open config file</Button>}
    >
      <ProblemBanners problems={problems.filter(({ kind }) => kind !== 'config' || !config.error)} />
      <Loaded reply={config} doing="Reading the config">
        {({ written }) => (
          <Written value={{ written, reload: config.reload }}>
            <PageTabs
              label="Settings"
              initial={tab}
              tabs={{
                General: <General />,
                Machines: <Machines />,
                Heartbeats: (
                  <Body>
                    <Entries list={heartbeatList}>
                      {(entry) => (
                        <Trial
                          key={JSON.stringify(entry)}
                          label="Look for it now"
                          test={{ heartbeat: entry as Request<'testHeartbeat'> }}
                        />
                      )}
                    </Entries>
                  </Body>
                ),
                Gitea: <Gitea />,
                Alerts: <Alerts />,
                Agents: <Agents />,
                Actions: <Actions />,
              }}
            />
          </Written>
        )}
      </Loaded>
    </PageFrame>
  )
}

function Group({ title, note, children }: { title: string; note?: string; children: ReactNode }): ReactNode {
  return (
    <Section title={title} note={note}>
      <div className="card rows">{children}</div>
    </Section>
  )
}

function General(): ReactNode {
  const { written, save } = useWritten()
  const terminal = written.app?.terminal
  const [choosingCustom, setChoosingCustom] = useState(false)
  const custom = choosingCustom || Array.isArray(terminal)
  const [choice, ...command] = settings.terminal
  return (
    <Body>
      <Group title="Menu bar">
        <Fields of={settings.app} />
      </Group>
      <Group title="Terminal">
        {choice && (
          <SettingField
            setting={choice}
            value={custom ? 'custom' : terminal}
            save={async (value) => {
              setChoosingCustom(value === 'custom')
              if (value !== 'custom') await save(choice.path, value)
            }}
          />
        )}
        {custom && <Fields of={command} />}
        <Trial label="The vantage command" hint="Puts it on your PATH" verb="Install" test="installCommand" />
      </Group>
      <Group title="Past sessions">
        <Fields of={settings.retention} />
      </Group>
    </Body>
  )
}

function Machines(): ReactNode {
  const [connecting, setConnecting] = useState<string | null>(null)
  return (
    <Body>
      <Entries list={machineList} onSaved={setConnecting}>
        {({ ssh }) =>
          typeof ssh === 'string' && <Trial key={ssh} label="Connection" test={{ what: 'ssh', destination: ssh }} />
        }
      </Entries>
      {connecting !== null && <HostKeySheet names={[connecting]} onClose={() => setConnecting(null)} />}
      <Group title="Tailscale">
        <Fields of={settings.tailscale} />
        <Trial label="Tailscale connection" test={{ what: 'tailscale' }} />
      </Group>
      <Group title="Tailscale API" note="Optional. It adds machines that exist but are hidden from this one.">
        <SecretField name="tailscale" label="API key or client secret" />
        <Fields of={settings.tailscaleApi} />
      </Group>
      <Group title="ssh">
        <Fields of={settings.ssh} />
      </Group>
    </Body>
  )
}

function Gitea(): ReactNode {
  // The sheet can change a token, and nothing in the config shows that.
  const [edits, setEdits] = useState(0)
  return (
    <Body>
      <Entries list={giteaList} onSaved={() => setEdits(edits + 1)}>
        {({ url }) =>
          typeof url === 'string' && (
            <>
              <SecretField key={edits} name={`gitea:${url.trim()}`} label="Access token" />
              <Trial label="Connection" test={{ what: 'gitea', url }} />
            </>
          )
        }
      </Entries>
    </Body>
  )
}

function Alerts(): ReactNode {
  const { written, save, reload } = useWritten()
  const off = written.alerts?.off ?? []
  const switchKind = (kind: AlertKind, on: boolean): Promise<void> =>
    changeConfig(({ alerts }) => {
      const others = (alerts?.off ?? []).filter((other) => other !== kind)
      return [{ path: ['alerts', 'off'], value: on ? others : [...others, kind] }]
    }).then(reload)
  const quiet = written.alerts?.quietHours
  const quietPath = ['alerts', 'quietHours']
  return (
    <Body>
      <Group title="Notifications">
        <Trial label="A test notification" verb="Send" test="testNotification" />
        <Switch
          label="Quiet hours"
          on={quiet !== undefined}
          onChange={(on) => perform(() => save(quietPath, on ? { from: '22:00', to: '07:00' } : undefined))}
        />
        {quiet && <Fields of={settings.quietHours} />}
        <Fields of={settings.questions} />
      </Group>
      <Group title="Notify me when">
        {alertKinds.map((kind) => (
          <Switch
            key={kind}
            label={alertWords[kind]}
            on={!off.includes(kind)}
            onChange={(on) => perform(() => switchKind(kind, on))}
          />
        ))}
      </Group>
      <Group title="Thresholds">
        <Fields of={settings.timing} />
      </Group>
      <Entries list={deliveryList} />
    </Body>
  )
}

function Agents(): ReactNode {
  return (
    <Body>
      <Group
        title="More session folders"
        note="The usual folders, and those that a running agent names, are always read."
      >
        <Fields of={settings.folders} />
      </Group>
      <Group title="An agent is stalled after">
        <Fields of={settings.stalled} />
      </Group>
      <Group title="Claims and context">
        <Fields of={settings.judging} />
      </Group>
    </Body>
  )
}

function Actions(): ReactNode {
  return (
    <Body>
      <Group title="Actions" note="Where Vantage may answer agents and run commands, each time only on your click.">
        <Fields of={settings.actions} />
      </Group>
      <Section title="Log">
        <ActionLog />
      </Section>
    </Body>
  )
}
