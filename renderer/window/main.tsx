import '../page/page.css'
import { useSyncExternalStore, type ReactNode } from 'react'
import type { Page } from '../../shared/ipc.ts'
import { cell } from '../bridge/cell.ts'
import { mount } from '../mount.tsx'
import { MainWindow } from './MainWindow.tsx'

// The first page is pushed as soon as the document has loaded, which is before React has drawn anything.
const page = cell<Page>({ type: 'fleet' })
window.vantage.on('page', page.set)

function Current(): ReactNode {
  return <MainWindow page={useSyncExternalStore(page.subscribe, page.get)} />
}

mount(<Current />)
