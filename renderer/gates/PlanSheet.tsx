import type { ReactNode } from 'react'
import type { GateChange } from '../../shared/gate.ts'
import type { Request } from '../../shared/ipc.ts'
import { counted } from '../../shared/wording.ts'
import { useReply } from '../bridge/reply.ts'
import { request } from '../bridge/requests.ts'
import { Empty } from '../controls/Empty.tsx'
import { Loaded } from '../controls/Loaded.tsx'
import { Sheet } from '../page/Sheet.tsx'

const actionWords: Record<GateChange['action'], string> = { create: 'New', change: 'Changed', remove: 'Deleted' }

export function PlanSheet({ plan, onClose }: { plan: Request<'planGates'>; onClose: () => void }): ReactNode {
  const changes = useReply('planGates', plan)
  const count = changes.value?.length ?? 0
  const verb = plan.action === 'install' ? 'Install' : 'Remove'
  return (
    <Sheet
      wide
      title={`${verb} the gates`}
      lead={count > 0 && `${counted(count, 'file')} will change. Your other hooks and settings stay as they are.`}
      onClose={onClose}
      confirm={count > 0 ? { label: verb, run: () => request('applyGates', plan).then(onClose) } : undefined}
    >
      <Loaded reply={changes} doing="Working out the changes">
        {(files) =>
          files.length === 0 ? (
            <Empty title="Nothing would change">
              {plan.action === 'install' ? 'Every agent found here has its gates already.' : 'No gates are installed.'}
            </Empty>
          ) : (
            files.map(({ path, action, diff }) => (
              <details key={path} open={action === 'change' || diff.split('\n').length < 20} className="change">
                <summary>
                  <span className="tag">{actionWords[action]}</span> <code>{path}</code>
                </summary>
                <div className="code-block diff mono passage">
                  {diff
                    .trimEnd()
                    .split('\n')
                    .map((line, index) => (
                      <div key={index} data-sign={line[0]}>
                        {line}
                      </div>
                    ))}
                </div>
              </details>
            ))
          )
        }
      </Loaded>
    </Sheet>
  )
}
