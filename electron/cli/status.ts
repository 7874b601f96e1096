/** `vantage status` */
import { withOnePass } from '../engine/one-pass.ts'
import { print } from './output.ts'
import { publicStatus } from './public-status.ts'
import { statusText } from './status-text.ts'

export function status({ json }: { json?: boolean }): Promise<void> {
  return withOnePass(process.env, ({ snapshot }) =>
    print(json ? JSON.stringify(publicStatus(snapshot), null, 2) : statusText(snapshot)),
  )
}
