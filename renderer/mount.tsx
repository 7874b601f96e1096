import './styles/theme.css'
import './styles/base.css'
import './controls/controls.css'
import './marks/marks.css'
import { Component, type ReactNode } from 'react'
import { createRoot } from 'react-dom/client'
import { messageOf } from '../shared/errors.ts'
import { connect } from './bridge/view.ts'
import { Button } from './controls/Button.tsx'
import { Empty } from './controls/Empty.tsx'
import { Feedback } from './controls/Feedback.tsx'
import { onMac } from './controls/keys.ts'

function Broken({ error }: { error: unknown }): ReactNode {
  return (
    <Empty title="This window could not be drawn" action={<Button onPress={() => location.reload()}>Reload</Button>}>
      {messageOf(error)}
    </Empty>
  )
}

/** A blank or frozen window would read as "nothing needs you". */
class Boundary extends Component<{ children: ReactNode }, { error: unknown }> {
  override state = { error: null }

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error }
  }

  override render(): ReactNode {
    return this.state.error ? <Broken error={this.state.error} /> : this.props.children
  }
}

export function mount(content: ReactNode): void {
  const container = document.getElementById('root')
  if (!container) throw new Error('The page has no root element')
  document.documentElement.classList.toggle('mac', onMac)
  const root = createRoot(container)
  connect().then(
    () =>
      root.render(
        <Boundary>
          {content}
          <Feedback />
        </Boundary>,
      ),
    (error: unknown) => root.render(<Broken error={error} />),
  )
}
